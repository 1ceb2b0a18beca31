import type { Encoders } from '../../models/encoder-interfaces.js';
import type { InputOf, OperationName, OutputOf } from '../operations.js';

export type LocalOperation<Name extends OperationName> = (
  input: InputOf<Name>,
  tools: { encoders: Encoders; signal?: AbortSignal },
) => Promise<OutputOf<Name>>;
