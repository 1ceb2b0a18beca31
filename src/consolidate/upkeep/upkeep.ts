import { asOwner } from '../../ledger/binding.js';
import { memoriesMentioning } from '../../ledger/entity-names.js';
import { orderEvent } from '../../ledger/links.js';
import { loadMemories } from '../../ledger/memories.js';
import { joinOn, selectFrom } from '../../ledger/queries.js';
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
import { drawInsights, summariseEvents } from './derive.js';
import { itemOf, refOf, type UpkeepRun, unseenEvents, withProgress } from './upkeep-run.js';

/**
 * Orders events, draws insights and folds old events into summaries, in every scope. Each step looks only at
 * memories that changed since it last ran, so an interrupted or repeated run does no work twice.
 */
export async function upkeep(scoped: Workspace, options: LongRunning = {}): Promise<UpkeepReport> {
  const workspace = asOwner(scoped);
  const lease = await acquireLease(workspace, options.signal);
  const run: UpkeepRun = { ...options, workspace, lease, tally: new Tally() };
  try {
    const stale = await releaseStale(run);
    const ordered = await orderEvents(run);
    const insights = await drawInsights(run);
    const summaries = await summariseEvents(run);
    await lease.fenced(workspace, clearSeen);
    const { held, rejected, reasons, notices } = run.tally.summary();
    return { insights, summaries, ordered, stale, held, rejected, reasons, notices };
  } finally {
    // New memories need vectors and a surface, so the subject is left due for a consolidation.
    await lease.release({ unfinished: true });
  }
}

/** Marks the sources of newly stale insights and summaries as unseen, so that the other steps derive them again. */
function releaseStale({ workspace, lease }: UpkeepRun): Promise<number> {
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

/** Links each new or changed event to its entity's events just before and after it. Gives how many were linked. */
async function orderEvents(run: UpkeepRun): Promise<number> {
  const { workspace, lease } = run;
  const events = await unseenEvents(workspace, 'order');
  let ordered = 0;
  const groups = groupBy(events, ({ scope, entity }) => JSON.stringify([scope, entity]));
  for await (const group of withProgress(run, 'events', [...groups.values()])) {
    const dated = group.find(({ precision }) => precision !== null);
    const neighboursOf = neighbourFinder(workspace, dated ? await datedEventsBeside(workspace, dated) : []);
    for (const event of group) {
      const order = await orderAmong(run, itemOf(event), await neighboursOf(itemOf(event)));
      await lease.fenced(workspace, (workspace) => saveOrder(workspace, event, order));
      if (order.earlier.length + order.later.length > 0) ordered += 1;
    }
  }
  return ordered;
}

/** The ids of an entity's events that have a stated date, in order. When an event was mentioned says nothing of its order. */
async function datedEventsBeside(workspace: Workspace, { scope, entity }: Memory): Promise<string[]> {
  if (entity === null) return [];
  const rows = await selectFrom(workspace, 'memories')
    .innerJoin('changes', (join) => joinOn(join, 'changes.id', 'memories.changeId'))
    .innerJoin('evidence', (join) =>
      joinOn(join, 'evidence.memoryId', 'memories.id').onRef(
        'evidence.changeNumber',
        '>=',
        'changes.groundedFrom',
      ),
    )
    .select('memories.id')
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

/** Finds the nearest event of another day on each side, loading events only as it reaches them. */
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

async function orderAmong({ workspace, signal }: UpkeepRun, event: Item, known: Item[]): Promise<Neighbours> {
  if (event.date === undefined || known.length === 0) return { earlier: [], later: [] };
  // The dates are known by now, so this is not worth a language model's call.
  const { links } = await workspace.engine.local.order({ today: event.date, event, known }, { signal });
  const targets = (type: string): string[] =>
    links.flatMap((link) => (link.type === type ? link.target : []));
  return { earlier: targets('happens_after'), later: targets('happens_before') };
}

/** Stores an event's links, skipping any event that has been erased meanwhile. */
async function saveOrder(workspace: Workspace, event: Memory, { earlier, later }: Neighbours): Promise<void> {
  const records = await readRecords(workspace, [event.id, ...earlier, ...later]);
  const stands = (id: string): boolean => records.some(({ row }) => row.id === id);
  if (!stands(event.id)) return;
  await orderEvent(workspace, event.id, { earlier: earlier.filter(stands), later: later.filter(stands) });
  await markSeen(workspace, 'order', [refOf(event)]);
}
