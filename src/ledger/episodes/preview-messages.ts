import { groupBy } from '../../memory/collections.js';
import type { Metadata } from '../../memory/records/episode.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { inChunks } from '../../storage/in-chunks.js';
import { type Binding, readMarkerKey } from '../binding.js';
import { lookUpIds, readConversation } from './conversations.js';

/** The version that a message would replace. */
export interface HeldVersion {
  saidAt: number | null;
  metadata: Metadata;
  /** Whether an earlier version, since edited away, had the message's text. */
  hadThisText: boolean;
}

export type Preview = 'new' | 'known' | 'erased' | HeldVersion;

/** What adding each message would do. It writes nothing. */
export async function previewMessages(
  binding: Binding,
  name: string,
  messages: { id: string; text: string }[],
): Promise<Preview[]> {
  const markerKey = await readMarkerKey(binding);
  if (!markerKey) return messages.map(() => 'new');
  const conversation = await readConversation(binding, markerKey, name);
  const held = await lookUpIds(
    binding,
    conversation,
    new Map(messages.map(({ id, text }) => [id, cleanText(text)])),
  );
  const changed = messages.filter(({ id, text }) => {
    const episode = held.get(id);
    return typeof episode === 'object' && episode.text !== text && episode.text !== cleanText(text);
  });
  const withdrawn = await inChunks(
    changed.map(({ id }) => id),
    (ids) =>
      binding.database
        .selectFrom('episodes')
        .select(['externalId', 'text'])
        .where('subject', '=', binding.subject)
        .where('conversation', '=', name)
        .where('externalId', 'in', ids)
        .where('withdrawnAt', 'is not', null),
  );
  const earlier = groupBy(withdrawn, ({ externalId }) => externalId);
  const edits = new Set(changed);
  return messages.map((message): Preview => {
    const episode = held.get(message.id);
    if (episode === undefined) return 'new';
    if (episode === 'erased') return 'erased';
    if (!edits.has(message)) return 'known';
    const hadThisText = earlier.get(message.id)?.some(({ text }) => text === message.text) ?? false;
    return { saidAt: episode.saidAt, metadata: JSON.parse(episode.metadata), hadThisText };
  });
}
