import { cleanText } from '../../memory/clean-text.js';
import type { Role } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { findErased } from './markers.js';

export type Preview = 'new' | 'edit' | 'known' | 'erased';

/** What adding each message would do. It writes nothing. */
export async function previewMessages(
  binding: Binding,
  conversation: string,
  messages: { id: string; role: Role; text: string }[],
): Promise<Preview[]> {
  const { database, subject } = binding;
  const owner = await database
    .selectFrom('subjects')
    .select('markerKey')
    .where('subject', '=', subject)
    .executeTakeFirst();
  if (!owner) return messages.map(() => 'new');

  const identities = messages.map(({ id, role, text }) => ({
    conversation,
    externalId: id,
    position: 0,
    role,
    text,
  }));
  const erased = await findErased(binding, owner.markerKey, identities);
  const rows = await inChunks(
    messages.map(({ id }) => id),
    (ids) =>
      database
        .selectFrom('episodes')
        .select(['externalId', 'text'])
        .where('subject', '=', subject)
        .where('conversation', '=', conversation)
        .where('externalId', 'in', ids)
        .where('withdrawnAt', 'is', null),
  );
  const stored = new Map(rows.map(({ externalId, text }) => [externalId, text]));
  return identities.map((identity) => {
    if (erased.has(identity)) return 'erased';
    const text = stored.get(identity.externalId);
    if (text === undefined) return 'new';
    return text === identity.text || text === cleanText(identity.text) ? 'known' : 'edit';
  });
}
