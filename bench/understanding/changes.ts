import { join } from 'node:path';
import { openStore } from '../../src/index.js';
import { readJsonLines } from '../data/chat.js';
import { mean } from '../shared/report.js';
import type { Measure, Models } from './measure.js';

interface Pair {
  earlier: string;
  later: string;
  label: 'replaces' | 'coexists';
}

/** Says each pair of LongMemEval's sentences a month apart, and sees whether the second ends a memory of the first. */
export async function scoreChanges(data: string, models: Models, explain: boolean): Promise<Measure[]> {
  const store = await openStore({ database: ':memory:', clock: () => new Date('2023-06-11'), ...models });
  const outcomes = [];
  for (const [index, pair] of readJsonLines<Pair>(
    join(data, 'longmemeval-evidence', 'pairs.jsonl'),
  ).entries()) {
    const memory = store.subject(`pair-${index}`);
    const currentAfter = async (content: string, at: string) => {
      await memory.add([{ role: 'user', content, at }], { conversation: at });
      await memory.consolidate();
      return (await memory.list()).items;
    };
    const before = await currentAfter(pair.earlier, '2023-05-10');
    const after = await currentAfter(pair.later, '2023-06-10');
    const replaced = before.some(({ id }) => !after.some((memory) => memory.id === id));
    const isChange = pair.label === 'replaces';
    if (explain && replaced !== isChange) console.log({ ...pair, current: after.map(({ claim }) => claim) });
    outcomes.push({ isChange, replaced });
  }
  await store.close();

  return [true, false].map((wanted) => {
    const group = outcomes.filter(({ isChange }) => isChange === wanted);
    const measure = `LongMemEval pairs: ${wanted ? 'changes noticed' : 'wrongly replaced'}`;
    return { measure, score: mean(group.map(({ replaced }) => Number(replaced))), n: group.length };
  });
}
