import { isEnglish } from '../../../english/is-english.js';
import { mentionsIn } from '../../../english/mentions.js';
import { findEntities } from '../../../ledger/entities/names.js';
import { listPredicates, loadRegistry } from '../../../ledger/predicates.js';
import { limits } from '../../../memory/limits.js';
import { nameKey } from '../../../memory/records/statement.js';
import { sentenceRanges } from '../../../memory/text/spans.js';
import type { Workspace } from '../../../workspace.js';
import {
  type Briefing,
  isFirstHand,
  type KnownMemory,
  type NamedEntity,
  type Passage,
  speakersOf,
} from './briefing.js';
import { closingOf } from './windows.js';

const MOST_ENTITIES = 30;
const MOST_CONTEXT_TURNS = 6;

/** A run of capitalised words, which may be a name. */
const NAME = /\p{Lu}[\p{L}\p{M}\d-]*(?: \p{Lu}[\p{L}\p{M}\d-]*){0,3}/gu;

interface BriefingOptions {
  /** The stored memories that a reply may update or confirm. */
  memories: KnownMemory[];
  /** `short` gives e1, f1 and n1. `stored` gives the store's own ids, for a reply that comes back later. */
  ids: 'short' | 'stored';
}

/** Chooses what a model is shown beside the passages. None of it grows with the store. */
export async function gatherBriefing(
  workspace: Workspace,
  { passages, context }: { passages: Passage[]; context: Passage[] },
  { memories, ids }: BriefingOptions,
): Promise<Briefing> {
  const entities = await entitiesOf(workspace, passages, memories);
  const byId = <Item>(items: Item[], letter: string, storedId: (item: Item) => string): Map<string, Item> =>
    new Map(items.map((item, index) => [ids === 'short' ? `${letter}${index + 1}` : storedId(item), item]));
  return {
    passages: byId(passages, 'e', ({ episode }) => episode.id),
    context: context.slice(-MOST_CONTEXT_TURNS).map((passage) => closingOf(passage)),
    memories: byId(memories, 'f', ({ id }) => id),
    entities: byId(entities, 'n', ({ id }) => id),
    registry: await loadRegistry(workspace),
    predicates: await listPredicates(workspace),
  };
}

/** The speakers, the entities that the passages name, and those that the memories are about. */
async function entitiesOf(
  workspace: Workspace,
  passages: Passage[],
  memories: KnownMemory[],
): Promise<(NamedEntity & { id: string })[]> {
  const speakers = speakersOf(passages);
  const written = passages
    .filter(isFirstHand)
    .flatMap(({ text }) => text.match(NAME) ?? [])
    .flatMap((run) => [run, ...run.split(' ')]);
  const others = [
    ...written,
    ...memories.flatMap(({ statement }) => [statement.entity ?? [], statement.objectEntity ?? []].flat()),
  ];
  const known = await findEntities(workspace, [...speakers, ...others]);

  // A speaker is an entity before any memory mentions them, and goes by the name on their messages.
  const entities = new Map(
    speakers.map((name) => {
      const id = known.get(nameKey(name))?.id ?? name;
      return [id, { id, name, type: 'person' } as NamedEntity & { id: string }];
    }),
  );
  for (const entity of others.flatMap((name) => known.get(nameKey(name)) ?? [])) {
    if (entities.size < MOST_ENTITIES && !entities.has(entity.id)) entities.set(entity.id, entity);
  }
  // Someone who is named for the first time needs an id too, or no edge could point to them.
  for (const { name, type } of namedIn(passages)) {
    const isNew = !known.has(nameKey(name)) && !entities.has(name);
    if (isNew && entities.size < MOST_ENTITIES) entities.set(name, { id: name, name, type });
  }
  return [...entities.values()];
}

function namedIn(passages: Passage[]): NamedEntity[] {
  const sentences = passages
    .filter(isFirstHand)
    .flatMap(({ text }) => sentenceRanges(text).map(({ start, end }) => text.slice(start, end)))
    .filter(
      (sentence) => sentence.length <= limits.claim && /\p{Lu}\p{Ll}/u.test(sentence) && isEnglish(sentence),
    );
  // The capital of a sentence's first word shows nothing.
  const isName = (name: string): boolean => sentences.some((sentence) => sentence.includes(name, 1));
  return sentences
    .flatMap((text) => mentionsIn(text))
    .filter(({ name, type }) => type === 'person' && isName(name));
}
