import type { ListOptions } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { completeName } from '../../lib/complete-name.js';
import type { Query } from '../../lib/route.js';
import type { Hit, Memory, Page } from '../../lib/types.js';
import { endOfDay } from '../../lib/words.js';

const PAGE = 50;
const RELATED = 15;
const LONGEST_SEARCH = 256;
/** The most that are counted, and selected at once. */
export const MOST_MATCHES = 1_000;

/** The memories that pass the address's filters and have its words. */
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

/** What recall makes of the words: messages, and memories that put it differently. It knows no filter but the date. */
export async function findRelated(memory: SubjectMemory, { q = '', asOf }: Query): Promise<Hit[]> {
  return q.trim() ? (await memory.recall(q, { asOf: endOfDay(asOf), limit: RELATED })).hits : [];
}
