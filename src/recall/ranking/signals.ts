import { DAY_MS } from '../../memory/time.js';
import { type Entry, Trait } from '../../storage/search/entry.js';
import { NONE } from '../../storage/search/segment.js';
import type { Inquiry } from './inquiry.js';
import type { FullSurvey, Matches } from './survey.js';
import { entryAt, turnFrom, type View } from './view.js';
import { type Signals, WEIGHTS } from './weights.js';

/** People tell of things mostly in the week after they happen, and seldom long before. */
const TOLD_AFTER_MS = 7 * DAY_MS;
const TOLD_BEFORE_MS = 2 * DAY_MS;

/** A longer turn that ends in a question is an explanation with an offer of more, not a question. */
const LONGEST_QUESTION = 60;

/** A query with fewer terms is broad, and is answered by passing remarks, so a session's topic says less. */
const TERMS_OF_A_SPECIFIC_QUERY = 5;

/** The same goes for a list. */
const SESSION_SHARE_IN_A_LIST = 0.3;

/** A question is mostly about the first speaker whom it names. */
const LATER_NAMED_SPEAKER = 0.6;

/** Numbers are in many messages, so one says less than a time does. */
const NUMBER_BESIDE_TIME = 0.4;

/** Asked what the assistant said, a person's turn still tells what it was about. */
const PERSON_BESIDE_ASSISTANT = 0.7;

/** How well a text matches by itself, from 0 to 1. Episodes and memories can be compared by it. */
export function ownMatch({ keywords, meaning }: Matches, index: number): number {
  return index === NONE ? 0 : ((keywords[index] ?? 0) + (meaning[index] ?? 0)) / 2;
}

/** Weights for the shortlist, where keywords and meaning also stand in for the word matching that comes later. */
const ROUGH = { keywords: 0.5, nearbyKeywords: 1.6, meaning: 2.1, meaningBefore: 0.5, sitting: 1.4 };

/** A first score for every episode, from the signals that cost least. It only has to fill the shortlist. */
export function roughScores(survey: FullSurvey): Float32Array {
  const { inquiry, episodes, nearbyKeywords, sittingKeywords } = survey;
  const { view, keywords, meaning } = episodes;
  const { segment, visible, arrays } = view;
  const { previous, sitting } = segment.order;
  const { traits, saidAt, speakers } = segment.columns;
  const { period } = inquiry;
  const sittingWeight = ROUGH.sitting * sessionShare(inquiry);
  const byTraits = new Float32Array(256).map((_, traits) => scoreOfTraits(inquiry, traits));
  // By a speaker's number plus one, so that NONE has a place.
  const bySpeaker = arrays.floats(segment.speakersSeen + 1);
  for (const speaker of inquiry.speakers) {
    const number = segment.numberOfSpeaker(speaker);
    if (number !== NONE) bySpeaker[number + 1] = WEIGHTS.speaker * speakerSignal(inquiry, speaker);
  }
  const scores = arrays.floats(visible.length);
  for (let index = 0; index < scores.length; index++) {
    if (!visible[index]) continue;
    const before = previous[index] as number;
    scores[index] =
      ROUGH.keywords * (keywords[index] as number) +
      ROUGH.nearbyKeywords * (nearbyKeywords[index] as number) +
      ROUGH.meaning * (meaning[index] as number) +
      (before === NONE ? 0 : ROUGH.meaningBefore * (meaning[before] ?? 0)) +
      sittingWeight * (sittingKeywords[sitting[index] as number] ?? 0) +
      (period ? WEIGHTS.date * dateSignal(inquiry, saidAt[index] as number) : 0) +
      (bySpeaker[(speakers[index] as number) + 1] as number) +
      (byTraits[traits[index] as number] as number);
  }
  return scores;
}

function scoreOfTraits(inquiry: Inquiry, traits: number): number {
  return (
    WEIGHTS.answerType * answerTypeSignal(inquiry, traits) +
    WEIGHTS.author * authorSignal(inquiry, traits) +
    WEIGHTS.firstPerson * ofPerson(traits, Trait.firstPerson) +
    WEIGHTS.instruction * ofPerson(traits, Trait.instructs)
  );
}

/** An episode's signals that the cached index can give. Until words are matched, keywords stand in for that. */
export function indexSignals(survey: FullSurvey, index: number): Signals {
  const { inquiry, episodes } = survey;
  const { view } = episodes;
  const entry = entryAt(view, index);
  const sitting = view.segment.order.sitting[index] as number;
  const sessionKeywords = sessionShare(inquiry) * (survey.sittingKeywords[sitting] ?? 0);
  const before = turnFrom(view, index, -1);
  const after = turnFrom(view, index, 1);
  const question = questionBefore(view, index);
  const askedOfPerson =
    entry.traits & Trait.endsAsking && after !== NONE && entryAt(view, after).traits & Trait.byPerson;
  return {
    keywords: episodes.keywords[index],
    phrases: episodes.phrases(index),
    nearbyKeywords: survey.nearbyKeywords[index],
    sessionKeywords,
    meaning: episodes.meaning[index],
    words: ownMatch(episodes, index),
    nearbyWords: survey.nearbyKeywords[index],
    sessionWords: sessionKeywords,
    answers: question && question.length <= LONGEST_QUESTION ? ownMatch(episodes, before) : 0,
    reply: ownMatch(episodes, after),
    instruction: ofPerson(entry.traits, Trait.instructs),
    speaker: speakerSignal(inquiry, entry.speaker),
    alias: episodes.alias(index),
    date: dateSignal(inquiry, entry.saidAt ?? Number.NaN),
    answerType: answerTypeSignal(inquiry, entry.traits),
    author: authorSignal(inquiry, entry.traits),
    firstPerson: ofPerson(entry.traits, Trait.firstPerson),
    statement: askedOfPerson ? 0 : 1,
  };
}

/** The turn before an episode, if it ends in a question. */
export function questionBefore(view: View, index: number): Entry | undefined {
  const before = turnFrom(view, index, -1);
  const entry = before === NONE ? undefined : entryAt(view, before);
  return entry && entry.traits & Trait.endsAsking ? entry : undefined;
}

export function sessionShare({ terms, wantsSeveral }: Inquiry): number {
  return Math.min(1, terms.length / TERMS_OF_A_SPECIFIC_QUERY) * (wantsSeveral ? SESSION_SHARE_IN_A_LIST : 1);
}

function speakerSignal({ speakers, chiefSpeakers }: Inquiry, speaker: string): number {
  if (speakers.size === 0 || !speakers.has(speaker)) return 0;
  return chiefSpeakers.has(speaker) ? 1 : LATER_NAMED_SPEAKER;
}

function dateSignal({ period }: Inquiry, saidAt: number): number {
  if (!period || Number.isNaN(saidAt)) return 0;
  if (saidAt < period.start) return Math.exp((saidAt - period.start) / TOLD_BEFORE_MS);
  return saidAt > period.end ? Math.exp((period.end - saidAt) / TOLD_AFTER_MS) : 1;
}

function answerTypeSignal({ wantsTime, wantsNumber }: Inquiry, traits: number): number {
  if (wantsTime) return traits & Trait.namesTime ? 1 : 0;
  return wantsNumber && traits & Trait.namesNumber ? NUMBER_BESIDE_TIME : 0;
}

function authorSignal({ wantsAssistant }: Inquiry, traits: number): number {
  if (traits & Trait.byPerson) return wantsAssistant ? PERSON_BESIDE_ASSISTANT : 1;
  return wantsAssistant && traits & Trait.byAssistant ? 1 : 0;
}

function ofPerson(traits: number, trait: number): number {
  return traits & Trait.byPerson && traits & trait ? 1 : 0;
}
