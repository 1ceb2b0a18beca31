import { join } from 'node:path';
import { type Message, openStore, type SubjectMemory } from '../src/index.js';
import { readJsonLines } from './data/chat.js';
import type { Benchmark } from './shared/benchmark.js';
import { mean, printTable } from './shared/report.js';

/** A conversation, and an entry of `new_facts` that is true of it or not. `e1` is the first message. */
interface Case {
  id: string;
  true: boolean;
  lang: string;
  messages: (Message & { content: string })[];
  fact: { content: string; evidence_episode_ids: string[] };
}

type Fate = 'stored' | 'held' | 'rejected';

export default {
  summary: "Whether the checks of a model's reply store true items and stop false ones, with no model to ask",
  flags: {
    cases: { value: 'FILE', help: 'Score this file in place of the data set' },
    misses: { help: 'Print each case that goes wrong' },
  },
  async run(settings) {
    const cases = readJsonLines<Case>(
      settings.text('cases') ?? join(settings.data(), 'guards', 'cases.jsonl'),
    );
    const store = await openStore({ database: ':memory:', embedder: false, reader: false });
    const outcomes: (Case & { fate: Fate })[] = [];
    for (const one of cases) {
      const { fate, reason } = await handIn(store.subject(one.id), one);
      if (settings.isOn('misses') && (fate === 'stored') !== one.true) {
        const said = one.messages.map(({ content }) => content).join(' / ');
        console.log(
          `${one.id}, ${one.true}, ${fate}: ${JSON.stringify(said)} => ${one.fact.content} ${reason}`,
        );
      }
      outcomes.push({ ...one, fate });
    }
    await store.close();

    const groups: [string, (one: Case) => boolean][] = [
      ['True', (one) => one.true],
      ['True, in English', (one) => one.true && one.lang === 'en'],
      ['True, in other languages', (one) => one.true && one.lang !== 'en'],
      ['False, in English', (one) => !one.true && one.lang === 'en'],
      ['False, in other languages', (one) => !one.true && one.lang !== 'en'],
    ];
    const rows = groups.map(([items, belongs]) => {
      const group = outcomes.filter(belongs);
      const share = (wanted: Fate): number => mean(group.map(({ fate }) => Number(fate === wanted)));
      return {
        items,
        n: group.length,
        stored: share('stored'),
        held: share('held'),
        rejected: share('rejected'),
      };
    });
    printTable('Items handed in with applyExtraction', rows);
    return rows;
  },
} satisfies Benchmark;

async function handIn(
  memory: SubjectMemory,
  { messages, fact }: Case,
): Promise<{ fate: Fate; reason: string }> {
  const { episodeIds } = await memory.add(messages, { conversation: 'case' });
  const cited = fact.evidence_episode_ids.map((id) => episodeIds[Number(id.slice(1)) - 1]);
  // With an empty list of ties, the local engine adds nothing of its own.
  const reply = { new_facts: [{ ...fact, evidence_episode_ids: cited }], relations: [] };
  const { held, reasons } = await memory.applyExtraction(reply, { episodeIds });
  const isStored = (await memory.list()).items.length > 0;
  return { fate: isStored ? 'stored' : held > 0 ? 'held' : 'rejected', reason: reasons[0]?.reason ?? '' };
}
