import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { sentenceRanges } from '../../memory/text/spans.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import { type Entry, Trait } from '../../storage/search/entry.js';
import type { Segment } from '../../storage/search/segment.js';
import { pairTerms, topicTerms } from '../../storage/search/words.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { Binding } from '../binding.js';
import { candidatesTargeting } from '../candidates.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { type MemoryRecord, readRecords } from '../records.js';
import type { ErasedText, QuotedSpan, Sweep } from './erase-memories.js';

/** A reply this close to the erased words is likely to be about them. */
const REPLY_TURNS = 2;

/** How much of an erased sentence's weight an echo holds: in a reply, and anywhere else. */
const SHARE = { reply: 0.4, elsewhere: 0.6 };

/** Outside a nearby reply, an echo must share more than one word. */
const FEWEST_TERMS_ELSEWHERE = 2;

/** Each sentence costs a search, while the subject's writers wait. */
const MOST_SENTENCES = 2_000;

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
 * The messages of assistants and tools that retell what a sweep has erased. No memory cites them, so only their
 * words tell. A person's own message is never an echo. `segment` is the index from before the sweep.
 */
export async function findEchoes(
  sweep: Sweep,
  segment: Segment,
): Promise<{ echoes: Echo[]; notices: string[] }> {
  const { binding, reach, passages, episodes } = sweep;
  const postings = new Map<string, Entry[]>();
  const holding = (term: string): Entry[] => {
    const entries = postings.get(term) ?? [];
    if (!postings.has(term))
      segment.forEachMatch(term, (index) => entries.push(segment.entries[index] as Entry));
    postings.set(term, entries);
    return entries;
  };
  const mayEcho = ({ id, scope, traits }: Entry): boolean =>
    !(traits & Trait.byPerson) && !episodes.has(id) && (reach === ALL_SCOPES || scope === reach);

  const erased = passages.flatMap(({ text, ...place }) =>
    sentenceRanges(text).map(({ start, end }) => ({ ...place, text: text.slice(start, end) })),
  );
  const suspects = new Map<string, Sentence[]>();
  for (const { text, ...place } of erased.slice(0, MOST_SENTENCES)) {
    const weightOf = (term: string): number => Math.log(1 + segment.count / (1 + holding(term).length));
    const sentence = { ...place, weights: new Map(topicTerms(text).map((term) => [term, weightOf(term)])) };
    const shared = new Map<Entry, string[]>();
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
    // A long message has many words by chance, so they must meet in one of its sentences.
    const retold = (suspects.get(id) ?? []).filter((sentence) =>
      own.some(({ terms }) => retells(terms, episode, sentence)),
    );
    const echoing = own.filter(({ terms }) =>
      terms.some((term) => retold.some(({ weights }) => weights.has(term))),
    );
    return echoing.length > 0 ? [{ id, text, spans: echoing.map(({ span }) => span) }] : [];
  });
  const notices =
    erased.length > MOST_SENTENCES
      ? [
          `Echoes were looked for of the first ${MOST_SENTENCES} of ${erased.length} sentences. Erase in smaller parts to find all.`,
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
  return shared.length >= FEWEST_TERMS_ELSEWHERE && share >= SHARE.elsewhere;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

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
