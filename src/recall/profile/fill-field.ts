import { ATTRIBUTES } from '../../english/topics.js';
import { nowMs } from '../../ledger/binding.js';
import { attributeKeyOf, digest } from '../../ledger/keys.js';
import { listMemories } from '../../ledger/listings.js';
import type { FieldValue, StoredField } from '../../ledger/profiles.js';
import { groupBy } from '../../memory/collections.js';
import { isModelFailure } from '../../memory/errors.js';
import type { Memory } from '../../memory/records/memory.js';
import type { FieldDefinition } from '../../memory/records/profile.js';
import { nameKey } from '../../memory/records/statement.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { toIso, toMs } from '../../memory/time.js';
import type { FieldRequest } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { claimItem } from '../ask/citations.js';
import { search } from '../recall.js';
import { fieldQuestion } from './field-question.js';
import { attributeOf } from './fill-by-answering.js';

/** How many memories are read for a field of one value, and of many. The second bounds a list's length. */
const MEMORIES_READ = { one: 6, many: 20 };

export interface Filling extends LongRunning {
  /** Whom "the user" means. */
  person: string;
  definitionKey: string;
  /** Fields that were filled before. One that had the same memories to read is used again. */
  earlier: StoredField[];
}

/** Recalls the current memories that bear on a field, and has the engine read its values from them. */
export async function fillField(
  workspace: Workspace,
  { name, description, many }: FieldDefinition,
  { person, definitionKey, earlier, ...options }: Filling,
): Promise<{ field: StoredField; notices: string[] }> {
  const question = fieldQuestion(description);
  const { memories, notices } = await recallFor(workspace, { question, person, many });
  const sourcesKey = digest(
    JSON.stringify([definitionKey, memories.map(({ changeId, disputed }) => [changeId, disputed]).sort()]),
  );
  const known = earlier.find((field) => field.sourcesKey === sourcesKey);
  if (known || memories.length === 0)
    return { field: known ?? { definitionKey, sourcesKey, values: [] }, notices };

  const handles = new Map(memories.map((memory, index) => [`f${index + 1}`, memory]));
  const items = [...handles].map(([id, memory]) => ({ ...claimItem(memory), id }));
  const request = { description, question, many, person, memories: items, today: toIso(nowMs(workspace)) };
  const { engine } = workspace;
  const reply = await engine.fillField(request, options).catch(async (error) => {
    if (!isModelFailure(error)) throw error;
    const local = await engine.local.fillField(request, options);
    return { ...local, notices: [`The local engine filled "${name}". ${error.message}`, ...local.notices] };
  });

  const read = reply.values.flatMap(({ value, citations }) =>
    citations.flatMap((id) => handles.get(id) ?? []).map((memory) => ({ value, memory })),
  );
  return {
    field: {
      definitionKey,
      sourcesKey: reply.notices.length === 0 ? sourcesKey : null,
      values: settled(read, many),
    },
    notices: [...notices, ...reply.notices],
  };
}

async function recallFor(
  workspace: Workspace,
  { question, person, many }: Pick<FieldRequest, 'question' | 'person' | 'many'>,
): Promise<{ memories: Memory[]; notices: string[] }> {
  const limit = many ? MEMORIES_READ.many : MEMORIES_READ.one;
  // "My manager is Priya" has no word of "Who do I report to?" to be found by, so the attribute's names are added.
  const attribute = attributeOf(question);
  const query = [question, ATTRIBUTES[attribute ?? '']?.nouns].join(' ');
  const { results, notices } = await search({ ...workspace, alsoRead: [] }, query, {
    only: 'memories',
    limit,
  });
  const attributeKey = attribute && attributeKeyOf({ entity: person, predicate: attribute });
  const values = attributeKey ? (await listMemories(workspace, { attributeKey, limit })).items : [];
  const found = [...values, ...results.flatMap(({ hit }) => (hit.type === 'memory' ? hit.memory : []))];
  const usable = found.filter((memory) => holdsNow(memory, nowMs(workspace)));
  return {
    memories: [...new Map(usable.map((memory) => [memory.id, memory])).values()].slice(0, limit),
    notices,
  };
}

/** Derived memories are left out, because they repeat their sources and may mention old values. */
function holdsNow({ current, basis, kind, validFrom }: Memory, now: number): boolean {
  const hasBegun = kind === 'event' || validFrom === null || toMs(validFrom) <= now;
  return current && basis !== 'derived' && hasBegun;
}

/** Joins equal values, and leaves out what is disputed. A field of one value that has two has none. */
function settled(read: { value: string; memory: Memory }[], many: boolean): FieldValue[] {
  const groups = [...groupBy(read, ({ value }) => nameKey(value)).values()];
  if (!many && groups.length > 1) return [];
  return groups.flatMap((group) => {
    const sound = group.filter(({ memory }) => !memory.disputed);
    const memoryIds = [...new Set(sound.map(({ memory }) => memory.id))];
    return sound[0] ? { value: sound[0].value, memoryIds } : [];
  });
}
