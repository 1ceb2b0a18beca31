import type { EraseReport } from '../../memory/reports/erasure.js';
import { refreshIndex } from '../apply/refresh-index.js';
import { closeGaps } from '../apply/succession.js';
import { asOwner, type Binding, nowMs, rehearse, transact } from '../binding.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { isCurrent, readRecords, requireRecord } from '../records/read-records.js';
import { bumpRevision } from '../revision.js';
import { unrankMemories } from '../surfaces/prominent-memories.js';
import { listScopes } from '../surfaces/read-surface.js';
import { dropSurfaces } from '../surfaces/write-surface.js';
import { markDue } from '../work/queue.js';
import { eraseEpisodes } from './erase-episodes.js';
import { eraseMemories } from './erase-memories.js';
import { eraseSubject } from './erase-subject.js';
import { reachesAllScopes, type Selector, selectEpisodes } from './select-episodes.js';
import { beginSweep, noteSuccession, type Sweep } from './sweep.js';
import { blankSpans, keepOnlyQuotes } from './trim-episodes.js';

/** Removes text from every table and index in one transaction, then from the database's files. */
export async function erase(binding: Binding, selector: Selector): Promise<EraseReport> {
  const { dryRun, everything } = selector;
  const wholeSubject = everything === true && reachesAllScopes(binding);
  const report = await (dryRun ? rehearse : transact)(binding, async (binding) => {
    const { storage, database, subject } = binding;
    const sweep = beginSweep(asOwner(binding));
    await (wholeSubject ? eraseSubject(sweep) : eraseSelected(sweep, binding, selector));
    const report = await conclude(sweep);
    if (!dryRun) await (wholeSubject ? storage.search.clear(database, subject) : reindex(sweep));
    return report;
  });
  if (dryRun) return report;
  // Also when nothing matched, so that repeating an interrupted erasure finishes it.
  return { ...report, notices: await binding.storage.dialect.scrub(binding.database) };
}

async function eraseSelected(sweep: Sweep, caller: Binding, selector: Selector): Promise<void> {
  const { database, subject } = sweep.binding;
  if (selector.memoryId !== undefined) {
    await requireRecord(caller, selector.memoryId);
    await noteSuccession(sweep, [selector.memoryId]);
    await blankSpans(sweep, await eraseMemories(sweep, [selector.memoryId]));
    return;
  }
  const episodeIds = await selectEpisodes(caller, selector);
  await (selector.keep ? keepOnlyQuotes(sweep, episodeIds) : eraseEpisodes(sweep, episodeIds));
  if (selector.everything) {
    const moved = await database
      .selectFrom('memories')
      .select('id')
      .where('subject', '=', subject)
      .where('scope', '=', caller.scope)
      .execute();
    await eraseMemories(
      sweep,
      moved.map(({ id }) => id),
    );
  }
}

/** Brings the remaining memories up to date, and reports. */
async function conclude(sweep: Sweep): Promise<EraseReport> {
  const { binding, memories } = sweep;
  await closeGaps(binding, sweep.succession);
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
    notices: [],
  };
}

async function reindex({ binding, episodes, trimmedEpisodes, memories, reworded }: Sweep): Promise<void> {
  const { database, subject, storage } = binding;
  await storage.search.remove(database, subject, [...episodes, ...trimmedEpisodes, ...memories]);
  const trimmed = await loadEpisodeRows(binding, [...trimmedEpisodes]);
  await storage.search.addEpisodes(
    database,
    subject,
    trimmed.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
  for (const { row, head } of await readRecords(binding, [...reworded])) {
    await storage.search.putMemory(database, subject, {
      id: row.id,
      scope: row.scope,
      claim: head.statement.claim,
    });
  }
  await unrankMemories(binding, [...memories]);
  if (memories.size + reworded.size > 0) await dropSurfaces(binding);
  // Their vectors and surfaces are made again.
  if (trimmed.length + memories.size + reworded.size > 0) await markDue(binding);
}
