import type { LinkType } from '../memory/vocabulary.js';
import { chunks, inChunks } from '../storage/in-chunks.js';
import type { LinkRow } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { deleteFrom, insertMissing } from './queries.js';

const MUTUAL: readonly LinkType[] = ['supersedes', 'contradicts', 'distinct'];

const ENDS = [
  ['fromId', 'toId'],
  ['toId', 'fromId'],
] as const;

export function linkRows(binding: Binding, fromId: string, type: LinkType, toIds: string[]): LinkRow[] {
  const link = { subject: binding.subject, type, recordedAt: nowMs(binding) };
  return toIds.flatMap((toId) => [
    { ...link, fromId, toId },
    ...(MUTUAL.includes(type) ? [{ ...link, fromId: toId, toId: fromId }] : []),
  ]);
}

export async function addLinks(
  binding: Binding,
  fromId: string,
  type: LinkType,
  toIds: string[],
): Promise<void> {
  await insertMissing(binding, 'links', linkRows(binding, fromId, type, toIds));
}

/**
 * Removes links of these types, in both directions, between `ids` and `others`. Without `others`, it removes them all.
 */
export async function removeLinks(
  binding: Binding,
  ids: string[],
  types: readonly LinkType[],
  others?: string[],
): Promise<void> {
  for (const [own, other] of ENDS) {
    for (const chunk of chunks(ids)) {
      const links = deleteFrom(binding, 'links').where(own, 'in', chunk).where('type', 'in', types);
      await (others ? inChunks(others, (ends) => links.where(other, 'in', ends)) : links.execute());
    }
  }
}

/** Replaces an event's ordering links. Each link is stored in both directions. */
export async function orderEvent(
  binding: Binding,
  id: string,
  { earlier, later }: { earlier: string[]; later: string[] },
): Promise<void> {
  await removeLinks(binding, [id], ['happens_before', 'happens_after']);
  const pairs = [
    ...earlier.map((other) => [other, id] as const),
    ...later.map((other) => [id, other] as const),
  ];
  for (const [first, second] of pairs) {
    await addLinks(binding, first, 'happens_before', [second]);
    await addLinks(binding, second, 'happens_after', [first]);
  }
}
