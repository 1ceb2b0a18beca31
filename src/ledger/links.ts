import type { LinkType } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import { type Binding, nowMs } from './binding.js';

const MUTUAL: readonly LinkType[] = ['supersedes', 'contradicts', 'distinct'];

export async function addLinks(
  binding: Binding,
  fromId: string,
  type: LinkType,
  toIds: string[],
): Promise<void> {
  const link = { subject: binding.subject, type, recordedAt: nowMs(binding) };
  const rows = toIds.flatMap((toId) => [
    { ...link, fromId, toId },
    ...(MUTUAL.includes(type) ? [{ ...link, fromId: toId, toId: fromId }] : []),
  ]);
  await inChunks(rows, (chunk) =>
    binding.database
      .insertInto('links')
      .values(chunk)
      .onConflict((conflict) => conflict.doNothing()),
  );
}

/** Replaces what is known of an event's place among others. Each order is stored from both sides. */
export async function orderEvent(
  binding: Binding,
  id: string,
  { earlier, later }: { earlier: string[]; later: string[] },
): Promise<void> {
  for (const end of ['fromId', 'toId'] as const) {
    await binding.database
      .deleteFrom('links')
      .where('subject', '=', binding.subject)
      .where(end, '=', id)
      .where('type', 'in', ['happens_before', 'happens_after'])
      .execute();
  }
  const pairs = [
    ...earlier.map((other) => [other, id] as const),
    ...later.map((other) => [id, other] as const),
  ];
  for (const [first, second] of pairs) {
    await addLinks(binding, first, 'happens_before', [second]);
    await addLinks(binding, second, 'happens_after', [first]);
  }
}
