import { loadMemories } from '../../ledger/memories.js';
import { linkedIds, readRecords } from '../../ledger/records.js';
import { SOURCE_KINDS, unseenBy } from '../../ledger/work/upkeep-marks.js';
import type { Memory } from '../../memory/records/memory.js';
import { similarMemories } from '../../recall/similar-memories.js';
import type { Item } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { derive } from './derive.js';
import { isSource, itemOf, paced, type Round } from './round.js';

/** More values than this make a list that nobody reads. The newest are taken. */
const VALUES_PER_ATTRIBUTE = 12;

/** Runs CONSOLIDATE on the cluster around each new or changed memory. */
export async function drawInsights(round: Round): Promise<number> {
  const { workspace, signal } = round;
  const unseen = await unseenBy(workspace, 'insights');
  const done = new Set<string>();
  let drawn = 0;
  for await (const id of paced(round, 'insights', unseen.reverse())) {
    if (done.has(id)) continue;
    const seen = await clusterAround(workspace, id);
    for (const memory of seen) done.add(memory.id);

    const cluster = seen.filter(
      (memory) => isSource(memory) && SOURCE_KINDS.includes(memory.kind) && !memory.disputed,
    );
    const insights =
      cluster.length < 2 ? [] : await workspace.engine.generalise(cluster.map(toItem), { signal });
    const derivations = insights
      .map(({ content, evidence }) => ({
        kind: 'insight' as const,
        claim: content,
        sources: cluster.filter((memory) => evidence.includes(memory.id)),
      }))
      // One that cites a past value but not the value after it would be stale from the start.
      .filter(({ sources }) =>
        sources.every(
          ({ supersededBy }) => !supersededBy || sources.some((source) => source.id === supersededBy),
        ),
      );
    drawn += await derive(round, { step: 'insights', seen, derivations });
  }
  return drawn;
}

/** The memory, the other values of its attribute and its series, and for a model its topic. Oldest first. */
async function clusterAround(workspace: Workspace, id: string): Promise<Memory[]> {
  const [seed] = await readRecords(workspace, [id]);
  if (!seed) return [];
  const { scope, attributeKey } = seed.row;
  const siblings = await workspace.database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', workspace.subject)
    .where('attributeKey', '=', attributeKey ?? '')
    .where('scope', '=', scope)
    .orderBy('latestAt', 'desc')
    .limit(VALUES_PER_ATTRIBUTE)
    .execute();
  const ids = [
    id,
    ...linkedIds(seed, 'supersedes').slice(-VALUES_PER_ATTRIBUTE),
    ...siblings.map((row) => row.id),
  ];
  const { relatedMemories: limit } = workspace.engine;
  if (limit > 0) {
    const text = seed.head.statement.claim;
    const { byVector, byKeyword } = await similarMemories(workspace, {
      text,
      scope,
      limit,
    });
    ids.push(...(byVector.length > 0 ? byVector.map((match) => match.id) : byKeyword));
  }
  const memories = await loadMemories(workspace, [...new Set(ids)]);
  return memories.sort(
    (a, b) => (a.validFrom ?? '').localeCompare(b.validFrom ?? '') || (a.id < b.id ? -1 : 1),
  );
}

function toItem(memory: Memory): Item {
  const { kind, claim, value, supersededBy } = memory;
  return { ...itemOf(memory), supersededBy, statement: { kind, claim, value: value ?? undefined } };
}
