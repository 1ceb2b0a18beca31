import type { HeldVersion } from '../../ledger/episodes/match-messages.js';
import type { Metadata } from '../../memory/records/episode.js';
import { parseInstant } from '../../memory/time.js';
import type { Identified } from './identify.js';

/** The metadata key for when an imported version of a record was written. */
export const EDITED = 'edited';

/** Whether other text under a known id is an earlier state of the record, rather than an edit of it. */
export function isOlderCopy({ at, metadata }: Identified, held: HeldVersion): boolean {
  const [edited, heldEdited] = [editedAt(metadata), editedAt(held.metadata)];
  // A note may be dated in the future, so a time of editing is never weighed against the held time of saying.
  if (edited !== undefined && heldEdited === undefined) return false;
  const [ours, theirs] = [edited ?? parseInstant(at?.iso ?? '')?.ms, heldEdited ?? held.saidAt];
  return ours === undefined || theirs === null || ours === theirs ? held.hadThisText : ours < theirs;
}

function editedAt(metadata: Metadata = {}): number | undefined {
  return parseInstant(String(metadata[EDITED]))?.ms;
}
