import type { z } from 'zod';
import {
  type Coverage,
  coveredBy,
  coversAllOf,
  deleteKeys,
  FULL_GRANT,
  keysNaming,
} from '../ledger/access.js';
import { readMarkerKey } from '../ledger/binding.js';
import { deleteKeptRows } from '../ledger/erase/erasable-tables.js';
import { erase as eraseRecords } from '../ledger/erase/erase.js';
import { selectEpisodes } from '../ledger/erase/select-episodes.js';
import { SedimentError, throwIfAborted } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import {
  type DeleteSubjectOptions,
  type DeletionReport,
  deleteSubjectOptionsSchema,
  type EraseReport,
  type eraseSelectorSchema,
} from '../memory/reports/erasure.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { ALL_SCOPES } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';
import { blankBookmarks } from './hook-files.js';
import type { StoreInternals } from './open-store.js';
import { longRunningShape } from './schemas.js';

/** Erases what a selector picks from one subject, and then from the hooks' bookmarks. */
export async function erase(
  workspace: Workspace,
  selector: z.output<typeof eraseSelectorSchema>,
): Promise<EraseReport> {
  const { keep, dryRun, everything, conversation, externalId, speaker } = selector;
  // Consolidate first, since memories can't be extracted once the text is gone.
  if (keep && !dryRun) {
    const { consolidate } = await import('../consolidate/consolidate.js');
    const { pending, paused, failedBatches } = await consolidate(workspace, {});
    if (pending > 0 && (paused || failedBatches.length > 0)) {
      throw new SedimentError(
        'model_unavailable',
        `${pending} messages could not be read for memories yet, so nothing was erased.`,
      );
    }
  }
  const reach = workspace.namesScope ? workspace.scope : ALL_SCOPES;
  const report = await eraseRecords(workspace, selector, reach);
  const { hookFolder } = workspace.settings;
  if (!hookFolder || dryRun || externalId !== undefined || !(everything || conversation || speaker))
    return report;
  blankBookmarks(
    hookFolder,
    ({ subject, scope, ...bookmark }) =>
      subject === workspace.subject &&
      [ALL_SCOPES, scope].includes(reach) &&
      (conversation === undefined || conversation === bookmark.session) &&
      (speaker === undefined || speaker === bookmark.speaker),
  );
  return report;
}

/**
 * Erases a subject's messages from other subjects, one at a time, and then deletes the subject and its keys in one
 * transaction. In that order, an interrupted run can be repeated with the same key. `grant` is the caller's.
 */
export async function deleteSubject(
  host: Pick<StoreInternals, 'workspace'>,
  id: string,
  options: DeleteSubjectOptions & LongRunning,
  grant: Coverage = FULL_GRANT,
): Promise<DeletionReport> {
  const schema = deleteSubjectOptionsSchema.extend(longRunningShape);
  const { alsoErase, dryRun, signal, onProgress } = parseInput(schema, options, 'options');
  const own = host.workspace(id, { scope: ALL_SCOPES });
  const { subjects = [], prefix, ...theirWords } = alsoErase ?? {};
  const searched = { subjects, prefixes: prefix === undefined ? [] : [prefix] };
  if (!coversAllOf(grant, searched))
    throw new SedimentError(
      'forbidden',
      "The key doesn't cover every subject of alsoErase. Nothing was deleted.",
    );
  const keys = await keysNaming(own);
  // Otherwise any member of a team could delete it, which would delete the keys that other members use for their own
  // subjects.
  if (!keys.every((key) => key.revokedAt !== null || coversAllOf(grant, key))) {
    throw new SedimentError(
      'forbidden',
      'Another key names this subject and covers more than yours, so yours may not delete it. Nothing was deleted.',
    );
  }

  const others = alsoErase ? (await subjectsIn(own, searched)).filter((subject) => subject !== id) : [];
  const reports = new Map<string, EraseReport>();
  for (const [done, subject] of others.entries()) {
    throwIfAborted(signal);
    onProgress?.({ step: 'erase', done, total: others.length });
    const other = host.workspace(subject, { scope: ALL_SCOPES });
    if ((await selectEpisodes(other, theirWords, ALL_SCOPES)).length > 0)
      reports.set(subject, await erase(other, { ...theirWords, dryRun }));
  }

  throwIfAborted(signal);
  const existed = (await readMarkerKey(own)) !== undefined;
  const keyIds = keys.map((key) => key.id);
  const last = await eraseRecords(own, { everything: true, dryRun }, ALL_SCOPES, async (binding) => {
    await deleteKeptRows(binding);
    await deleteKeys(binding, keyIds);
  });
  const { hookFolder } = own.settings;
  if (hookFolder && !dryRun) blankBookmarks(hookFolder, ({ subject }) => subject === id);

  const notices = [...last.notices];
  if (alsoErase && reports.size === 0) notices.push('alsoErase matched no message in another subject.');
  return {
    existed,
    episodes: last.episodes,
    memories: last.memories,
    keyIds,
    elsewhere: [...reports].map(([subject, { episodes, memories }]) => ({ subject, episodes, memories })),
    // The last scrub also completes any that the earlier erasures left pending.
    scrubPending: last.scrubPending,
    notices,
  };
}

async function subjectsIn({ database }: Workspace, coverage: Coverage): Promise<string[]> {
  const rows = await database
    .selectFrom('subjects')
    .select('subject')
    .where(coveredBy(coverage))
    .orderBy('subject')
    .execute();
  return rows.map(({ subject }) => subject);
}
