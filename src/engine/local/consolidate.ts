import { withoutStop } from '../../english/tokens.js';
import { groupBy } from '../../memory/collections.js';
import { nameKey } from '../../memory/records/statement.js';
import { NEGATION } from '../../memory/text/modality.js';
import type { Item, OutputOf } from '../operations.js';
import type { LocalOperation, LocalTools } from './local-operation.js';
import { draftsOf, reconcile } from './single-claim.js';

type Insight = OutputOf<'consolidate'>['insights'][number];
type Valued = Item & { value: string | undefined };

const WITH_AND = new Intl.ListFormat('en-GB');
const WITH_OR = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** Finds the two things that can be read off across memories: how a value changed, and all the values of an attribute. */
export const consolidate: LocalOperation<'consolidate'> = async ({ memories }, tools) => {
  const items: Valued[] = [];
  for (const item of await withSuccessors(memories, tools)) {
    const statement = item.statement ?? (await draftsOf([item.text], tools))[0];
    items.push({ ...item, value: statement?.value });
  }
  const current = items.filter(({ supersededBy }) => !supersededBy);
  return { insights: [...current.flatMap((item) => changeOf(item, items)), ...listsOf(current)] };
};

/** Where the host doesn't say what replaced what, RECONCILE does. */
async function withSuccessors(items: Item[], tools: LocalTools): Promise<Item[]> {
  const ordered = items.every(({ date }) => date)
    ? items.toSorted((a, b) => (a.date ?? '').localeCompare(b.date ?? ''))
    : items;
  const settled: Item[] = [];
  for (const [index, a] of ordered.entries()) {
    let { supersededBy } = a;
    for (const b of supersededBy === undefined ? ordered.slice(index + 1) : []) {
      const { verdict, weaker_id } = await reconcile({ a, b }, tools);
      if (verdict === 'supersedes' && weaker_id === a.id) supersededBy = b.id;
    }
    settled.push({ ...a, supersededBy });
  }
  return settled;
}

/** The current value with those before it, unless its own words name them all. */
function changeOf(latest: Valued, items: Valued[]): Insight[] {
  const series = new Set([latest]);
  for (const { id } of series) for (const item of items) if (item.supersededBy === id) series.add(item);
  const earlier = items.filter((item) => item !== latest && series.has(item));

  const isAnother = (value: string | undefined): value is string =>
    value !== undefined && nameKey(value) !== nameKey(latest.value ?? '');
  const told = earlier.map(({ text, value }) => (isAnother(value) ? value : `“${withoutStop(text)}”`));
  if (told.every((value) => nameKey(latest.text).includes(nameKey(value)))) return [];
  const content = `${withoutStop(latest.text)}. Previously: ${[...new Set(told)].join(', then ')}.`;
  return [{ content, evidence: [...earlier, latest].map(({ id }) => id) }];
}

/** Claims that differ only in the value with which they end become one. */
function listsOf(items: Valued[]): Insight[] {
  const framed = items.flatMap(({ id, text, value }) => {
    const claim = withoutStop(text);
    return value && claim.endsWith(` ${value}`) ? [{ id, value, frame: claim.slice(0, -value.length) }] : [];
  });
  return [...groupBy(framed, ({ frame }) => frame)].flatMap(([frame, group]) => {
    const values = [...new Set(group.map(({ value }) => value))];
    // "X's dentist is" has one value; two that both stand are a conflict, not a list.
    if (values.length < 2 || /\b(?:is|are|was|were)(?: not)?(?: (?:on|at|in))? $/.test(frame)) return [];
    const joined = NEGATION.test(frame) ? WITH_OR : WITH_AND;
    return [{ content: `${frame}${joined.format(values)}.`, evidence: group.map(({ id }) => id) }];
  });
}
