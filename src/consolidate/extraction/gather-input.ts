import { isEnglish } from '../../english/language.js';
import { mentionsIn } from '../../english/mentions.js';
import { nowMs, visibleScopes, writeScope } from '../../ledger/binding.js';
import { findEntities } from '../../ledger/entity-names.js';
import { attributeKeyOf } from '../../ledger/keys.js';
import { listPredicates, loadRegistry } from '../../ledger/predicates.js';
import { selectFrom } from '../../ledger/queries.js';
import { isCurrent, readRecords } from '../../ledger/records.js';
import { idsOf } from '../../memory/collections.js';
import { limits } from '../../memory/limits.js';
import { seedPredicates } from '../../memory/records/predicate.js';
import { nameKey } from '../../memory/records/statement.js';
import { bySaying } from '../../memory/rules/series.js';
import { sentenceRanges } from '../../memory/text/spans.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { toIso } from '../../memory/time.js';
import { embedClaims, similarMemories } from '../../recall/similar-memories.js';
import type { Workspace } from '../../workspace.js';
import {
  type ExtractionInput,
  isFirstHand,
  type KnownMemory,
  type NamedEntity,
  type Passage,
  speakersOf,
  tailOf,
} from './input.js';

const MOST_ENTITIES = 30;
const MOST_CONTEXT_TURNS = 6;

/** A run of capitalised words, which may be a name. */
const NAME = /\p{Lu}[\p{L}\p{M}\d-]*(?: \p{Lu}[\p{L}\p{M}\d-]*){0,3}/gu;

interface InputOptions {
  /** The stored memories that a reply may update or confirm. */
  memories: KnownMemory[];
  /** `short` gives e1, f1 and n1. `stored` gives the store's own ids, for a reply that comes back later. */
  ids: 'short' | 'stored';
}

/** Gathers what a model is shown with the passages. Its size is bounded, however large the store is. */
export async function gatherInput(
  workspace: Workspace,
  { passages, context }: { passages: Passage[]; context: Passage[] },
  { memories, ids }: InputOptions,
): Promise<ExtractionInput> {
  const entities = await entitiesOf(workspace, passages, memories);
  const byId = <Item>(items: Item[], letter: string, storedId: (item: Item) => string): Map<string, Item> =>
    new Map(items.map((item, index) => [ids === 'short' ? `${letter}${index + 1}` : storedId(item), item]));
  return {
    passages: byId(passages, 'e', ({ episode }) => episode.id),
    context: context.slice(-MOST_CONTEXT_TURNS).map((passage) => tailOf(passage)),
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
  // A person who is named for the first time needs an id too, so that `object_entity_id` can refer to them.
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
  // A sentence's first word is always capitalised, so a name must also occur elsewhere.
  const isName = (name: string): boolean => sentences.some((sentence) => sentence.includes(name, 1));
  return sentences
    .flatMap((text) => mentionsIn(text))
    .filter(({ name, type }) => type === 'person' && isName(name));
}

const MOST_SHOWN = 40;
const NEAREST_PER_PASSAGE = 4;
const MOST_SPEAKERS = 10;

/** What a memory's line takes beside its claim: an id, a type, a predicate and a date. */
const LINE_OVERHEAD_TOKENS = 14;

/** The current memories that these passages are likeliest to repeat or change, within a fixed allowance. */
export async function relevantMemories(
  workspace: Workspace,
  passages: Passage[],
  { tokens, signal }: { tokens: number; signal?: AbortSignal },
): Promise<KnownMemory[]> {
  const scopes = visibleScopes(workspace) ?? [writeScope(workspace)];
  const current = selectFrom(workspace, 'memories')
    .select('id')
    .where('scope', 'in', scopes)
    .where('currentUntil', '>', nowMs(workspace))
    .orderBy('latestAt', 'desc')
    .orderBy('id', 'desc')
    .limit(MOST_SHOWN);
  const newest = await current.execute();
  if (newest.length === 0) return [];

  // A new value may share no word with the old one, so search can miss it. The speakers' single-valued attributes are
  // therefore always shown.
  const keys = speakersOf(passages)
    .slice(0, MOST_SPEAKERS)
    .flatMap((entity) =>
      seedPredicates
        .filter(({ cardinality }) => cardinality === 'one')
        .flatMap(({ name }) => attributeKeyOf({ entity, predicate: name }) ?? []),
    );
  const profile = keys.length > 0 ? await current.where('attributeKey', 'in', keys).execute() : [];
  const nearest = await nearestMemories(workspace, passages, scopes, signal);
  const ids = new Set([
    ...profile.slice(0, MOST_SHOWN / 4).map(({ id }) => id),
    ...nearest.slice(0, MOST_SHOWN * 2),
    ...idsOf(newest),
  ]);

  let room = tokens;
  return (await readRecords(workspace, [...ids]))
    .filter((record) => isCurrent(record) && record.head.basis !== 'derived')
    .map(({ row, head, moments }) => {
      const saidAt = moments.toSorted(bySaying).at(-1)?.saidAt;
      return {
        id: row.id,
        statement: head.statement,
        saidOn: saidAt ? toIso(saidAt).slice(0, 10) : undefined,
      };
    })
    .slice(0, MOST_SHOWN)
    .filter(({ statement }) => {
      const size = estimateTokens(statement.claim) + LINE_OVERHEAD_TOKENS;
      if (size > room) return false;
      room -= size;
      return true;
    });
}

/** The memories nearest to any of the passages, best first. Each scores by its keyword rank plus its vector similarity. */
async function nearestMemories(
  workspace: Workspace,
  passages: Passage[],
  scopes: string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const texts = passages.filter(isFirstHand).map(({ text }) => text);
  const vectors = await embedClaims(workspace, texts, signal);
  const best = new Map<string, number>();
  for (const [index, text] of texts.entries()) {
    for (const scope of scopes) {
      const request = { text, scope, limit: NEAREST_PER_PASSAGE, embedded: vectors[index] };
      const { byKeyword, byVector } = await similarMemories(workspace, request);
      const scores = new Map(byKeyword.map((id, rank) => [id, 0.5 / (rank + 1)]));
      for (const { id, similarity } of byVector) scores.set(id, (scores.get(id) ?? 0) + similarity);
      for (const [id, score] of scores) best.set(id, Math.max(score, best.get(id) ?? 0));
    }
  }
  return [...best].sort((a, b) => b[1] - a[1]).map(([id]) => id);
}
