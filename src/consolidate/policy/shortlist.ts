import { asOwner, nowMs } from '../../ledger/binding.js';
import { attributeKeyOf, claimKeyOf } from '../../ledger/keys.js';
import { type MemoryRecord, readRecords } from '../../ledger/records/read-records.js';
import { interleave } from '../../memory/collections.js';
import type { Statement } from '../../memory/records/statement.js';
import { type SimilarMemories, similarMemories } from '../../recall/similar-memories.js';
import type { Workspace } from '../../workspace.js';

/** From each source. It bounds the cost of a decision, however much the subject holds. */
const PER_SOURCE = 6;

/** A cosine. Two claims about one person reach 0.3 by the name alone. */
const NEAR = 0.45;

export interface Shortlist {
  /** Likeliest first. */
  records: MemoryRecord[];
  /** The ids of those that are near in meaning, whatever their words. */
  near: Set<string>;
  embedded: SimilarMemories['embedded'];
}

/** The memories of one scope that a statement might repeat or replace. Similarity only nominates. */
export async function shortlist(
  workspace: Workspace,
  statement: Statement,
  { scope, embedded }: { scope: string; embedded?: SimilarMemories['embedded'] },
): Promise<Shortlist> {
  const similar = await similarMemories(workspace, {
    text: statement.claim,
    scope,
    limit: PER_SOURCE,
    embedded,
  });
  const newest = workspace.database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', workspace.subject)
    .where('scope', '=', scope)
    .limit(PER_SOURCE);
  const idsOf = async (query: typeof newest): Promise<string[]> =>
    (await query.execute()).map(({ id }) => id);

  const sources = [await idsOf(newest.where('claimKey', '=', claimKeyOf(statement.claim)))];
  const attributeKey = attributeKeyOf(statement);
  if (attributeKey !== null) {
    const sameAttribute = newest.where('attributeKey', '=', attributeKey).orderBy('latestAt', 'desc');
    sources.push(
      await idsOf(sameAttribute.where('currentUntil', '>', nowMs(workspace))),
      await idsOf(sameAttribute),
    );
  }
  sources.push(
    similar.byKeyword,
    similar.byVector.map(({ id }) => id),
  );

  return {
    records: await readRecords(asOwner(workspace), interleave(sources)),
    near: new Set(similar.byVector.filter(({ similarity }) => similarity >= NEAR).map(({ id }) => id)),
    embedded: similar.embedded,
  };
}
