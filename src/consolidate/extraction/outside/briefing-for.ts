import { isCurrent, readRecords } from '../../../ledger/records/read-records.js';
import type { Batch } from '../../../roles.js';
import { inChunks } from '../../../storage/in-chunks.js';
import type { Workspace } from '../../../workspace.js';
import { type Briefing, speakersOf, wholePassage } from '../contract/briefing.js';
import { gatherBriefing } from '../contract/gather-briefing.js';
import type { Reply } from '../contract/reply.js';

/** An outside writer may have looked anything up, so its reply may name any current memory in view, and any entity. */
export async function briefingFor(workspace: Workspace, batch: Batch, reply: Reply): Promise<Briefing> {
  const named = new Set([
    ...idsIn(reply, 'target_id'),
    ...idsIn(reply, 'replaces'),
    ...(reply.confirmations ?? []).filter(isId),
  ]);
  const memories = (await readRecords(workspace, [...named]))
    .filter((record) => isCurrent(record) && record.head.basis !== 'derived')
    .map(({ row, head }) => ({ id: row.id, statement: head.statement }));
  const window = { passages: batch.episodes.map(wholePassage), context: batch.context.map(wholePassage) };
  const briefing = await gatherBriefing(workspace, window, { memories, ids: 'stored' });

  const entities = await inChunks(
    [...idsIn(reply, 'entity_id'), ...idsIn(reply, 'object_entity_id')],
    (ids) =>
      workspace.database
        .selectFrom('entities')
        .select(['id', 'name', 'type'])
        .where('subject', '=', workspace.subject)
        .where('id', 'in', ids),
  );
  // A speaker who had no entity when the prompt was written was shown under their name.
  const speakers = speakersOf(window.passages).map((name) => ({ id: name, name, type: 'person' as const }));
  for (const entity of [...entities, ...speakers]) {
    if (!briefing.entities.has(entity.id)) briefing.entities.set(entity.id, entity);
  }
  return briefing;
}

/** The ids under one key of a reply's items, which have not been checked yet. */
export function idsIn({ new_facts, updated_facts, new_rules, relations }: Reply, key: string): string[] {
  const items = [new_facts, updated_facts, new_rules, relations].flatMap((list) => list ?? []);
  return [...new Set(items.flatMap((item) => (item as Record<string, unknown> | null)?.[key]).filter(isId))];
}

function isId(value: unknown): value is string {
  return typeof value === 'string' && /^[\w-]{1,64}$/.test(value);
}
