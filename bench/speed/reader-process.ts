import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SUBJECT } from './fixtures.js';

const BUILT = new URL('../../dist/index.js', import.meta.url);

/** Runs the built library in a new process, with nothing of the benchmark's in its memory. */
export function residentMegabytes(database: string, questions: string[]): number {
  if (!existsSync(BUILT)) throw new Error('Run "npm run build" first.');
  const program = `
    const { openStore } = await import(${JSON.stringify(BUILT.href)});
    const [database, subject, ...questions] = process.argv.slice(1);
    const store = await openStore({ database });
    for (const question of questions) await store.subject(subject).context(question);
    console.log(process.memoryUsage.rss());
    await store.close();`;
  const args = ['--input-type=module', '--eval', program, database, SUBJECT, ...questions];
  return Number(execFileSync(process.execPath, args, { encoding: 'utf8' })) / 1e6;
}
