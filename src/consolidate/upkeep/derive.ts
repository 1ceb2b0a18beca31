import { loadMemories } from '../../ledger/memories.js';
import { derivedFromAny } from '../../ledger/memory-index.js';
import { selectFrom } from '../../ledger/queries.js';
import { linkedIds, readRecords } from '../../ledger/records.js';
import { stageCandidate } from '../../ledger/staging.js';
import { markSeen, SOURCE_KINDS, type UpkeepStep, unseenBy } from '../../ledger/work/upkeep-marks.js';
import { groupBy, idsOf } from '../../memory/collections.js';
import { hasCode } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Memory } from '../../memory/records/memory.js';
import { nameKey } from '../../memory/records/statement.js';
import { DAY_MS, toMs } from '../../memory/time.js';
import { permanences, UNNAMED_USER } from '../../memory/vocabulary.js';
import { similarMemories } from '../../recall/similar-memories.js';
import type { Item } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { decideCandidates } from '../decide.js';
import { isSource, itemOf, refOf, type UpkeepRun, unseenEvents, withProgress } from './upkeep-run.js';

/** How many of an attribute's values, newest first, an insight may draw on. */
const VALUES_PER_ATTRIBUTE = 12;

/** Runs CONSOLIDATE on the cluster around each new or changed memory. */
export async function drawInsights(run: UpkeepRun): Promise<number> {
  const { workspace, signal } = run;
  const unseen = await unseenBy(workspace, 'insights');
  const done = new Set<string>();
  let drawn = 0;
  for await (const id of withProgress(run, 'insights', unseen.reverse())) {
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
      // An insight that cites a past value without its successor would be stale from the start.
      .filter(({ sources }) =>
        sources.every(
          ({ supersededBy }) => !supersededBy || sources.some((source) => source.id === supersededBy),
        ),
      );
    drawn += await derive(run, { step: 'insights', seen, derivations });
  }
  return drawn;
}

/** The memory, the other values of its attribute and series, and for a language model similar memories. Oldest first. */
async function clusterAround(workspace: Workspace, id: string): Promise<Memory[]> {
  const [seed] = await readRecords(workspace, [id]);
  if (!seed) return [];
  const { scope, attributeKey } = seed.row;
  const siblings = await selectFrom(workspace, 'memories')
    .select('id')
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

/** An event is summarised once it is this old, if its importance is below that of a major change in a life or a project. */
const OLD_AFTER_DAYS = 60;
const MINOR_BELOW = 0.7;

/** The limits of one summary: the days that it spans, and the total length of its events' claims. */
const SPAN_DAYS = 92;
const CHARACTERS = 1_200;

/** Runs COMPACT on each period of one entity's old, minor events. A lone event is left until there are others near it. */
export async function summariseEvents(run: UpkeepRun): Promise<number> {
  const { workspace } = run;
  const cutoff = workspace.clock().getTime() - OLD_AFTER_DAYS * DAY_MS;
  const unseen = await unseenEvents(workspace, 'summaries');
  // An event's importance changes only with a new version, so major ones are marked as seen until then.
  const major = unseen.filter(({ importance }) => importance >= MINOR_BELOW);
  if (major.length > 0)
    await run.lease.fenced(workspace, (workspace) => markSeen(workspace, 'summaries', major.map(refOf)));
  const events = unseen.filter(
    (event) => isSource(event) && event.current && event.importance < MINOR_BELOW && timeOf(event) < cutoff,
  );
  const groups = groupBy(events, ({ scope, entity }) => JSON.stringify([scope, nameKey(entity ?? '')]));
  let summarised = 0;
  for await (const sources of withProgress(run, 'summaries', [...groups.values()].flatMap(periodsOf))) {
    const derivations = [{ kind: 'summary' as const, claim: await summarise(run, sources), sources }];
    summarised += await derive(run, { step: 'summaries', seen: sources, derivations });
  }
  return summarised;
}

/** When an event happened. Infinity if that is unknown, so that it never counts as old. */
function timeOf({ validFrom }: Memory): number {
  return toMs(validFrom ?? undefined) ?? Infinity;
}

function periodsOf(events: Memory[]): Memory[][] {
  const periods: Memory[][] = [];
  for (const event of events.sort((a, b) => timeOf(a) - timeOf(b))) {
    const period = periods.at(-1) ?? [];
    const length = [...period, event].reduce((sum, { claim }) => sum + claim.length, 0);
    if (period[0] && timeOf(event) - timeOf(period[0]) <= SPAN_DAYS * DAY_MS && length <= CHARACTERS)
      period.push(event);
    else periods.push([event]);
  }
  return periods.filter(({ length }) => length > 1);
}

async function summarise({ workspace, tally, signal }: UpkeepRun, events: Memory[]): Promise<string> {
  const records = await readRecords(workspace, idsOf(events));
  const names = records
    .flatMap(({ head }) => head.statement.mentions.map(({ name }) => name))
    .filter((name) => nameKey(name) !== UNNAMED_USER);
  const { summary, notices } = await workspace.engine.summarise(events.map(itemOf), names, { signal });
  tally.note(notices);
  return summary;
}

/** A derived memory's importance, as a share of its sources', so that a full surface prefers what was actually said. */
const IMPORTANCE_SHARE = 0.8;

interface Derivation {
  kind: 'insight' | 'summary';
  claim: string;
  sources: Memory[];
}

/** Stages what a step drew from some memories, marks those as seen, and decides. Gives how many were applied. */
async function derive(
  { workspace, lease, tally, signal }: UpkeepRun,
  { step, seen, derivations }: { step: UpkeepStep; seen: Memory[]; derivations: Derivation[] },
): Promise<number> {
  const staging = lease.fenced(workspace, async (workspace) => {
    const revised = new Set<string>();
    const staged = [];
    for (const derivation of derivations) {
      if (derivation.claim.length > limits.claim) {
        tally.count({
          action: 'invalid',
          reason: `The ${derivation.kind} is over ${limits.claim} characters.`,
        });
        continue;
      }
      const candidate = await toCandidate(workspace, derivation, revised);
      if (candidate) staged.push(await stageCandidate(workspace, candidate));
    }
    await markSeen(workspace, step, seen.map(refOf));
    return staged;
  });
  const candidates = await staging.catch((error) => {
    // A source was erased or edited meanwhile. What remains is still unmarked, so the next run takes it up.
    if (hasCode(error, 'invalid_evidence', 'not_found')) return [];
    throw error;
  });

  let applied = 0;
  for await (const outcome of decideCandidates(workspace, candidates, { signal })) {
    tally.count(outcome);
    if (outcome.action === 'applied') applied += 1;
  }
  return applied;
}

/** No candidate if the derivation is known or a person discarded it, and a revision if it extends an earlier one. */
async function toCandidate(
  workspace: Workspace,
  { kind, claim, sources }: Derivation,
  revised: Set<string>,
): Promise<NewCandidate | undefined> {
  const ids = idsOf(sources);
  const shared = ({ derivedFrom }: Memory): number =>
    derivedFrom.filter(({ memoryId }) => ids.includes(memoryId)).length;
  const earlier = (await loadMemories(workspace, await derivedFromAny(workspace, ids)))
    .filter((memory) => memory.kind === kind && memory.scope === sources[0]?.scope)
    .sort((a, b) => shared(b) - shared(a));
  if (earlier.some((memory) => shared(memory) === ids.length && (memory.state !== 'active' || !memory.stale)))
    return undefined;

  const target = earlier.find(
    (memory) =>
      memory.state === 'active' && !revised.has(memory.id) && shared(memory) * 2 >= memory.derivedFrom.length,
  );
  if (target) revised.add(target.id);
  const statements = (await readRecords(workspace, ids)).map(({ head }) => head.statement);
  const mentions = new Map(
    statements.flatMap(({ mentions }) => mentions).map((mention) => [mention.name, mention]),
  );
  const entities = new Set(sources.map(({ entity }) => entity ?? undefined));
  return {
    producer: 'upkeep',
    scope: sources[0]?.scope,
    draft: {
      kind,
      claim,
      entity: entities.size === 1 ? [...entities][0] : undefined,
      importance: IMPORTANCE_SHARE * Math.max(...sources.map(({ importance }) => importance)),
      // A summary must outlast its events. An insight lasts only as long as its least permanent source.
      permanence:
        kind === 'summary'
          ? 'stable'
          : permanences.findLast((level) => sources.some(({ permanence }) => permanence === level)),
      mentions: [...mentions.values()].filter(({ name }) => claim.includes(name)).slice(0, limits.mentions),
    },
    evidence: sources.flatMap(({ evidence }) =>
      evidence.slice(0, 1).map(({ episodeId, start, end }) => ({ episodeId, start, end })),
    ),
    derivedFrom: sources.map(refOf),
    proposal: target && {
      intent: 'revise',
      memoryId: target.id,
      expectedChangeId: target.changeId,
      changeReason: 'Its sources have changed.',
    },
  };
}
