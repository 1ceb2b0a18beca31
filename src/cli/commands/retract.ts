import { changeState } from '../change-state.js';
import type { DefineCommand } from '../cli.js';

export const define: DefineCommand = changeState(
  'retract',
  'mark a memory as no longer true, keeping its history',
  'Sold the car',
);
