import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import type { RecordOf } from './records.js';

export type Restored = 'restored' | 'known' | 'erased' | 'unsupported';

/** What the steps of one restore share. */
export interface Restoration {
  /** The owner's, inside the transaction. */
  readonly binding: Binding;
  /** The subject held something before, so each record is checked against what it has and has erased. */
  readonly merging: boolean;
  readonly markerKey: string;
  /** When merging: episodes that this restore added and has not queued for extraction. */
  readonly newEpisodes: Set<string>;
  readonly newMemories: Set<string>;
  /** When merging: the export's entities, and the ids of those that a restored memory mentions. */
  readonly entities: RecordOf<'entity'>[];
  readonly newlyMentioned: Set<string>;
  /** Keys of the aliases that refused memories gave, which may have been erased here. */
  readonly refusedAliases: Set<string>;
}

/** Those of the ids that a table holds. */
export async function existingIds(
  { database, subject }: Binding,
  table: 'episodes' | 'memories' | 'candidates' | 'entities' | 'changes',
  ids: string[],
): Promise<Set<string>> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    database.selectFrom(table).select('id').where('subject', '=', subject).where('id', 'in', chunk),
  );
  return new Set(rows.map(({ id }) => id));
}

export async function allExist(
  binding: Binding,
  table: 'episodes' | 'memories',
  ids: string[],
): Promise<boolean> {
  return (await existingIds(binding, table, ids)).size === new Set(ids).size;
}

/**
 * Whether the store has the episodes that a record cites. When merging it must have the very words, too:
 * erasing a memory blanks them, which is how an older export is kept from bringing it back.
 */
export async function isSupported(
  { binding, merging }: Restoration,
  spans: { episodeId: string; spanStart: number; spanEnd: number; quote: string }[],
): Promise<boolean> {
  const ids = spans.map(({ episodeId }) => episodeId);
  if (!merging) return allExist(binding, 'episodes', ids);
  const texts = new Map((await loadEpisodeRows(binding, ids)).map(({ id, text }) => [id, text]));
  return (
    spans.length > 0 &&
    spans.every((span) => texts.get(span.episodeId)?.slice(span.spanStart, span.spanEnd) === span.quote)
  );
}
