import type { Store, SubjectMemory } from '../../src/index.js';
import type { Chat } from '../data/chat.js';

/**
 * Feeds a chat to a subject of its name, and consolidates it. In a store that holds the chat already this is a
 * replay, which costs nothing, so a benchmark's `--database` can keep a store between runs.
 */
export async function loadChat(
  store: Store,
  chat: Pick<Chat, 'id' | 'conversations'>,
): Promise<SubjectMemory> {
  const memory = store.subject(chat.id);
  for (const { id, messages } of chat.conversations) await memory.add(messages, { conversation: id });
  await memory.consolidate();
  return memory;
}
