export { readSurface } from './read-surface.js';
