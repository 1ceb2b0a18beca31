import { changeState } from '../change-state.js';
import type { DefineCommand } from '../cli.js';

export const define: DefineCommand = changeState(
  'reopen',
  'make a resolved memory active again',
  'The vendor withdrew',
);
