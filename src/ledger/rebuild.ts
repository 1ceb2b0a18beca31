import { setImmediate as nextTurn } from 'node:timers/promises';
import { throwIfAborted } from '../memory/errors.js';
import { asOwner, type Binding, transact } from './binding.js';
import { saveTargets, storedTargetsOf } from './candidates.js';
import { indexEpisodes } from './episodes/add-episodes.js';
import { refreshIndex } from './memory-index.js';
import { pages, rowsOf } from './paging.js';
import { dropProfiles } from './profiles.js';
import { deleteFrom, selectFrom, updateTable } from './queries.js';
import { readRecords, toIndexed } from './records.js';
import { dropSurfaces } from './surfaces.js';
import { addToTotals, recountAll } from './totals.js';
import { markDue } from './work/queue.js';

/** Rebuilds all derived data in one transaction, so readers see the old indexes until the new ones are complete. */
export function rebuildSubject(scoped: Binding, signal?: AbortSignal): Promise<void> {
  const pause = async (): Promise<void> => {
    await nextTurn();
    throwIfAborted(signal);
  };
  return transact(asOwner(scoped), async (binding) => {
    const { database, subject, storage } = binding;
    await storage.search.clear(database, subject);
    for (const table of ['episodeMetadata', 'candidateTargets', 'prominence', 'totals'] as const) {
      await deleteFrom(binding, table).execute();
    }
    await addToTotals(binding, await recountAll(binding));
    for await (const page of pages(binding, 'episodes', 'id')) {
      await indexEpisodes(binding, page);
      await pause();
    }
    for await (const page of pages(binding, 'memories', 'id')) {
      const ids = page.map(({ id }) => id);
      await refreshIndex(binding, ids);
      await storage.search.putMemories(database, subject, (await readRecords(binding, ids)).map(toIndexed));
      await pause();
    }
    for await (const page of pages(binding, 'candidates', 'id')) {
      const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
      for (const row of page) await saveTargets(binding, row.id, storedTargetsOf(row, resolutions(row)[0]));
      await pause();
    }
    await repairQueue(binding);
    await dropSurfaces(binding);
    await dropProfiles(binding);
    await markDue(binding);
  });
}

async function repairQueue(binding: Binding): Promise<void> {
  const idsIn = (table: 'episodes' | 'batches') => selectFrom(binding, table).select('id');
  await deleteFrom(binding, 'pendingEpisodes')
    .where(({ not, exists, ref }) =>
      not(exists(idsIn('episodes').where('id', '=', ref('pendingEpisodes.episodeId')))),
    )
    .execute();
  await updateTable(binding, 'pendingEpisodes')
    .set({ batchId: '' })
    .where('batchId', '!=', '')
    .where('batchId', 'not in', idsIn('batches'))
    .execute();
}
