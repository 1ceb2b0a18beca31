import { fileURLToPath } from 'node:url';
import { openStore, type SubjectMemory } from '../src/index.js';
import { loadBeam } from './data/beam.js';
import { type Chat, messagesOf, readJson } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { choose } from './shared/choose.js';
import { loadChat } from './shared/load-chat.js';
import { mean, printTable } from './shared/report.js';
import { seededRandom } from './shared/seeded-random.js';

/** A turn, and the offsets of the key phrase of each lasting fact in it. They are model-labelled, and never trained on. */
interface LabelledTurn {
  chat: string;
  id: string;
  facts: [start: number, end: number][];
}

/** A fact is found when one memory's quote holds this much of its key phrase. */
const COVERED = 2 / 3;
const SAMPLE_SIZE = 100;

export default {
  summary: 'Whether lasting facts become memories, and a sample of memories to judge',
  flags: {
    sets: { value: 'LIST', help: 'Of locomo, beam (both)' },
    sample: {
      help: `Import every chat whole, and save ${SAMPLE_SIZE} random memories of each set with the figures`,
    },
    chats: { value: 'N', help: 'With --sample, only the first N chats of each set' },
    skip: { value: 'N', help: 'With --sample, leave out the first N, whose output was read for errors' },
    database: { value: 'FILE', help: 'With --sample, keep the store here, and use it again' },
  },
  async run(settings) {
    const labelled = readJson<LabelledTurn[]>(
      fileURLToPath(new URL('./understanding/lasting-facts.json', import.meta.url)),
    );
    const embedder = await cachingEmbedder();
    const figures = [];
    for (const load of choose(
      { locomo: loadLocomo, beam: loadBeam },
      settings.text('sets') ?? 'locomo,beam',
    )) {
      const chats = load(settings.data());
      const turns = labelled.filter(({ chat }) => chats.some(({ id }) => id === chat));
      const scratch = await openStore({ database: ':memory:', embedder });
      const found = [];
      for (const turn of turns)
        found.push(...(await factsFound(scratch.subject(`${turn.chat} ${turn.id}`), chats, turn)));
      await scratch.close();
      const sample = settings.isOn('sample')
        ? await sampleOf(chats.slice(settings.number('skip', 0), settings.number('chats', chats.length)), {
            database: settings.text('database') ?? ':memory:',
            embedder,
          })
        : undefined;
      figures.push({
        set: chats[0]?.id.split('-')[0],
        turns: turns.length,
        facts: found.length,
        found: mean(found.map(Number)),
        sample,
      });
    }
    printTable(
      'Lasting facts found (model-labelled)',
      figures.map(({ sample: _sample, ...row }) => row),
    );
    return figures;
  },
} satisfies Benchmark;

/** Adds a turn after the one before it, and says of each of its facts whether a memory quotes it. */
async function factsFound(
  memory: SubjectMemory,
  chats: Chat[],
  { chat, id, facts }: LabelledTurn,
): Promise<boolean[]> {
  if (facts.length === 0) return [];
  const messages = messagesOf(chats.find((one) => one.id === chat) as Chat);
  const place = messages.findIndex((message) => message.id === id);
  await memory.add(messages.slice(Math.max(0, place - 1), place + 1), { conversation: chat });
  await memory.consolidate();
  const quotes = (await memory.list()).items.flatMap(({ evidence }) =>
    evidence.filter(({ externalId, context }) => externalId === id && !context),
  );
  return facts.map(([start, end]) =>
    quotes.some(
      (quote) => Math.min(end, quote.end) - Math.max(start, quote.start) >= COVERED * (end - start),
    ),
  );
}

async function sampleOf(
  chats: Chat[],
  options: Parameters<typeof openStore>[0],
): Promise<{ memories: number; claims: string[] }> {
  const store = await openStore(options);
  const claims: string[] = [];
  for (const chat of chats) {
    const memory = await loadChat(store, chat);
    let cursor: string | undefined;
    do {
      const page = await memory.list({ limit: 500, cursor });
      claims.push(...page.items.map(({ claim }) => claim));
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }
  await store.close();
  const random = seededRandom(1);
  const shuffled = claims
    .sort()
    .map((claim) => ({ claim, place: random() }))
    .sort((a, b) => a.place - b.place);
  return { memories: claims.length, claims: shuffled.slice(0, SAMPLE_SIZE).map(({ claim }) => claim) };
}
