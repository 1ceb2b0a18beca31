export type { Finding } from './hits/gather-hits.js';
