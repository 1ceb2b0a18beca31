import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { openStore, type Store } from '../src/index.js';
import { internalsOf } from '../src/store/open-store.js';
import type { Benchmark } from './shared/benchmark.js';
import { NO_MODELS } from './shared/no-models.js';
import { median, printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';
import { seededRandom } from './shared/seeded-random.js';

const ERASURES = 15;
const ROWS_PER_WRITE = 500;

export default {
  summary: 'CPU time of one erasure on SQLite, in a file and in one ten times as large',
  flags: { size: { value: 'MB', help: 'The smaller file (20)' } },
  async run(settings) {
    const database = scratchPath('erasure.db');
    const store = await openStore({ database, ...NO_MODELS });
    await store.subject('bench').add('This one stays.');
    const random = seededRandom(1);
    const figures = [];
    for (const megabytes of [1, 10].map((times) => times * settings.number('size', 20))) {
      progress(`Filling to ${megabytes} MB`);
      while (statSync(database).size < megabytes * 1e6) await fill(store, random);
      const times = await eraseSome(store, megabytes);
      figures.push({ megabytes, 'first, ms': times[0] as number, 'median, ms': median(times) });
    }
    await store.close();
    printTable('CPU time of erasing one message', figures);
    return figures;
  },
} satisfies Benchmark;

/** Other subjects' messages, copied as rows, since reading 200 MB of text would take minutes. */
async function fill(store: Store, random: () => number): Promise<void> {
  const { storage } = internalsOf(store);
  await storage.write('filler', async (database) => {
    const model = await database.selectFrom('episodes').selectAll().executeTakeFirstOrThrow();
    const rows = Array.from({ length: ROWS_PER_WRITE }, () => ({
      ...model,
      subject: `other-${Math.floor(random() * 100)}`,
      id: randomUUID(),
      text: 'Some words. '.repeat(random() * 600),
    }));
    await database.insertInto('episodes').values(rows).execute();
  });
}

async function eraseSome(store: Store, round: number): Promise<number[]> {
  const memory = store.subject('bench');
  const times: number[] = [];
  for (let index = 0; index < ERASURES; index++) {
    const { episodeIds } = await memory.add(`Locker ${round}-${index} holds a spare key.`);
    const before = process.cpuUsage();
    await memory.erase({ episodeId: episodeIds[0] });
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1_000);
  }
  return times;
}
