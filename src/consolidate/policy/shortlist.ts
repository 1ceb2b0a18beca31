import { nowMs } from '../../ledger/binding.js';
import { attributeKeyOf, claimKeyOf } from '../../ledger/keys.js';
import type { MemoryRecord } from '../../ledger/records.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import { interleave } from '../../memory/collections.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { isRuleItem } from '../../memory/rules/trust.js';
import type { SimilarMemories } from '../../recall/similar-memories.js';
import { selectEach } from '../../storage/in-chunks.js';
import type { MemoryRow } from '../../storage/tables.js';

/** From each source. It bounds the cost of a decision, however much the subject holds. */
export const PER_SOURCE = 6;

/** A cosine. Two claims about one person reach 0.3 by the name alone. */
const NEAR = 0.45;

export interface Shortlist {
  /** Likeliest first. */
  records: MemoryRecord[];
  /** The ids of those that are near in meaning, whatever their words. */
  near: Set<string>;
}

/** The ids of the stored memories that have the claim or the attribute of any of these candidates, a few for each. */
export async function idsByKeys({ binding }: UnitOfWork, candidates: Candidate[]): Promise<string[]> {
  const { database, subject } = binding;
  const now = nowMs(binding);
  const sources = candidates.flatMap((candidate) => {
    const { scope, draft } = candidate;
    const some = database
      .selectFrom('memories')
      .select('id')
      .where('subject', '=', subject)
      .where('scope', '=', scope)
      .limit(PER_SOURCE);
    const sameClaim = some.where('claimKey', '=', claimKeyOf(draft.claim));
    if (isRuleItem(candidate)) return [sameClaim.where('currentUntil', '>', now)];
    const attributeKey = attributeKeyOf(draft);
    if (attributeKey === null) return [sameClaim];
    const sameAttribute = some
      .where('attributeKey', '=', attributeKey)
      .orderBy('latestAt', 'desc')
      .orderBy('id', 'desc');
    return [sameClaim, sameAttribute.where('currentUntil', '>', now), sameAttribute];
  });
  return (await selectEach(database, sources)).map(({ id }) => id);
}

/**
 * The memories of its scope that a candidate might repeat or replace. Similarity only nominates. The unit must hold
 * those of `idsByKeys` and of `similar`, and what it has made since is found with them.
 */
export async function shortlist(
  unit: UnitOfWork,
  { scope, draft }: Candidate,
  similar: SimilarMemories | undefined,
): Promise<Shortlist> {
  const rows = unit
    .heldRows()
    .filter((row) => row.scope === scope)
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const held = new Set(rows.map(({ id }) => id));
  const idsOf = (rows: Pick<MemoryRow, 'id'>[]): string[] => rows.slice(0, PER_SOURCE).map(({ id }) => id);
  const [claimKey, attributeKey, now] = [claimKeyOf(draft.claim), attributeKeyOf(draft), nowMs(unit.binding)];
  const sameAttribute = rows
    .filter((row) => attributeKey !== null && row.attributeKey === attributeKey)
    .sort((a, b) => a.latestAt - b.latestAt)
    .reverse();
  const byVector = similar?.byVector.filter(({ id }) => held.has(id)).slice(0, PER_SOURCE) ?? [];
  const sources = [
    idsOf(rows.filter((row) => row.claimKey === claimKey)),
    idsOf(sameAttribute.filter(({ currentUntil }) => currentUntil > now)),
    idsOf(sameAttribute),
    similar?.byKeyword.filter((id) => held.has(id)).slice(0, PER_SOURCE) ?? [],
    idsOf(byVector),
  ];
  return {
    records: await unit.records(interleave(sources)),
    near: new Set(idsOf(byVector.filter(({ similarity }) => similarity >= NEAR))),
  };
}
