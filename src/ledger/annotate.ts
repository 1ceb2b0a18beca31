export { addSignal } from './curate/add-signal.js';
export { separate } from './curate/separate.js';
