import type { LongRunning } from '../../memory/reports/progress.js';
import type { Encoders } from '../../models/encoder-interfaces.js';
import type { InputOf, OperationName, OutputOf } from '../operations.js';

export interface LocalTools extends LongRunning {
  encoders: Encoders;
}

export type LocalOperation<Name extends OperationName> = (
  input: InputOf<Name>,
  tools: LocalTools,
) => Promise<OutputOf<Name>>;
