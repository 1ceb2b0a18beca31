import { fitName } from '../../formats/fit-name.js';
import { readClaudeCodeTranscript } from '../../formats/transcript.js';
import { groupBy } from '../../memory/group-by.js';
import { limits } from '../../memory/limits.js';
import type { Store } from '../../store/open-store.js';
import type { Bookmark, Bookmarks } from './bookmarks.js';

/** As many as the store takes in one call, however long they are. */
const MESSAGES_AT_ONCE = Math.floor(limits.textPerAdd / limits.message);

/** Stores what a transcript has gained since its bookmark, and then moves the bookmark. Gives how many were new. */
export async function capture(store: Store, bookmarks: Bookmarks, bookmark: Bookmark): Promise<number> {
  const { transcript, session, subject, scope, speaker } = bookmark;
  const memory = store.subject(subject, { scope, speaker, sharePersonal: true });
  const { messages, cursor } = await readClaudeCodeTranscript(transcript, bookmark.cursor);
  let added = 0;
  for (const [name, said] of groupBy(messages, ({ conversation }) => conversation ?? session ?? transcript)) {
    for (let start = 0; start < said.length; start += MESSAGES_AT_ONCE) {
      const some = said.slice(start, start + MESSAGES_AT_ONCE);
      added += (await memory.add(some, { conversation: fitName(name) })).added;
    }
  }
  if (cursor !== bookmark.cursor) bookmarks.save({ ...bookmark, cursor });
  return added;
}
