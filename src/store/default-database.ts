import { homedir } from 'node:os';
import { join } from 'node:path';

/** One fixed file in the user's data folder, whatever the working directory. */
export function defaultDatabase(environment: NodeJS.ProcessEnv = process.env): string {
  return join(environment.XDG_DATA_HOME || platformDataFolder(environment), 'sediment', 'memory.db');
}

function platformDataFolder(environment: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return environment.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.platform === 'darwin'
    ? join(homedir(), 'Library', 'Application Support')
    : join(homedir(), '.local', 'share');
}
