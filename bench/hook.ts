import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openStore, type SubjectMemory } from '../src/index.js';
import { type Chat, messagesOf } from './data/chat.js';
import { loadLocomo, loadObservations, type Observation } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { NO_MODELS } from './shared/no-models.js';
import { median, percentile, printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Extra certificates alone can triple the time of a bare start, which would flatter the hook. */
const PLAIN_ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

export default {
  summary: "The prompt hook's time, as a multiple of a bare Node start",
  flags: {
    size: { value: 'N', help: 'The least number of current memories in the store (10000)' },
    runs: { value: 'N', help: 'Prompts, each in a new process (30)' },
    database: { value: 'FILE', help: 'Keep the store here, and use it again next time' },
    'no-vectors': { help: 'Build the store without vectors, which is much faster' },
  },
  async run(settings) {
    if (!existsSync(MAIN)) throw new Error('Run "npm run build" first.');
    const chats = loadLocomo(settings.data());
    const database = settings.text('database') ?? scratchPath('hook.db');
    const embedder = settings.isOn('no-vectors') ? false : await cachingEmbedder();
    const store = await openStore({ database, ...NO_MODELS, embedder });
    const memory = store.subject('default');
    if ((await memory.status()).episodes === 0) {
      await fill(memory, chats, loadObservations(settings.data()), settings.number('size', 10_000));
      if (embedder) await memory.consolidate();
    }
    const status = await memory.status();
    await store.close();

    const prompts = chats.flatMap(({ questions }) => questions.map(({ text }) => text));
    const runs = settings.number('runs', 30);
    const times = { bare: [] as number[], hook: [] as number[] };
    let answered = 0;
    for (let run = 0; run < runs; run++) {
      const prompt = prompts[Math.floor((run * prompts.length) / runs)];
      times.bare.push(timeNode(['-e', '']).ms);
      const { ms, stdout } = timeNode([MAIN, '--db', database, 'hook'], {
        hook_event_name: 'UserPromptSubmit',
        prompt,
      });
      times.hook.push(ms);
      if (stdout !== '') answered += 1;
    }
    const figures = {
      memories: status.memories,
      messages: status.episodes,
      'with context': `${answered} of ${runs}`,
      'bare Node, ms': median(times.bare),
      'hook, ms': median(times.hook),
      'hook p95, ms': percentile(times.hook, 0.95),
      times: median(times.hook) / median(times.bare),
    };
    printTable('The prompt hook, from start to exit (medians)', [figures]);
    return figures;
  },
} satisfies Benchmark;

/**
 * Adds chats, and then copies of them all, until there are `size` memories. The memories are the data set's own
 * observations. Extracting as many would take most of an hour, and the hook reads them in the same way.
 */
async function fill(memory: SubjectMemory, chats: Chat[], observations: Observation[][], size: number) {
  const isFull = async (): Promise<boolean> => {
    const { memories } = await memory.status();
    progress(`${memories} memories`);
    return memories >= size;
  };
  for (const [index, chat] of chats.entries()) {
    await addChat(memory, chat, observations[index] ?? []);
    if (await isFull()) return;
  }
  const file = scratchPath('hook.jsonl');
  await memory.export(file);
  const exported = readFileSync(file, 'utf8');
  const speakers = new Set(chats.flatMap(messagesOf).map(({ name }) => name));
  // Each copy gets its own ids, conversations and speakers, by replacing the 0 in each.
  const numbered = new RegExp(`(\\b[a-z]_|"conversation":"|\\b(?:${[...speakers].join('|')}))0`, 'gi');
  for (let copy = 1; copy < 36; copy++) {
    const data = exported.replace(numbered, (_, before) => before + copy.toString(36));
    await memory.import({ name: 'copy.jsonl', data });
    if (await isFull()) return;
  }
}

/** Adds a chat and its observations, with a 0 after each speaker's name and before each conversation's. */
async function addChat(memory: SubjectMemory, chat: Chat, observations: Observation[]): Promise<void> {
  const episodes = new Map<string, { id: string | undefined; quote: string }>();
  for (const { id, messages } of chat.conversations) {
    const renamed = messages.map((message) => ({ ...message, name: `${message.name}0` }));
    const { episodeIds } = await memory.add(renamed, { conversation: `0/${chat.id}/${id}` });
    for (const [index, { id, content }] of messages.entries())
      episodes.set(id, { id: episodeIds[index], quote: content });
  }
  const facts = observations.map(({ speaker, text, turn }) => ({
    subject: `${speaker}0`,
    predicate: 'note',
    // The chats are years old, and the hook leaves out a memory that has faded.
    permanence: 'permanent',
    content: text.replaceAll(speaker, `${speaker}0`),
    quote: episodes.get(turn)?.quote,
    evidence_episode_ids: [episodes.get(turn)?.id],
  }));
  const episodeIds = [...episodes.values()].flatMap(({ id }) => id ?? []);
  await memory.applyExtraction({ new_facts: facts, relations: [] }, { episodeIds });
}

function timeNode(args: string[], event: object = {}): { ms: number; stdout: string } {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    input: JSON.stringify(event),
    encoding: 'utf8',
    env: PLAIN_ENVIRONMENT,
  });
  // A hook exits 0 even when it gives up, and that must not pass for speed.
  if (stderr !== '') throw new Error(stderr);
  return { ms: performance.now() - start, stdout };
}
