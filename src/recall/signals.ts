import { DAY_MS } from '../memory/time.js';
import { type IndexEntry, Trait } from '../storage/search/entry.js';
import { NONE } from '../storage/search/segment.js';
import type { FirstStage, Matches } from './first-stage.js';
import type { ParsedQuery } from './query.js';
import { entryAt, type IndexView, turnFrom } from './view.js';
import fitted from './weights.json' with { type: 'json' };

/** What is known of how a message matches a query. Every signal runs from 0 to 1, and its score is their weighted sum. */
interface AllSignals {
  /** BM25 of the message. */
  keywords: number;
  /** The share of the question's word pairs that it has. */
  phrases: number;
  /** BM25 of it together with the turns around it. */
  nearbyKeywords: number;
  /** BM25 of its whole session. */
  sessionKeywords: number;
  /** How close its vector is to the question's. */
  meaning: number;
  /** The same for its closest clause. */
  clause: number;
  /** How well each word of the question is matched by some word of the message, synonyms included. */
  words: number;
  /** The same, where a word may also be matched in a nearby turn. */
  nearbyWords: number;
  /** The same, where a word may be matched in any shortlisted turn of its session. */
  sessionWords: number;
  /** Relevance feedback: how much more like the best few messages it is than like the rest of the shortlist. */
  feedback: number;
  /** How far it differs from the two turns before it. A reply that only repeats them scores low. */
  novelty: number;
  /** It answers a question that matches. */
  answers: number;
  /** The reply to it matches. */
  reply: number;
  /** A memory that cites it matches. */
  memory: number;
  /** Its speaker, or the person whom a memory of it is about, is named in the question. */
  speaker: number;
  /** It calls something in the question by another name. This makes up for the word that it can't match. */
  alias: number;
  /** It was said in or soon after the period that the question names. */
  date: number;
  /** It has a time or a number, and the question asks for one. */
  answerType: number;
  /** A person said it, unless the question is about what the assistant said. */
  author: number;
  /** A person speaks of themselves in it. */
  firstPerson: number;
  /** A person gives a standing instruction or a preference in it. */
  instruction: number;
  /** It isn't a question to another person. A question to an assistant counts as a statement. */
  statement: number;
  /** The optional cross-encoder's score. */
  reranker: number;
}

export type Signal = keyof AllSignals;
export type Signals = Partial<AllSignals>;

/** `npm run bench -- fit-ranking` fits the weights, except for the two signals that its data never has. */
const WEIGHTS: AllSignals = { ...fitted, alias: 1.2, reranker: 2.3 };

/** About what a perfect match gets, so that scores come out near the range from 0 to 1. */
const PERFECT_SCORE = 14;

/** What each signal adds to the score. */
export function contributions(signals: Signals): Record<string, number> {
  const entries = Object.entries(signals) as [Signal, number][];
  return Object.fromEntries(
    entries.map(([signal, value]) => [signal, (WEIGHTS[signal] * value) / PERFECT_SCORE]),
  );
}

export function scoreOf(signals: Signals): number {
  let sum = 0;
  for (const signal in signals) sum += WEIGHTS[signal as Signal] * (signals[signal as Signal] ?? 0);
  return sum / PERFECT_SCORE;
}

/** People tell of things mostly in the week after they happen, and seldom long before. */
const TOLD_AFTER_MS = 7 * DAY_MS;
const TOLD_BEFORE_MS = 2 * DAY_MS;

/** After this many of those spans the date signal is under 0.0001, and is not worked out. */
const MOST_SPANS = 10;

/** In words. A longer turn that ends in a question is usually an explanation, so `answers` ignores it. */
const LONGEST_QUESTION = 60;

/** The session signals count less for a query with fewer terms, whose answer is often a brief remark. */
const TERMS_OF_A_SPECIFIC_QUERY = 5;

/** They also count less for a query that asks for a list. */
const SESSION_SHARE_IN_A_LIST = 0.3;

/** The speaker signal of anyone but the first speaker named, whom a question is usually about. */
const LATER_NAMED_SPEAKER = 0.6;

/** The `answerType` signal of a number, where that of a time is 1. Many messages have a number. */
const HAS_NUMBER = 0.4;

/** When the query asks what the assistant said, a person's turn still counts this much, since it names the topic. */
const PERSON_BESIDE_ASSISTANT = 0.7;

/** How well a text matches by itself, from 0 to 1. Episodes and memories can be compared by it. */
export function ownMatch({ keywords, meaning }: Matches, index: number): number {
  return index === NONE ? 0 : ((keywords[index] ?? 0) + (meaning[index] ?? 0)) / 2;
}

/** Weights for the shortlist, set by hand. Keywords and meaning stand in for the late interaction that follows. */
const SHORTLIST_WEIGHTS = {
  keywords: 0.5,
  nearbyKeywords: 1.6,
  meaning: 2.1,
  meaningBefore: 0.5,
  session: 1.4,
};

/** A first score for every episode, from the signals that cost least. It only has to fill the shortlist. */
export function shortlistScores(stage: FirstStage): Float32Array {
  const { query, episodes, nearbyKeywords, sessionKeywords } = stage;
  const { view, keywords, meaning } = episodes;
  const { segment, visible, arrays } = view;
  const { previous, session } = segment.order;
  const { traits, saidAt, speakers } = segment.columns;
  const { period } = query;
  const sessionWeight = SHORTLIST_WEIGHTS.session * sessionShare(query);
  const byTraits = new Float32Array(256).map((_, traits) => scoreOfTraits(query, traits));
  // Indexed by a speaker's number plus one, because NONE is -1.
  const bySpeaker = arrays.floats(segment.speakersSeen + 1);
  for (const speaker of query.speakers) {
    const number = segment.numberOfSpeaker(speaker);
    if (number !== NONE) bySpeaker[number + 1] = WEIGHTS.speaker * speakerSignal(query, speaker);
  }
  const scores = arrays.floats(visible.length);
  for (let index = 0; index < scores.length; index++) {
    if (!visible[index]) continue;
    const before = previous[index] as number;
    scores[index] =
      SHORTLIST_WEIGHTS.keywords * (keywords[index] as number) +
      SHORTLIST_WEIGHTS.nearbyKeywords * (nearbyKeywords[index] as number) +
      SHORTLIST_WEIGHTS.meaning * (meaning[index] as number) +
      (before === NONE ? 0 : SHORTLIST_WEIGHTS.meaningBefore * (meaning[before] ?? 0)) +
      sessionWeight * (sessionKeywords[session[index] as number] ?? 0) +
      (period ? WEIGHTS.date * dateSignal(query, saidAt[index] as number) : 0) +
      (bySpeaker[(speakers[index] as number) + 1] as number) +
      (byTraits[traits[index] as number] as number);
  }
  return scores;
}

function scoreOfTraits(query: ParsedQuery, traits: number): number {
  return (
    WEIGHTS.answerType * answerTypeSignal(query, traits) +
    WEIGHTS.author * authorSignal(query, traits) +
    WEIGHTS.firstPerson * ofPerson(traits, Trait.firstPerson) +
    WEIGHTS.instruction * ofPerson(traits, Trait.instructs)
  );
}

/** An episode's signals that the cached index can give. Those of late interaction have stand-ins until it runs. */
export function indexSignals(stage: FirstStage, index: number): Signals {
  const { query, episodes } = stage;
  const { view } = episodes;
  const entry = entryAt(view, index);
  const session = view.segment.order.session[index] as number;
  const sessionKeywords = sessionShare(query) * (stage.sessionKeywords[session] ?? 0);
  const before = turnFrom(view, index, -1);
  const after = turnFrom(view, index, 1);
  const question = questionBefore(view, index);
  const askedOfPerson =
    entry.traits & Trait.endsAsking && after !== NONE && entryAt(view, after).traits & Trait.byPerson;
  return {
    keywords: episodes.keywords[index],
    phrases: episodes.phrases(index),
    nearbyKeywords: stage.nearbyKeywords[index],
    sessionKeywords,
    meaning: episodes.meaning[index],
    words: ownMatch(episodes, index),
    nearbyWords: stage.nearbyKeywords[index],
    sessionWords: sessionKeywords,
    answers: question && question.length <= LONGEST_QUESTION ? ownMatch(episodes, before) : 0,
    reply: ownMatch(episodes, after),
    instruction: ofPerson(entry.traits, Trait.instructs),
    speaker: speakerSignal(query, entry.speaker),
    alias: episodes.alias(index),
    date: dateSignal(query, entry.saidAt ?? Number.NaN),
    answerType: answerTypeSignal(query, entry.traits),
    author: authorSignal(query, entry.traits),
    firstPerson: ofPerson(entry.traits, Trait.firstPerson),
    statement: askedOfPerson ? 0 : 1,
  };
}

/** The turn before an episode, if it ends in a question. */
export function questionBefore(view: IndexView, index: number): IndexEntry | undefined {
  const before = turnFrom(view, index, -1);
  const entry = before === NONE ? undefined : entryAt(view, before);
  return entry && entry.traits & Trait.endsAsking ? entry : undefined;
}

export function sessionShare({ terms, wantsSeveral }: ParsedQuery): number {
  return Math.min(1, terms.length / TERMS_OF_A_SPECIFIC_QUERY) * (wantsSeveral ? SESSION_SHARE_IN_A_LIST : 1);
}

function speakerSignal({ speakers, chiefSpeakers }: ParsedQuery, speaker: string): number {
  if (speakers.size === 0 || !speakers.has(speaker)) return 0;
  return chiefSpeakers.has(speaker) ? 1 : LATER_NAMED_SPEAKER;
}

function dateSignal({ period }: ParsedQuery, saidAt: number): number {
  if (!period || Number.isNaN(saidAt)) return 0;
  const spans = Math.max(0, (period.start - saidAt) / TOLD_BEFORE_MS, (saidAt - period.end) / TOLD_AFTER_MS);
  return spans < MOST_SPANS ? Math.exp(-spans) : 0;
}

function answerTypeSignal({ wantsTime, wantsNumber }: ParsedQuery, traits: number): number {
  if (wantsTime) return traits & Trait.namesTime ? 1 : 0;
  return wantsNumber && traits & Trait.namesNumber ? HAS_NUMBER : 0;
}

function authorSignal({ wantsAssistant }: ParsedQuery, traits: number): number {
  if (traits & Trait.byPerson) return wantsAssistant ? PERSON_BESIDE_ASSISTANT : 1;
  return wantsAssistant && traits & Trait.byAssistant ? 1 : 0;
}

function ofPerson(traits: number, trait: number): number {
  return traits & Trait.byPerson && traits & trait ? 1 : 0;
}
