export { type MemoryMiddlewareOptions, memoryMiddleware, withMemory } from './memory-middleware.js';
export { type MemoryToolsOptions, memoryTools } from './memory-tools.js';
