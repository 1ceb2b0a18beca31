import { fitName } from '../../formats/import/identify.js';
import { readClaudeCodeTranscript, type TranscriptMessage } from '../../formats/transcript.js';
import { hasCode } from '../../memory/errors.js';
import { groupBy } from '../../memory/group-by.js';
import type { Store } from '../../store/open-store.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import type { Bookmark, Bookmarks } from './bookmarks.js';

const MESSAGES_AT_ONCE = 200;

/** Stores what a transcript has gained since its bookmark, and then moves the bookmark. Gives how many were new. */
export async function capture(store: Store, bookmarks: Bookmarks, bookmark: Bookmark): Promise<number> {
  const { transcript, session, subject, scope, speaker } = bookmark;
  const memory = store.subject(subject, { scope, speaker, sharePersonal: true });
  const { messages, cursor } = await readClaudeCodeTranscript(transcript, bookmark.cursor);
  let added = 0;
  for (const [name, said] of groupBy(messages, ({ conversation }) => conversation ?? session ?? transcript)) {
    for (let start = 0; start < said.length; start += MESSAGES_AT_ONCE)
      added += await addAcceptable(memory, fitName(name), said.slice(start, start + MESSAGES_AT_ONCE));
  }
  if (cursor !== bookmark.cursor) bookmarks.save({ ...bookmark, cursor });
  return added;
}

/** A message that the store refuses is passed over, or it would hold up the rest of its session for ever. */
async function addAcceptable(
  memory: SubjectMemory,
  conversation: string,
  messages: TranscriptMessage[],
): Promise<number> {
  try {
    return (await memory.add(messages, { conversation })).added;
  } catch (error) {
    if (!hasCode(error, 'invalid_input', 'limit_exceeded')) throw error;
    if (messages.length === 1) return 0;
    let added = 0;
    for (const message of messages) added += await addAcceptable(memory, conversation, [message]);
    return added;
  }
}
