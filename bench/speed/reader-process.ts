import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { median } from '../shared/report.js';
import { SUBJECT } from './fixtures.js';

const BUILT = new URL('../../dist/index.js', import.meta.url);

/** Runs the built library in a new process, with nothing of the benchmark's in its memory. */
function run(database: string, questions: string[]): number {
  if (!existsSync(BUILT)) throw new Error('Run "npm run build" first.');
  const program = `
    const { openStore } = await import(${JSON.stringify(BUILT.href)});
    const [database, subject, ...questions] = process.argv.slice(1);
    const store = await openStore({ database });
    for (const question of questions) await store.subject(subject).context(question);
    console.log(process.memoryUsage.rss());
    await store.close();`;
  const args = ['--input-type=module', '--eval', program, database, SUBJECT, ...questions];
  return Number(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

export function residentMegabytes(database: string, questions: string[]): number {
  return run(database, questions) / 2 ** 20;
}

/** Median times from starting a process to its end: with one `context` call, and with nothing to do. */
export function coldStarts(database: string, questions: string[]): { cold: number; bare: number } {
  const time = (work: () => unknown): number => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const pairs = questions.map((question) => ({
    cold: time(() => run(database, [question])),
    bare: time(() => execFileSync(process.execPath, ['--eval', ''])),
  }));
  return { cold: median(pairs.map(({ cold }) => cold)), bare: median(pairs.map(({ bare }) => bare)) };
}
