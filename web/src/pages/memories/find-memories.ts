import type { ListOptions } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Query } from '../../lib/route.js';
import type { Hit, Memory, Page } from '../../lib/types.js';

const PAGE = 50;
const LARGEST_PAGE = 1_000;
/** Filters apply after the search, so it goes deeper when there are some. */
const FILTERED_DEPTH = 300;

const asHit = (memory: Memory): Hit => ({ type: 'memory', score: 0, text: memory.claim, memory });

/** What the address asks for: a list, a search, or a search within a list. */
export async function findMemories(memory: SubjectMemory, query: Query, cursor?: string): Promise<Page<Hit>> {
  const { asOf, ...filter } = toListOptions(query);
  const words = query.q?.trim();
  // Recall favours what is current, so among past memories the words are matched as they stand.
  if (!words || query.state) {
    const wanted = words?.toLowerCase().split(/\s+/) ?? [];
    const items: Memory[] = [];
    let nextCursor: string | null | undefined = cursor;
    do {
      const page: Page<Memory> = await memory.list({
        ...filter,
        asOf,
        cursor: nextCursor,
        limit: words ? LARGEST_PAGE : PAGE,
      });
      items.push(
        ...page.items.filter(({ claim }) => wanted.every((word) => claim.toLowerCase().includes(word))),
      );
      nextCursor = page.nextCursor;
    } while (nextCursor && items.length < PAGE);
    return { items: items.map(asHit), nextCursor };
  }
  if (Object.values(filter).every((value) => value === undefined)) {
    return { items: (await memory.recall(words, { asOf, limit: PAGE })).hits, nextCursor: null };
  }
  const { hits } = await memory.recall(words, { asOf, only: 'memories', limit: FILTERED_DEPTH });
  const mentioning = filter.entity ? await idsOf(memory, { ...filter, asOf }) : undefined;
  const passes = (found: Memory) => mentioning?.has(found.id) ?? matches(found, filter);
  return { items: hits.filter((hit) => hit.type === 'memory' && passes(hit.memory)), nextCursor: null };
}

function toListOptions({ kind, entity, scope, state, fading, disputed, asOf }: Query): ListOptions {
  return {
    kinds: kind ? [kind as Memory['kind']] : undefined,
    entity,
    onlyScope: scope,
    all: state === 'all' || undefined,
    states: state && state !== 'all' ? [state as Memory['state']] : undefined,
    vitality: fading as Memory['vitality'] | undefined,
    disputed: disputed ? true : undefined,
    // The end of that day, where the reader is.
    asOf: asOf ? new Date(`${asOf}T23:59:59.999`) : undefined,
  };
}

function matches(found: Memory, { kinds, onlyScope, vitality, disputed }: ListOptions): boolean {
  return (
    (kinds?.includes(found.kind) ?? true) &&
    (onlyScope ?? found.scope) === found.scope &&
    (vitality ?? found.vitality) === found.vitality &&
    (!disputed || found.disputed)
  );
}

async function idsOf(memory: SubjectMemory, filter: ListOptions): Promise<Set<string>> {
  const ids = new Set<string>();
  let cursor: string | null | undefined;
  do {
    const page: Page<Memory> = await memory.list({ ...filter, cursor, limit: LARGEST_PAGE });
    for (const { id } of page.items) ids.add(id);
    cursor = page.nextCursor;
  } while (cursor);
  return ids;
}
