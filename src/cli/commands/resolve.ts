import { changeState } from '../change-state.js';
import type { DefineCommand } from '../cli.js';

export const define: DefineCommand = changeState(
  'resolve',
  'mark a question or an assumption as settled',
  'We chose Postgres',
);
