export type { InputOf, Item, OperationName, OutputOf, Turn } from '../engine/operations.js';
export { type ErrorCode, SedimentError } from '../memory/errors.js';
export { type OpenOperations, type OperationsOptions, openOperations } from './open-operations.js';
