import { asOwner } from '../../ledger/binding.js';
import { memoriesMentioning } from '../../ledger/entity-names.js';
import { orderEvent } from '../../ledger/links.js';
import { loadMemories } from '../../ledger/memories.js';
import { readRecords } from '../../ledger/records.js';
import { acquireLease } from '../../ledger/work/lease.js';
import { clearSeen, forgetUpkeep, markSeen, unseenBy } from '../../ledger/work/upkeep-marks.js';
import { groupBy } from '../../memory/collections.js';
import type { Memory } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { UpkeepReport } from '../../memory/reports/status.js';
import type { Item } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { Tally } from '../tally.js';
import { drawInsights, foldEvents } from './derive.js';
import { itemOf, paced, type Round, refOf, unseenEvents } from './round.js';

/**
 * Orders events, draws insights and folds old events into summaries, in every scope. Each step looks only at
 * memories that changed since it last ran, so an interrupted or repeated run does no work twice.
 */
export async function upkeep(scoped: Workspace, options: LongRunning = {}): Promise<UpkeepReport> {
  const workspace = asOwner(scoped);
  const lease = await acquireLease(workspace, options.signal);
  const round: Round = { ...options, workspace, lease, tally: new Tally() };
  try {
    const stale = await releaseStale(round);
    const ordered = await orderEvents(round);
    const insights = await drawInsights(round);
    const summaries = await foldEvents(round);
    await lease.fenced(workspace, clearSeen);
    const { held, rejected, reasons, notices } = round.tally.summary();
    return { insights, summaries, ordered, stale, held, rejected, reasons, notices };
  } finally {
    // Vectors and surfaces are a consolidation's work, and no queue says whether any are owed.
    await lease.release({ unfinished: true });
  }
}

/** Hands the sources of newly stale insights and summaries back to the other steps. */
function releaseStale({ workspace, lease }: Round): Promise<number> {
  return lease.fenced(workspace, async (workspace) => {
    const stale = await loadMemories(workspace, await unseenBy(workspace, 'release'));
    await forgetUpkeep(
      workspace,
      stale.flatMap(({ derivedFrom }) => derivedFrom.map(({ memoryId }) => memoryId)),
    );
    await markSeen(workspace, 'release', stale.map(refOf));
    return stale.length;
  });
}

interface Neighbours {
  earlier: string[];
  later: string[];
}

/** Links each new or changed event to its entity's events just before and after it. Gives how many found a place. */
async function orderEvents(round: Round): Promise<number> {
  const { workspace, lease } = round;
  const events = await unseenEvents(workspace, 'order');
  let ordered = 0;
  const groups = groupBy(events, ({ scope, entity }) => JSON.stringify([scope, entity]));
  for await (const group of paced(round, 'events', [...groups.values()])) {
    const dated = group.find(({ precision }) => precision !== null);
    const neighboursOf = neighbourFinder(workspace, dated ? await datedEventsBeside(workspace, dated) : []);
    for (const event of group) {
      const place = await placeAmong(round, itemOf(event), await neighboursOf(itemOf(event)));
      await lease.fenced(workspace, (workspace) => savePlace(workspace, event, place));
      if (place.earlier.length + place.later.length > 0) ordered += 1;
    }
  }
  return ordered;
}

/** The ids of an entity's events, in order. When one was told says nothing of its order, so only stated dates count. */
async function datedEventsBeside(workspace: Workspace, { scope, entity }: Memory): Promise<string[]> {
  if (entity === null) return [];
  const rows = await workspace.database
    .selectFrom('memories')
    .innerJoin('changes', (join) =>
      join.onRef('changes.subject', '=', 'memories.subject').onRef('changes.id', '=', 'memories.changeId'),
    )
    .innerJoin('evidence', (join) =>
      join
        .onRef('evidence.subject', '=', 'memories.subject')
        .onRef('evidence.memoryId', '=', 'memories.id')
        .onRef('evidence.changeNumber', '>=', 'changes.groundedFrom'),
    )
    .select('memories.id')
    .where('memories.subject', '=', workspace.subject)
    .where('memories.id', 'in', await memoriesMentioning(workspace, entity))
    .where('memories.scope', '=', scope)
    .where('memories.kind', '=', 'event')
    .where('memories.state', '!=', 'retracted')
    .where('evidence.role', '!=', 'context')
    .where('evidence.validStart', 'is not', null)
    .groupBy('memories.id')
    .orderBy(({ fn }) => fn.min('evidence.validStart'))
    .orderBy('memories.id')
    .execute();
  return rows.map(({ id }) => id);
}

/** Finds the nearest event of another day on each side. It loads only the events that it steps on. */
function neighbourFinder(workspace: Workspace, ids: string[]): (event: Item) => Promise<Item[]> {
  const indexes = new Map(ids.map((id, index) => [id, index]));
  const loaded = new Map<string, Item | undefined>();

  async function nearest({ date }: Item, from: number, step: 1 | -1): Promise<Item[]> {
    for (let index = from + step; index in ids; index += step) {
      const id = ids[index] as string;
      if (!loaded.has(id)) loaded.set(id, (await loadMemories(workspace, [id])).map(itemOf)[0]);
      const other = loaded.get(id);
      if (other && other.date !== date) return [other];
    }
    return [];
  }

  return async (event) => {
    const index = indexes.get(event.id);
    return index === undefined
      ? []
      : [...(await nearest(event, index, -1)), ...(await nearest(event, index, 1))];
  };
}

async function placeAmong({ workspace, signal }: Round, event: Item, known: Item[]): Promise<Neighbours> {
  if (event.date === undefined || known.length === 0) return { earlier: [], later: [] };
  // The dates are known by now, so this is not worth a language model's call.
  const { links } = await workspace.engine.local.order({ today: event.date, event, known }, { signal });
  const targets = (type: string): string[] =>
    links.flatMap((link) => (link.type === type ? link.target : []));
  return { earlier: targets('happens_after'), later: targets('happens_before') };
}

/** Any of the events may have been erased meanwhile. */
async function savePlace(workspace: Workspace, event: Memory, { earlier, later }: Neighbours): Promise<void> {
  const records = await readRecords(workspace, [event.id, ...earlier, ...later]);
  const stands = (id: string): boolean => records.some(({ row }) => row.id === id);
  if (!stands(event.id)) return;
  await orderEvent(workspace, event.id, { earlier: earlier.filter(stands), later: later.filter(stands) });
  await markSeen(workspace, 'order', [refOf(event)]);
}
