export { Standings } from './hits/standings.js';
