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
