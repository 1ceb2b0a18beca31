import { idsOf } from '../../memory/collections.js';
import type { EraseReport } from '../../memory/reports/erasure.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { oweScrub, scrub } from '../../storage/scrubs.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { asOwner, type Binding, bumpRevision, nowMs, rolledBack, transact } from '../binding.js';
import { memoriesCiting, readCitations } from '../citations.js';
import { markErased } from '../episodes/conversations.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { appendToFeed, clearFeed } from '../feed.js';
import { claimKeyOf } from '../keys.js';
import { refreshIndex } from '../memory-index.js';
import { dropProfiles } from '../profiles.js';
import { selectFrom, updateTable } from '../queries.js';
import { isCurrent, type MemoryRecord, readRecords, requireRecord, toIndexed } from '../records.js';
import { closeGaps } from '../rivals.js';
import { dropSurfaces, listScopes } from '../surfaces.js';
import { withUnit } from '../unit-of-work.js';
import { forgetBatchErrors } from '../work/batches.js';
import { markDue } from '../work/queue.js';
import { deleteOwnedBy, deletePage, deleteSubjectRows } from './erasable-tables.js';
import { eraseEpisodes } from './erase-episodes.js';
import {
  beginErasure,
  type Erasure,
  eraseCandidates,
  eraseMemories,
  noteSuccession,
  type QuotedSpan,
} from './erase-memories.js';
import { eraseReasons, findEchoes } from './retellings.js';
import { readVersions, type Selector, selectEpisodes } from './select-episodes.js';
import { blankSpans, keepOnlyQuotes } from './trim-episodes.js';

/** The length of an echo's preview in the report. An echo may be a tool's whole output. */
const ECHO_CHARACTERS = 300;

const NO_MATCH =
  'No message has exactly this metadata. A value matches only as it was stored, with its type and its spaces; recall shows it.';

/**
 * Removes text from every table and index in one transaction, and then from the database's files. `reach` is the scope
 * that the selector applies to, or `*` for all. `finish` runs last in the transaction.
 */
export async function erase(
  binding: Binding,
  selector: Selector,
  reach: string,
  finish?: (binding: Binding) => Promise<void>,
): Promise<EraseReport> {
  const { storage, subject } = binding;
  const { dryRun, everything, keep } = selector;
  const wholeSubject = everything === true && reach === ALL_SCOPES;
  // Loading the index costs more than a small erasure, so look for echoes only if they will be listed or erased.
  const seeksEchoes = (dryRun || selector.echoes) && !everything && !keep;
  const segment = seeksEchoes
    ? await storage.search.segment(binding.database, subject, 'episode')
    : undefined;

  const report = await (dryRun ? rolledBack : transact)(binding, async (binding) => {
    const erasure = beginErasure(asOwner(binding), reach);
    await (wholeSubject ? eraseSubject(erasure) : eraseSelected(erasure, binding, selector));
    const { echoes, notices } = segment ? await findEchoes(erasure, segment) : { echoes: [], notices: [] };
    if (selector.echoes)
      await blankSpans(
        erasure,
        echoes.flatMap(({ spans }) => spans),
      );
    if (selector.where && erasure.episodes.size === 0) notices.push(NO_MATCH);
    const counts = await conclude(erasure);
    if (!dryRun) {
      await eraseReasons(erasure);
      await (wholeSubject ? storage.search.clear(binding.database, subject) : reindex(erasure));
      // This must come after `reindex` and `conclude`, which write the scope's revision.
      if (everything) await deleteOwnedBy(binding, 'scope', [reach]);
      if (everything) await clearFeed(binding, reach);
      await appendToFeed(
        binding,
        counts.memoryIds.map((memoryId) => ({ type: 'erased', memoryId })),
      );
      await finish?.(binding);
      await oweScrub(storage, binding.database);
    }
    const shown = echoes.map(({ id, text, spans: [first] }) => ({
      id,
      text: text.slice(first?.spanStart).slice(0, ECHO_CHARACTERS).toWellFormed(),
    }));
    return { ...counts, echoes: shown, scrubPending: false, notices };
  });
  if (dryRun) return report;
  const { pending, notices } = await scrub(storage);
  return { ...report, scrubPending: pending, notices: [...report.notices, ...notices] };
}

async function eraseSelected(erasure: Erasure, caller: Binding, selector: Selector): Promise<void> {
  if (selector.memoryId !== undefined)
    return eraseNamedMemory(erasure, await requireRecord(caller, selector.memoryId));
  const episodeIds = await selectEpisodes(caller, selector, erasure.reach);
  await (selector.keep ? keepOnlyQuotes(erasure, episodeIds) : eraseEpisodes(erasure, episodeIds));
  if (selector.everything) await eraseRestOfScope(erasure);
}

/** Brings the remaining memories up to date, and reports. */
async function conclude(erasure: Erasure): Promise<Omit<EraseReport, 'echoes' | 'scrubPending' | 'notices'>> {
  const { binding, memories } = erasure;
  await withUnit(binding, (unit) => closeGaps(unit, erasure.succession));
  const touched = await readRecords(binding, [...erasure.touched]);
  const rivalIds = touched.flatMap(({ links }) => links.map(({ toId }) => toId));
  const affected = await readRecords(binding, [...new Set([...erasure.touched, ...rivalIds])]);
  // `row` has not been refreshed yet, so it still has the state from before the erasure.
  const restored = affected.filter(
    (record) =>
      isCurrent(record) &&
      (record.row.currentUntil <= nowMs(binding) || record.row.changeId !== record.head.id),
  );
  await refreshIndex(binding, [...erasure.touched]);
  if (memories.size > 0) await bumpRevision(binding, await listScopes(binding));

  return {
    episodes: erasure.episodes.size,
    trimmedEpisodes: erasure.trimmedEpisodes.size,
    memories: memories.size,
    memoryIds: [...memories],
    candidates: erasure.candidates.size,
    restored: restored.map(({ row, head }) => ({ id: row.id, claim: head.statement.claim })),
  };
}

async function reindex({ binding, episodes, trimmedEpisodes, memories, reworded }: Erasure): Promise<void> {
  const { database, subject, storage } = binding;
  await storage.search.remove(database, subject, [...episodes, ...trimmedEpisodes, ...memories]);
  // Erasing an insight removes no message, but a cached context may still hold it.
  if (memories.size > 0 && episodes.size + trimmedEpisodes.size === 0)
    await storage.search.renew(database, subject);
  const trimmed = await loadEpisodeRows(binding, [...trimmedEpisodes]);
  await storage.search.addEpisodes(
    database,
    subject,
    trimmed.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
  await storage.search.putMemories(
    database,
    subject,
    (await readRecords(binding, [...reworded])).map(toIndexed),
  );
  if (episodes.size + trimmed.length > 0) await forgetBatchErrors(binding);
  if (memories.size + reworded.size > 0) await dropSurfaces(binding);
  await dropProfiles(binding);
  // A worker has to rebuild the vectors and surfaces.
  if (trimmed.length + memories.size + reworded.size > 0) await markDue(binding);
}

/**
 * Erases a memory and its words, in every version of the messages that stated it. If an edit of a message kept those
 * words, the same memory exists again under another id, and is erased too.
 */
async function eraseNamedMemory(erasure: Erasure, record: MemoryRecord): Promise<void> {
  const { binding } = erasure;
  // `record.citations` omits withdrawn messages, so read them all. An insight's quotes belong to its sources.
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
  const remade = (await readRecords(binding, await memoriesCiting(binding, idsOf(successors)))).filter(
    ({ changes }) => changes.some(({ statement }) => claimKeys.has(claimKeyOf(statement.claim))),
  );
  const ids = [record, ...remade].map(({ row }) => row.id);
  const repeated = successors.flatMap((episode) => cited.flatMap(({ quote }) => occurrences(episode, quote)));

  await noteSuccession(erasure, ids);
  await blankSpans(erasure, [...(await eraseMemories(erasure, ids)), ...repeated]);
  // Earlier versions of the messages are erased whole, since they may state the memory in other words.
  await eraseEpisodes(erasure, replacedIds);
}

function occurrences({ id, text }: EpisodeRow, quote: string): QuotedSpan[] {
  const spans: QuotedSpan[] = [];
  for (let at = text.indexOf(quote); at >= 0 && quote !== ''; at = text.indexOf(quote, at + quote.length))
    spans.push({ episodeId: id, spanStart: at, spanEnd: at + quote.length });
  return spans;
}

async function eraseSubject(erasure: Erasure): Promise<void> {
  const { binding } = erasure;
  for (;;) {
    const episodes = await deletePage(binding, 'episodes', 'id')
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt'])
      .execute();
    await markErased(binding, episodes, erasure.reach);
    for (const { id } of episodes) erasure.episodes.add(id);
    if (episodes.length === 0) break;
  }
  for (const table of ['memories', 'candidates'] as const) {
    for (;;) {
      const erased = await deletePage(binding, table, 'id').returning('id').execute();
      for (const { id } of erased) erasure[table].add(id);
      if (erased.length === 0) break;
    }
  }
  await deleteSubjectRows(binding);
}

/**
 * Erases what a scope still has after its messages are gone: memories that were moved into it, and undecided
 * candidates.
 */
async function eraseRestOfScope(erasure: Erasure): Promise<void> {
  const { binding, reach } = erasure;
  const idsIn = (table: 'memories' | 'candidates') =>
    selectFrom(binding, table).select('id').where('scope', '=', reach);
  const moved = await idsIn('memories').execute();
  await eraseMemories(erasure, idsOf(moved));
  const undecided = await idsIn('candidates')
    .where('id', 'in', selectFrom(binding, 'pendingCandidates').select('candidateId'))
    .execute();
  await eraseCandidates(erasure, idsOf(undecided));
  // The remaining candidates are the history of memories that were moved out. Remove the scope's name from them.
  await updateTable(binding, 'candidates').set({ scope: ALL_SCOPES }).where('scope', '=', reach).execute();
}
