import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** What the compiler says against a project. It throws if the compiler could not run. */
export async function typeErrors(project: string): Promise<string> {
  try {
    await promisify(execFile)('node_modules/.bin/tsc', ['-p', project]);
    return '';
  } catch (error) {
    if (error.stdout) return error.stdout;
    throw error;
  }
}
