import { type Embedder, openStore } from '../src/index.js';
import { loadLocomo } from './data/locomo.js';
import { copySubject, sizeInBytes } from './scale/copy-subject.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder, realEmbedder } from './shared/caching-embedder.js';
import { loadChat } from './shared/load-chat.js';
import { ownPostgres, POSTGRES_FLAG } from './shared/postgres.js';
import { median, printTable, progress, timed } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';
import { history, questionsAbout } from './speed/history.js';

const TARGET_RATIO = 1.5;
const ORIGINAL = 'subject-0';

/** Reads each subject of the full store twice, in turn with the lone one, so that noise falls on all alike. */
async function measure(databases: string[], subjects: string[], questions: string[], embedder: Embedder) {
  const [lone, full] = await Promise.all(databases.map((database) => openStore({ database, embedder })));
  if (!lone || !full) throw new Error('Two stores are needed.');
  const times = { alone: [] as number[], first: [] as number[], later: [] as number[] };
  const residentMb: number[] = [];
  for (const [index, subject] of subjects.entries()) {
    const [question = '', opener = ''] = [index, index + 1].map((at) => questions[at % questions.length]);
    times.first.push(await timed(() => full.subject(subject).recall(opener)));
    const pair = [
      async () => times.alone.push(await timed(() => lone.subject(ORIGINAL).recall(question))),
      async () => times.later.push(await timed(() => full.subject(subject).recall(question))),
    ];
    for (const read of index % 2 === 0 ? pair : pair.toReversed()) await read();
    residentMb.push(process.memoryUsage.rss() / 1e6);
  }
  const found = await Promise.all(
    [lone.subject(ORIGINAL), full.subject(subjects.at(-1) ?? '')].map((memory) =>
      memory.recall(questions[0] ?? ''),
    ),
  );
  if (found.some(({ hits, notices }) => hits.length === 0 || notices.length > 0))
    throw new Error('Recall was empty or degraded.');
  await Promise.all([lone.close(), full.close()]);

  const [alone, later] = [median(times.alone), median(times.later)];
  const residentAt = (share: number): number =>
    Math.round(residentMb[Math.ceil(share * subjects.length) - 1] ?? 0);
  return {
    'alone, ms': alone,
    'among all, ms': later,
    ratio: later / alone,
    "a subject's first, ms": median(times.first),
    'MB resident after each quarter': [0.25, 0.5, 0.75, 1].map(residentAt).join(', '),
  };
}

export default {
  summary: 'Recall in one subject among a thousand, beside the same subject alone',
  flags: {
    subjects: { value: 'N', help: 'How many (1000)' },
    messages: { value: 'N', help: 'In each subject (1000)' },
    database: { value: 'NAME', help: 'Only sqlite, or only postgres' },
    ...POSTGRES_FLAG,
  },
  async run(settings) {
    const chats = loadLocomo(settings.data());
    const messages = settings.number('messages', 1_000);
    const subjects = Array.from(
      { length: settings.number('subjects', 1_000) },
      (_, index) => `subject-${index}`,
    );
    const [caching, real] = [await cachingEmbedder(), await realEmbedder()];
    const rows = [];
    for (const name of settings.text('database')?.split(',') ?? ['sqlite', 'postgres']) {
      const server = name === 'sqlite' ? undefined : await ownPostgres(settings);
      const create = async (): Promise<string> => {
        const database = (await server?.createDatabase()) ?? scratchPath('scale.db');
        const store = await openStore({ database, embedder: caching });
        await loadChat(store, { id: ORIGINAL, conversations: history(chats, 0, messages) });
        await store.close();
        return database;
      };
      progress(`Filling ${name}`);
      const [lone, full] = [await create(), await create()];
      await copySubject(lone, ORIGINAL, []);
      await copySubject(full, ORIGINAL, subjects.slice(1));
      progress(`Reading ${name}`);
      const figures = await measure([lone, full], subjects, questionsAbout(chats, messages, 200), real);
      rows.push({ database: name, GB: (await sizeInBytes(full)) / 1e9, ...figures });
      progress(JSON.stringify(rows.at(-1)));
      server?.remove();
    }
    printTable(
      `Median recall, ${subjects.length} subjects of ${messages} messages. The target is a ratio under ${TARGET_RATIO}.`,
      rows,
    );
    if (rows.some(({ ratio }) => ratio >= TARGET_RATIO)) process.exitCode = 1;
    return rows;
  },
} satisfies Benchmark;
