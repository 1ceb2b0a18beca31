import { statSync } from 'node:fs';
import { recordSession } from '../../sessions/record-session.js';
import { internalsOf, type Store } from '../../store/open-store.js';
import type { Bookmark, Bookmarks } from './bookmarks.js';
import { hookClient } from './hook-clients.js';

/**
 * Stores the part of a transcript after its bookmark, and advances the bookmark. Returns how many episodes were new.
 * Each damaged line is reported once.
 */
export async function capture(
  store: Store,
  bookmarks: Bookmarks,
  bookmark: Bookmark,
  report: (problem: string) => void,
): Promise<number> {
  const { transcript, session = transcript, subject, scope, speaker, since, lastDamaged = -1 } = bookmark;
  const { size } = statSync(transcript);
  const page = await hookClient(bookmark.client).readTranscript(transcript, bookmark.cursor);
  const isWanted = !page.isHeadless || bookmark.capture === 'all';
  const events = page.events.filter(
    ({ at }) => isWanted && (since === undefined || Date.parse(at ?? '') >= since),
  );
  const workspace = internalsOf(store).workspace(subject, { scope, speaker, sharePersonal: true });
  const added = await recordSession(workspace, { ...page, events }, { ...bookmark, conversation: session });

  const damaged = page.damaged.filter((offset) => offset > lastDamaged).sort((a, b) => a - b);
  if (damaged.length > 0) {
    const count = damaged.length === 1 ? '1 damaged line' : `${damaged.length} damaged lines`;
    report(`Skipped ${count} of ${transcript}, starting at byte ${damaged[0]}.`);
  }
  bookmarks.advance(bookmark, {
    cursor: page.cursor,
    size,
    lastDamaged: damaged.at(-1) ?? lastDamaged,
    // If a person resumes a headless run, its last prompt is read again, and must still be left out.
    ...(!isWanted && { since: Date.now() }),
  });
  return added;
}
