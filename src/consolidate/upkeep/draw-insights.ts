import type { Item } from '../../engine/operations.js';
import { loadMemories } from '../../ledger/records/read-memories.js';
import { linkedIds, readRecords } from '../../ledger/records/read-records.js';
import { unseenBy } from '../../ledger/work/upkeep-marks.js';
import type { Memory } from '../../memory/records/memory.js';
import { kinds } from '../../memory/vocabulary.js';
import { similarMemories } from '../../recall/similar-memories.js';
import type { Workspace } from '../../workspace.js';
import { derive } from './derive.js';
import { isSource, itemOf, paced, type Round } from './round.js';

const SOURCE_KINDS = kinds.filter((kind) => kind !== 'insight' && kind !== 'summary');

/** More values than this make a list that nobody reads. The newest are taken. */
const VALUES_PER_ATTRIBUTE = 12;

/** A language model also sees this many memories on the same topic, since it can find what they have in common. */
const RELATED_FOR_A_MODEL = 12;

/** Runs CONSOLIDATE on the cluster around each new or changed memory. */
export async function drawInsights(round: Round): Promise<number> {
  const { workspace, signal } = round;
  const unseen = await unseenBy(workspace, 'insights', SOURCE_KINDS);
  const done = new Set<string>();
  let drawn = 0;
  for await (const { id } of paced(round, 'insights', unseen.reverse())) {
    if (done.has(id)) continue;
    const seen = await clusterAround(workspace, id);
    for (const memory of seen) done.add(memory.id);

    const cluster = seen.filter(
      (memory) => isSource(memory) && SOURCE_KINDS.some((kind) => kind === memory.kind) && !memory.disputed,
    );
    const memories = cluster.map((memory) => toItem(workspace, memory));
    const { insights } =
      cluster.length < 2
        ? { insights: [] }
        : await workspace.engine.operations.consolidate({ memories }, { signal });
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
  if (workspace.engine.kind !== 'local') {
    const text = seed.head.statement.claim;
    const { byVector, byKeyword } = await similarMemories(workspace, {
      text,
      scope,
      limit: RELATED_FOR_A_MODEL,
    });
    ids.push(...(byVector.length > 0 ? byVector.map((match) => match.id) : byKeyword));
  }
  const memories = await loadMemories(workspace, [...new Set(ids)]);
  return memories.sort(
    (a, b) => (a.validFrom ?? '').localeCompare(b.validFrom ?? '') || (a.id < b.id ? -1 : 1),
  );
}

function toItem({ engine }: Workspace, memory: Memory): Item {
  const { kind, claim, value, supersededBy } = memory;
  // A model is shown only the text.
  const text = engine.kind !== 'local' && supersededBy ? `${claim} (no longer true)` : claim;
  return { ...itemOf(memory), text, supersededBy, statement: { kind, claim, value: value ?? undefined } };
}
