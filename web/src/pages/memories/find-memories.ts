import type { ListOptions } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { completeName } from '../../lib/complete-name.js';
import { endOfDay } from '../../lib/format.js';
import type { Query } from '../../lib/route.js';
import type { Hit, Memory, Page } from '../../lib/types.js';

const PAGE = 50;
const RELATED = 15;
const LONGEST_SEARCH = 256;
/** The most matches that are counted, or selected at once. */
export const MOST_MATCHES = 1_000;

/** Lists the memories that match the search and the filters in the address. */
export async function findMemories(
  memory: SubjectMemory,
  { q, kind, entity, scope, state, fading, disputed, asOf }: Query,
  page: Pick<ListOptions, 'cursor' | 'limit'>,
): Promise<Page<Memory>> {
  return memory.list({
    limit: PAGE,
    ...page,
    search: q?.trim().slice(0, LONGEST_SEARCH) || undefined,
    kinds: kind ? [kind as Memory['kind']] : undefined,
    entity: await completeName(memory, entity),
    onlyScope: scope,
    all: state === 'all' || undefined,
    states: state && state !== 'all' ? [state as Memory['state']] : undefined,
    vitality: fading as Memory['vitality'] | undefined,
    disputed: disputed ? true : undefined,
    asOf: endOfDay(asOf),
  });
}

/** Uses recall to find messages and differently worded memories. Of the filters, only the date applies. */
export async function findRelated(memory: SubjectMemory, { q = '', asOf }: Query): Promise<Hit[]> {
  return q.trim() ? (await memory.recall(q, { asOf: endOfDay(asOf), limit: RELATED })).hits : [];
}
