export { type ErrorCode, SedimentError } from '../../memory/errors.js';
export type { SubjectMemory } from '../../store/subject-memory.js';
export { connect, type RemoteStore } from './connect.js';
export type { ConnectOptions } from './transport.js';
