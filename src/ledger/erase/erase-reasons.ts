import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { inChunks } from '../../storage/in-chunks.js';
import { pairTerms, topicTerms } from '../../storage/search/words.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { Binding } from '../binding.js';
import { type MemoryRecord, readRecords } from '../records/read-records.js';
import { candidatesTargeting } from '../staging/targets.js';
import type { Passage, Sweep } from './sweep.js';

const QUOTED_ERASED = 'The reason given quoted words that were erased.';

const QUOTATION = /["“„«`]([^"“”„«»`]+)["”“»`]|(?<![\p{L}\p{N}])['‘]([^'‘’]+)['’]/gu;

/** Whether a reason, given about a memory, quotes erased words. */
type QuoteTest = (reason: string, memoryId?: string) => boolean;

/**
 * Replaces the reasons that quote erased words: those given for a change, for a proposal that waits, or in review.
 * A reason cites nothing, so it is known by its words.
 */
export async function eraseReasons({ binding, passages, touched }: Sweep): Promise<void> {
  if (passages.length === 0) return;
  const { database, subject } = binding;
  const records = await readRecords(binding, [...touched]);
  const quotes = await quoteTest(passages, records);
  const corrections = await database
    .selectFrom('changes')
    .select(['id', 'memoryId', 'candidateId', 'changeReason'])
    .where('subject', '=', subject)
    .where('number', '>', 1)
    .execute();
  const quoting = [...corrections, ...records.flatMap(({ changes }) => changes)].filter(
    ({ changeReason, memoryId }) => quotes(changeReason, memoryId),
  );
  const reviewedOrWaiting = await database
    .selectFrom('resolutions')
    .select('candidateId')
    .where('subject', '=', subject)
    .where('decider', '=', 'person')
    .unionAll(database.selectFrom('pendingCandidates').select('candidateId').where('subject', '=', subject))
    .execute();
  const candidateIds = [
    ...new Set([
      ...[...quoting, ...reviewedOrWaiting].flatMap(({ candidateId }) => candidateId ?? []),
      ...(await candidatesTargeting(binding, [...touched])),
    ]),
  ];

  await mendProposals(binding, candidateIds, quotes);
  const created = await mendReceipts(binding, candidateIds, quotes);
  await inChunks([...quoting.map(({ id }) => id), ...created], (ids) =>
    database
      .updateTable('changes')
      .set({ changeReason: QUOTED_ERASED })
      .where('subject', '=', subject)
      .where('id', 'in', ids),
  );
}

/**
 * A reason quotes if it has two of the erased words in a row, or some in quotation marks. Whoever changed one of the
 * `touched` memories had read those words, so there any that the memory no longer has is enough.
 */
async function quoteTest(passages: Passage[], touched: MemoryRecord[]): Promise<QuoteTest> {
  const erased = new Set<string>();
  for (const { text } of passages) {
    await shareEventLoop();
    const terms = topicTerms(text);
    for (const term of [...terms, ...pairTerms(terms)]) erased.add(term);
  }
  const isErased = (term: string): boolean => erased.has(term);
  const keptTerms = new Map(
    touched.map(({ row, changes }) => [
      row.id,
      new Set(changes.flatMap(({ statement }) => topicTerms(statement.claim))),
    ]),
  );
  return (reason, memoryId = '') => {
    const terms = topicTerms(reason);
    const kept = keptTerms.get(memoryId);
    const quotations = [...reason.matchAll(QUOTATION)].map(([, double, single]) =>
      topicTerms(double ?? single ?? ''),
    );
    return (
      pairTerms(terms).some(isErased) ||
      quotations.some((quoted) => quoted.length > 0 && quoted.every(isErased)) ||
      (kept !== undefined && terms.some((term) => isErased(term) && !kept.has(term)))
    );
  };
}

async function mendProposals(
  { database, subject }: Binding,
  candidateIds: string[],
  quotes: QuoteTest,
): Promise<void> {
  const rows = await inChunks(candidateIds, (ids) =>
    database
      .selectFrom('candidates')
      .select(['id', 'content'])
      .where('subject', '=', subject)
      .where('id', 'in', ids),
  );
  for (const { id, content } of rows) {
    const { proposal, ...rest }: Pick<Candidate, 'proposal'> = JSON.parse(content);
    if (!proposal || !quotes(proposal.changeReason, proposal.memoryId)) continue;
    await database
      .updateTable('candidates')
      .set({ content: JSON.stringify({ ...rest, proposal: { ...proposal, changeReason: QUOTED_ERASED } }) })
      .where('subject', '=', subject)
      .where('id', '=', id)
      .execute();
  }
}

/** Gives the changes that these decisions created, which carry the same reason. */
async function mendReceipts(
  { database, subject }: Binding,
  candidateIds: string[],
  quotes: QuoteTest,
): Promise<string[]> {
  const rows = await inChunks(candidateIds, (ids) =>
    database
      .selectFrom('resolutions')
      .select(['candidateId', 'receipt'])
      .where('subject', '=', subject)
      .where('candidateId', 'in', ids),
  );
  const created: string[] = [];
  for (const row of rows) {
    const receipt: Receipt = JSON.parse(row.receipt);
    const [affected] = receipt.affected;
    if (!quotes(receipt.reason, affected?.memoryId)) continue;
    if (affected?.operation === 'create') created.push(affected.changeId);
    await database
      .updateTable('resolutions')
      .set({ receipt: JSON.stringify({ ...receipt, reason: QUOTED_ERASED }) })
      .where('subject', '=', subject)
      .where('candidateId', '=', row.candidateId)
      .execute();
  }
  return created;
}
