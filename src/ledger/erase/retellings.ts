import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { sentenceRanges } from '../../memory/text/spans.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import { type IndexEntry, Trait } from '../../storage/search/entry.js';
import type { Segment } from '../../storage/search/segment.js';
import { pairTerms, topicTerms } from '../../storage/search/words.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { Binding } from '../binding.js';
import { candidatesTargeting } from '../candidates.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { selectFrom, updateTable } from '../queries.js';
import { type MemoryRecord, readRecords } from '../records.js';
import type { ErasedText, Erasure, QuotedSpan } from './erase-memories.js';

/** A reply this close to the erased words is likely to be about them. */
const REPLY_TURNS = 2;

/** The share of an erased sentence's term weight that makes a message an echo: in a nearby reply, and elsewhere. */
const SHARE = { reply: 0.4, elsewhere: 0.6 };

/** Outside a nearby reply, an echo must share more than one word. */
const MIN_TERMS_ELSEWHERE = 2;

/** Each sentence costs a search, during which the subject's write lock is held. */
const MAX_SENTENCES = 2_000;

export interface Echo {
  id: string;
  text: string;
  /** Its sentences that have any of the erased words. */
  spans: QuotedSpan[];
}

interface Sentence extends Omit<ErasedText, 'text'> {
  /** Each term's inverse document frequency. */
  weights: Map<string, number>;
}

/**
 * Finds assistants' and tools' messages that repeat erased text. No memory cites them, so they are matched by their
 * words. A person's message is never an echo. `segment` is the index from before the erasure.
 */
export async function findEchoes(
  erasure: Erasure,
  segment: Segment,
): Promise<{ echoes: Echo[]; notices: string[] }> {
  const { binding, reach, passages, episodes } = erasure;
  const postings = new Map<string, IndexEntry[]>();
  const holding = (term: string): IndexEntry[] => {
    const entries = postings.get(term) ?? [];
    if (!postings.has(term))
      segment.forEachMatch(term, (index) => entries.push(segment.entries[index] as IndexEntry));
    postings.set(term, entries);
    return entries;
  };
  const mayEcho = ({ id, scope, traits }: IndexEntry): boolean =>
    !(traits & Trait.byPerson) && !episodes.has(id) && (reach === ALL_SCOPES || scope === reach);

  const erased = passages.flatMap(({ text, ...place }) =>
    sentenceRanges(text).map(({ start, end }) => ({ ...place, text: text.slice(start, end) })),
  );
  const suspects = new Map<string, Sentence[]>();
  for (const { text, ...place } of erased.slice(0, MAX_SENTENCES)) {
    const weightOf = (term: string): number => Math.log(1 + segment.count / (1 + holding(term).length));
    const sentence = { ...place, weights: new Map(topicTerms(text).map((term) => [term, weightOf(term)])) };
    const shared = new Map<IndexEntry, string[]>();
    for (const term of sentence.weights.keys()) {
      for (const entry of holding(term).filter(mayEcho))
        shared.set(entry, [...(shared.get(entry) ?? []), term]);
    }
    for (const [entry, terms] of shared) {
      if (!retells(terms, entry, sentence)) continue;
      suspects.set(entry.id, [...(suspects.get(entry.id) ?? []), sentence]);
    }
  }

  const echoes = (await loadEpisodeRows(binding, [...suspects.keys()].sort())).flatMap((episode): Echo[] => {
    const { id, text } = episode;
    const own = sentenceRanges(text).map(({ start, end }) => ({
      span: { episodeId: id, spanStart: start, spanEnd: end },
      terms: topicTerms(text.slice(start, end)),
    }));
    // A long message may contain the words by chance, so require them within one sentence.
    const retold = (suspects.get(id) ?? []).filter((sentence) =>
      own.some(({ terms }) => retells(terms, episode, sentence)),
    );
    const echoing = own.filter(({ terms }) =>
      terms.some((term) => retold.some(({ weights }) => weights.has(term))),
    );
    return echoing.length > 0 ? [{ id, text, spans: echoing.map(({ span }) => span) }] : [];
  });
  const notices =
    erased.length > MAX_SENTENCES
      ? [
          `Echoes were looked for of the first ${MAX_SENTENCES} of ${erased.length} sentences. Erase in smaller parts to find all.`,
        ]
      : [];
  return { echoes, notices };
}

function retells(terms: string[], place: Omit<ErasedText, 'text'>, sentence: Sentence): boolean {
  const { conversation, position, weights } = sentence;
  const shared = [...new Set(terms)].flatMap((term) => weights.get(term) ?? []);
  const share = sum(shared) / sum([...weights.values()]);
  const distance = place.position - position;
  if (place.conversation === conversation && distance > 0 && distance <= REPLY_TURNS)
    return share >= SHARE.reply;
  return shared.length >= MIN_TERMS_ELSEWHERE && share >= SHARE.elsewhere;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

const QUOTED_ERASED = 'The reason given quoted words that were erased.';

const QUOTATION = /["“„«`]([^"“”„«»`]+)["”“»`]|(?<![\p{L}\p{N}])['‘]([^'‘’]+)['’]/gu;

/** Whether a reason, given about a memory, quotes erased words. */
type QuoteTest = (reason: string, memoryId?: string) => boolean;

/**
 * Replaces each reason that quotes erased words, whether it was given for a change, a proposal or a review. Reasons
 * have no citations, so they are matched by their words.
 */
export async function eraseReasons({ binding, passages, touched }: Erasure): Promise<void> {
  if (passages.length === 0) return;
  const records = await readRecords(binding, [...touched]);
  const quotes = await quoteTest(passages, records);
  const corrections = await selectFrom(binding, 'changes')
    .select(['id', 'memoryId', 'candidateId', 'changeReason'])
    .where('number', '>', 1)
    .execute();
  const quoting = [...corrections, ...records.flatMap(({ changes }) => changes)].filter(
    ({ changeReason, memoryId }) => quotes(changeReason, memoryId),
  );
  const reviewedOrWaiting = await selectFrom(binding, 'resolutions')
    .select('candidateId')
    .where('decider', '=', 'person')
    .unionAll(selectFrom(binding, 'pendingCandidates').select('candidateId'))
    .execute();
  const candidateIds = [
    ...new Set([
      ...[...quoting, ...reviewedOrWaiting].flatMap(({ candidateId }) => candidateId ?? []),
      ...(await candidatesTargeting(binding, [...touched])),
    ]),
  ];

  await eraseProposalReasons(binding, candidateIds, quotes);
  const created = await eraseReceiptReasons(binding, candidateIds, quotes);
  await inChunks([...quoting.map(({ id }) => id), ...created], (ids) =>
    updateTable(binding, 'changes').set({ changeReason: QUOTED_ERASED }).where('id', 'in', ids),
  );
}

/**
 * A reason counts as quoting if it has two consecutive erased words, or erased words in quotation marks. For a
 * `touched` memory, whose editor had read the erased text, any erased word that the memory no longer has is enough.
 */
async function quoteTest(passages: ErasedText[], touched: MemoryRecord[]): Promise<QuoteTest> {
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

async function eraseProposalReasons(
  binding: Binding,
  candidateIds: string[],
  quotes: QuoteTest,
): Promise<void> {
  const rows = await inChunks(candidateIds, (ids) =>
    selectFrom(binding, 'candidates').select(['id', 'content']).where('id', 'in', ids),
  );
  for (const { id, content } of rows) {
    const { proposal, ...rest }: Pick<Candidate, 'proposal'> = JSON.parse(content);
    if (!proposal || !quotes(proposal.changeReason, proposal.memoryId)) continue;
    await updateTable(binding, 'candidates')
      .set({ content: JSON.stringify({ ...rest, proposal: { ...proposal, changeReason: QUOTED_ERASED } }) })
      .where('id', '=', id)
      .execute();
  }
}

/**
 * Replaces the reasons in receipts. Returns the ids of the changes that those decisions created, which have the same
 * reason.
 */
async function eraseReceiptReasons(
  binding: Binding,
  candidateIds: string[],
  quotes: QuoteTest,
): Promise<string[]> {
  const rows = await inChunks(candidateIds, (ids) =>
    selectFrom(binding, 'resolutions').select(['candidateId', 'receipt']).where('candidateId', 'in', ids),
  );
  const created: string[] = [];
  for (const row of rows) {
    const receipt: Receipt = JSON.parse(row.receipt);
    const [affected] = receipt.affected;
    if (!quotes(receipt.reason, affected?.memoryId)) continue;
    if (affected?.operation === 'create') created.push(affected.changeId);
    await updateTable(binding, 'resolutions')
      .set({ receipt: JSON.stringify({ ...receipt, reason: QUOTED_ERASED }) })
      .where('candidateId', '=', row.candidateId)
      .execute();
  }
  return created;
}
