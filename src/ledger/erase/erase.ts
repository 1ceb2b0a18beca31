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
import { isCurrent, type MemoryRecord, readRecords, requireRecord, toIndexed } from '../records.js';
import { closeGaps } from '../rivals.js';
import { dropSurfaces, listScopes } from '../surfaces.js';
import { withUnit } from '../unit-of-work.js';
import { forgetBatchErrors } from '../work/batches.js';
import { markDue } from '../work/queue.js';
import { deleteOwnedBy, deletePage, deleteSubjectRows } from './erasable-tables.js';
import { eraseEpisodes } from './erase-episodes.js';
import {
  beginSweep,
  eraseCandidates,
  eraseMemories,
  noteSuccession,
  type QuotedSpan,
  type Sweep,
} from './erase-memories.js';
import { eraseReasons, findEchoes } from './retellings.js';
import { readVersions, type Selector, selectEpisodes } from './select-episodes.js';
import { blankSpans, keepOnlyQuotes } from './trim-episodes.js';

/** An echo may be a tool's whole output. This much is enough to judge it by. */
const ECHO_CHARACTERS = 300;

const NO_MATCH =
  'No message has exactly this metadata. A value matches only as it was stored, with its type and its spaces; recall shows it.';

/**
 * Removes text from every table and index in one transaction, then from the database's files.
 * `reach` is the one scope whose messages the selector picks from, or `*` for all. `finish` ends the transaction.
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
  // Reading the index costs more than a small erasure does, so it is left to those who will see the result.
  const seeksEchoes = (dryRun || selector.echoes) && !everything && !keep;
  const segment = seeksEchoes
    ? await storage.search.segment(binding.database, subject, 'episode')
    : undefined;

  const report = await (dryRun ? rolledBack : transact)(binding, async (binding) => {
    const sweep = beginSweep(asOwner(binding), reach);
    await (wholeSubject ? eraseSubject(sweep) : eraseSelected(sweep, binding, selector));
    const { echoes, notices } = segment ? await findEchoes(sweep, segment) : { echoes: [], notices: [] };
    if (selector.echoes)
      await blankSpans(
        sweep,
        echoes.flatMap(({ spans }) => spans),
      );
    if (selector.where && sweep.episodes.size === 0) notices.push(NO_MATCH);
    const counts = await conclude(sweep);
    if (!dryRun) {
      await eraseReasons(sweep);
      await (wholeSubject ? storage.search.clear(binding.database, subject) : reindex(sweep));
      // Last, because the steps before it note the scope's revision.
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

async function eraseSelected(sweep: Sweep, caller: Binding, selector: Selector): Promise<void> {
  if (selector.memoryId !== undefined)
    return eraseNamedMemory(sweep, await requireRecord(caller, selector.memoryId));
  const episodeIds = await selectEpisodes(caller, selector, sweep.reach);
  await (selector.keep ? keepOnlyQuotes(sweep, episodeIds) : eraseEpisodes(sweep, episodeIds));
  if (selector.everything) await eraseRestOfScope(sweep);
}

/** Brings the remaining memories up to date, and reports. */
async function conclude(sweep: Sweep): Promise<Omit<EraseReport, 'echoes' | 'scrubPending' | 'notices'>> {
  const { binding, memories } = sweep;
  await withUnit(binding, (unit) => closeGaps(unit, sweep.succession));
  const touched = await readRecords(binding, [...sweep.touched]);
  const rivalIds = touched.flatMap(({ links }) => links.map(({ toId }) => toId));
  const affected = await readRecords(binding, [...new Set([...sweep.touched, ...rivalIds])]);
  // Their rows still show how things stood before.
  const restored = affected.filter(
    (record) =>
      isCurrent(record) &&
      (record.row.currentUntil <= nowMs(binding) || record.row.changeId !== record.head.id),
  );
  await refreshIndex(binding, [...sweep.touched]);
  if (memories.size > 0) await bumpRevision(binding, await listScopes(binding));

  return {
    episodes: sweep.episodes.size,
    trimmedEpisodes: sweep.trimmedEpisodes.size,
    memories: memories.size,
    memoryIds: [...memories],
    candidates: sweep.candidates.size,
    restored: restored.map(({ row, head }) => ({ id: row.id, claim: head.statement.claim })),
  };
}

async function reindex({ binding, episodes, trimmedEpisodes, memories, reworded }: Sweep): Promise<void> {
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
  // Their vectors and surfaces are made again.
  if (trimmed.length + memories.size + reworded.size > 0) await markDue(binding);
}

/**
 * Erases a memory and its words, in every version of the messages that stated it. An edit that leaves those words
 * alone makes the same memory again under another id, so that one goes too.
 */
async function eraseNamedMemory(sweep: Sweep, record: MemoryRecord): Promise<void> {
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

async function eraseSubject(sweep: Sweep): Promise<void> {
  const { binding } = sweep;
  for (;;) {
    const episodes = await deletePage(binding, 'episodes', 'id')
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt'])
      .execute();
    await markErased(binding, episodes, sweep.reach);
    for (const { id } of episodes) sweep.episodes.add(id);
    if (episodes.length === 0) break;
  }
  for (const table of ['memories', 'candidates'] as const) {
    for (;;) {
      const erased = await deletePage(binding, table, 'id').returning('id').execute();
      for (const { id } of erased) sweep[table].add(id);
      if (erased.length === 0) break;
    }
  }
  await deleteSubjectRows(binding);
}

/** What a scope still holds once its messages are gone: memories that were moved into it, and their candidates. */
async function eraseRestOfScope(sweep: Sweep): Promise<void> {
  const { binding, reach } = sweep;
  const { database, subject } = binding;
  const idsIn = (table: 'memories' | 'candidates') =>
    database.selectFrom(table).select('id').where('subject', '=', subject).where('scope', '=', reach);
  const moved = await idsIn('memories').execute();
  await eraseMemories(
    sweep,
    moved.map(({ id }) => id),
  );
  const undecided = await idsIn('candidates')
    .where(
      'id',
      'in',
      database.selectFrom('pendingCandidates').select('candidateId').where('subject', '=', subject),
    )
    .execute();
  await eraseCandidates(
    sweep,
    undecided.map(({ id }) => id),
  );
  // The rest are the history of memories that have left the scope. They lose its name, and only the owner sees them.
  await database
    .updateTable('candidates')
    .set({ scope: ALL_SCOPES })
    .where('subject', '=', subject)
    .where('scope', '=', reach)
    .execute();
}
