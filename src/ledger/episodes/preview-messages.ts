import { cleanText } from '../../memory/text/clean-text.js';
import { type Binding, readMarkerKey } from '../binding.js';
import { lookUpIds, readConversation } from './conversations.js';

export type Preview = 'new' | 'edit' | 'known' | 'erased';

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
    messages.map(({ id }) => id),
  );
  return messages.map(({ id, text }) => {
    const episode = held.get(id);
    if (episode === undefined) return 'new';
    if (episode === 'erased') return 'erased';
    return episode.text === text || episode.text === cleanText(text) ? 'known' : 'edit';
  });
}
