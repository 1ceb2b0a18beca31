import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { writeChatGptExport } from './import/chatgpt-export.js';
import type { Measured } from './import/measure.js';
import type { Benchmark } from './shared/benchmark.js';
import { printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const MEASURE = fileURLToPath(new URL('./import/measure.ts', import.meta.url));
const MEGABYTE = 1e6;
const TARGET = { residentMb: 500, timeRatio: 12 };

/** In a process of its own, so that the peak memory is that of one import. */
async function measure(task: string, file: string, database: string): Promise<Measured> {
  const { stdout } = await promisify(execFile)(process.execPath, [
    ...process.execArgv,
    MEASURE,
    task,
    file,
    database,
  ]);
  return JSON.parse(stdout);
}

export default {
  summary: 'Time and memory of importing a generated ChatGPT export, and one a tenth of its size',
  flags: { megabytes: { value: 'N', help: 'The size of the larger export (1000)' } },
  async run(settings) {
    const largest = settings.number('megabytes', 1_000);
    const rows = [];
    for (const megabytes of [largest / 10, largest]) {
      const [file, database] = [scratchPath('conversations.json'), scratchPath('memory.db')];
      progress(`Writing ${megabytes} MB`);
      const written = await writeChatGptExport(file, megabytes * MEGABYTE);
      for (const task of ['import', 'import again', 'JSON.parse']) {
        progress(`${task}, ${megabytes} MB`);
        const { messages, ...figures } = await measure(task, file, database);
        const expected = task === 'import again' ? 0 : written;
        if (!figures.failure && messages !== expected)
          throw new Error(`${task} gave ${messages} messages, not ${expected}.`);
        rows.push({ task, megabytes, messages, ...figures });
        progress(JSON.stringify(rows.at(-1)));
      }
      for (const path of [file, database]) rmSync(path);
    }
    printTable('Importing without consolidation, beside merely parsing the whole file', rows);

    const [small, large] = rows.filter(({ task }) => task === 'import') as [
      (typeof rows)[number],
      (typeof rows)[number],
    ];
    const outcome = { residentMb: large.residentMb, timeRatio: large.seconds / small.seconds };
    const met = outcome.residentMb < TARGET.residentMb && outcome.timeRatio <= TARGET.timeRatio;
    printTable(met ? 'Both targets are met' : 'A target is missed', [
      { '': 'measured', ...outcome },
      { '': 'target', ...TARGET },
    ]);
    if (!met) process.exitCode = 1;
    return { rows, outcome };
  },
} satisfies Benchmark;
