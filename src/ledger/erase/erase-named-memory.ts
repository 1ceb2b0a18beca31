import type { EpisodeRow } from '../../storage/tables.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { claimKeyOf } from '../keys.js';
import { memoriesCiting, readCitations } from '../records/citation.js';
import { type MemoryRecord, readRecords } from '../records/read-records.js';
import { eraseEpisodes } from './erase-episodes.js';
import { eraseMemories, type QuotedSpan } from './erase-memories.js';
import { readVersions } from './select-episodes.js';
import { noteSuccession, type Sweep } from './sweep.js';
import { blankSpans } from './trim-episodes.js';

/**
 * Erases a memory and its words, in every version of the messages that stated it. An edit that leaves those words
 * alone makes the same memory again under another id, so that one goes too.
 */
export async function eraseNamedMemory(sweep: Sweep, record: MemoryRecord): Promise<void> {
  const { binding } = sweep;
  // A record lists only the citations that stand, and an insight only borrows its quotes.
  const stated = record.changes[0]?.basis === 'derived' ? [] : await readCitations(binding, [record.row.id]);
  const cited = stated.filter(({ role }) => role !== 'context');
  const sources = await loadEpisodeRows(
    binding,
    cited.map(({ episodeId }) => episodeId),
  );
  const versions = await readVersions(binding, sources);
  const replacedIds = versions.flatMap(({ id, withdrawnAt }) => (withdrawnAt === null ? [] : id));
  const successors = await loadEpisodeRows(
    binding,
    versions.flatMap(({ id, withdrawnAt }) =>
      withdrawnAt === null && !sources.some((source) => source.id === id) ? id : [],
    ),
  );

  const claimKeys = new Set(record.changes.map(({ statement }) => claimKeyOf(statement.claim)));
  const remade = (
    await readRecords(
      binding,
      await memoriesCiting(
        binding,
        successors.map(({ id }) => id),
      ),
    )
  ).filter(({ changes }) => changes.some(({ statement }) => claimKeys.has(claimKeyOf(statement.claim))));
  const ids = [record, ...remade].map(({ row }) => row.id);
  const repeated = successors.flatMap((episode) => cited.flatMap(({ quote }) => occurrences(episode, quote)));

  await noteSuccession(sweep, ids);
  await blankSpans(sweep, [...(await eraseMemories(sweep, ids)), ...repeated]);
  // A version that was edited away may say the same in other words, such as with the typo that the edit mended.
  await eraseEpisodes(sweep, replacedIds);
}

function occurrences({ id, text }: EpisodeRow, quote: string): QuotedSpan[] {
  const spans: QuotedSpan[] = [];
  for (let at = text.indexOf(quote); at >= 0 && quote !== ''; at = text.indexOf(quote, at + quote.length))
    spans.push({ episodeId: id, spanStart: at, spanEnd: at + quote.length });
  return spans;
}
