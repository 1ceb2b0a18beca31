import { loadMemories } from '../../ledger/memories.js';
import { derivedFromAny } from '../../ledger/memory-index.js';
import { readRecords } from '../../ledger/records.js';
import { stageCandidate } from '../../ledger/staging.js';
import { markSeen, type UpkeepStep } from '../../ledger/work/upkeep-marks.js';
import { hasCode } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Memory } from '../../memory/records/memory.js';
import { permanences } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { decideCandidates } from '../policy/decide-candidate.js';
import { type Round, refOf } from './round.js';

/** Below its sources, so that a surface with little room shows what was said rather than what was drawn from it. */
const IMPORTANCE_SHARE = 0.8;

export interface Derivation {
  kind: 'insight' | 'summary';
  claim: string;
  sources: Memory[];
}

/** Stages what a step drew from some memories, marks those as seen, and decides. Gives how many were applied. */
export async function derive(
  { workspace, lease, tally, signal }: Round,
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

/** Nothing, if it is known or a person threw it out. A revision, if it outgrows an earlier one. */
async function toCandidate(
  workspace: Workspace,
  { kind, claim, sources }: Derivation,
  revised: Set<string>,
): Promise<NewCandidate | undefined> {
  const ids = sources.map(({ id }) => id);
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
      // A summary is there to outlast its events. An insight lasts no longer than its weakest source.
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
