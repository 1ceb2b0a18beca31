export { type MemoryMiddlewareOptions, memoryMiddleware, withMemory } from './middleware.js';
export { type MemoryToolsOptions, memoryTools } from './tools.js';
