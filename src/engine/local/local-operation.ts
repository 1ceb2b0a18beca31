import type { Encoders } from '../../models/encoder-interfaces.js';
import type { InputOf, OperationName, OutputOf } from '../operations.js';

export interface LocalTools {
  encoders: Encoders;
  signal?: AbortSignal;
}

export type LocalOperation<Name extends OperationName> = (
  input: InputOf<Name>,
  tools: LocalTools,
) => Promise<OutputOf<Name>>;
