import { orderEvent } from '../../ledger/links.js';
import { readTimeline } from '../../ledger/read-timeline.js';
import { readRecords } from '../../ledger/records/read-records.js';
import { markSeen } from '../../ledger/work/upkeep-marks.js';
import { groupBy } from '../../memory/group-by.js';
import { limits } from '../../memory/limits.js';
import type { Memory } from '../../memory/memory.js';
import { dayOf } from '../../memory/timeline.js';
import type { Workspace } from '../../workspace.js';
import { itemOf, paced, type Round, refOf, unseenEvents } from './round.js';

/** Links each new or changed event to its entity's events just before and after it. Gives how many found a place. */
export async function orderEvents(round: Round): Promise<number> {
  const { workspace, lease } = round;
  const events = await unseenEvents(workspace, 'order');
  let ordered = 0;
  const groups = groupBy(events, ({ scope, entity }) => JSON.stringify([scope, entity]));
  for await (const group of paced(round, 'events', [...groups.values()])) {
    const known = await datedEventsBeside(workspace, group[0]);
    for (const event of group) {
      const place = await placeAmong(round, event, known);
      await lease.fenced(workspace, async (workspace) => {
        const standing = new Set(
          (await readRecords(workspace, [event.id, ...place.earlier, ...place.later])).map(
            ({ row }) => row.id,
          ),
        );
        if (!standing.has(event.id)) return;
        const [earlier = [], later = []] = [place.earlier, place.later].map((ids) =>
          ids.filter((id) => standing.has(id)),
        );
        await orderEvent(workspace, event.id, { earlier, later });
        await markSeen(workspace, 'order', [refOf(event)]);
      });
      if (place.earlier.length + place.later.length > 0) ordered += 1;
    }
  }
  return ordered;
}

/** The latest first. When an event was told says nothing of its order, so only stated dates count. */
async function datedEventsBeside(workspace: Workspace, event: Memory | undefined): Promise<Memory[]> {
  if (!event?.entity) return [];
  const { scope, entity } = event;
  const { items } = await readTimeline({ ...workspace, scope }, { entity, limit: limits.page });
  return items.flatMap(({ stated, memory }) =>
    stated && memory.kind === 'event' && memory.scope === scope ? memory : [],
  );
}

async function placeAmong(
  { workspace, signal }: Round,
  event: Memory,
  known: Memory[],
): Promise<{ earlier: string[]; later: string[] }> {
  const today = dayOf(event);
  if (today === null || event.precision === null) return { earlier: [], later: [] };
  const nearest = [
    known.find((other) => (dayOf(other) ?? today) < today),
    known.findLast((other) => (dayOf(other) ?? today) > today),
  ];
  // The dates are known by now, so this is not worth a language model's call.
  const { links } = await workspace.engine.local.temporal(
    { today, event: itemOf(event), known: nearest.flatMap((other) => (other ? itemOf(other) : [])) },
    { signal },
  );
  const targets = (type: string): string[] =>
    links.flatMap((link) => (link.type === type ? link.target : []));
  return { earlier: targets('happens_after'), later: targets('happens_before') };
}
