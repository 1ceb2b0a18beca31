import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openStore } from '../src/index.js';
import { loadLocomo } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { median, percentile, printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Extra certificates alone can triple the time of a bare start, which would flatter the hook. */
const PLAIN_ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

export default {
  summary: "The prompt hook's time, as a multiple of a bare Node start",
  flags: {
    size: { value: 'N', help: 'Current memories in the store (10000)' },
    runs: { value: 'N', help: 'Prompts, each in a new process (30)' },
    database: { value: 'FILE', help: 'Keep the store here, and use it again next time' },
    'no-vectors': { help: 'Build the store without vectors, which is much faster' },
  },
  async run(settings) {
    if (!existsSync(MAIN)) throw new Error('Run "npm run build" first.');
    const chats = loadLocomo(settings.data());
    const database = settings.text('database') ?? scratchPath('hook.db');
    const store = await openStore({
      database,
      embedder: settings.isOn('no-vectors') ? false : await cachingEmbedder(),
    });
    const size = settings.number('size', 10_000);
    let status = await store.subject('default').status();
    // The conversations are told again and again, each time by other people, until they have yielded enough.
    for (let round = 0; status.memories < size; round++) {
      const chat = chats[round % chats.length];
      const memory = store.subject('default');
      for (const [index, { messages }] of (chat?.conversations ?? []).entries()) {
        const retold = messages.map((message) => ({ ...message, name: `${message.name}${round}` }));
        await memory.add(retold, { conversation: `${round}-${index}` });
      }
      await memory.consolidate();
      status = await memory.status();
      progress(`${status.memories} memories`);
    }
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
