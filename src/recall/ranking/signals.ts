import { DAY_MS } from '../../memory/time.js';
import { type Entry, Trait } from '../../storage/search/entry.js';
import { NONE } from '../../storage/search/shelf.js';
import type { Inquiry } from './inquiry.js';
import type { FullSurvey, Matches } from './survey.js';
import { entryAt, turnFrom } from './view.js';
import { type Signals, WEIGHTS } from './weights.js';

/** People tell of things mostly in the week after they happen, and seldom long before. */
const TOLD_AFTER_MS = 7 * DAY_MS;
const TOLD_BEFORE_MS = 2 * DAY_MS;

/** A longer turn that ends in a question is an explanation with an offer of more, not a question. */
const LONGEST_QUESTION = 60;

/** How well a text matches by itself, from 0 to 1. Episodes and memories can be compared by it. */
export function ownMatch({ keywords, meaning }: Matches, index: number): number {
  return index === NONE ? 0 : ((keywords[index] ?? 0) + (meaning[index] ?? 0)) / 2;
}

/**
 * A first score for every episode, from the signals that cost least. It only has to get the right ones onto the
 * shortlist, so keywords and meaning also stand in for the word matching that comes later.
 */
export function roughScores(survey: FullSurvey): Float32Array {
  const { inquiry, episodes, nearbyKeywords, sittingKeywords } = survey;
  const { view, keywords, meaning } = episodes;
  const { entries, previous, sitting } = view.shelf;
  const scores = new Float32Array(view.visible.length);
  for (let index = 0; index < scores.length; index++) {
    if (!view.visible[index]) continue;
    const entry = entries[index] as Entry;
    const before = previous[index] as number;
    scores[index] =
      1.2 * (keywords[index] as number) +
      2.2 * (nearbyKeywords[index] as number) +
      2.8 * (meaning[index] as number) +
      (before === NONE ? 0 : 0.8 * (meaning[before] ?? 0)) +
      WEIGHTS.sittingKeywords * (sittingKeywords[sitting[index] as number] as number) +
      WEIGHTS.date * dateSignal(inquiry, entry) +
      WEIGHTS.answerType * answerTypeSignal(inquiry, entry) +
      WEIGHTS.firstPerson * firstPersonSignal(entry) +
      0.7 * WEIGHTS.speaker * speakerSignal(inquiry, entry) +
      0.5 * WEIGHTS.author * authorSignal(inquiry, entry);
  }
  return scores;
}

/** An episode's signals that the resident index can give. Until words are matched, keywords stand in for that. */
export function residentSignals(survey: FullSurvey, index: number): Signals {
  const { inquiry, episodes } = survey;
  const { view } = episodes;
  const entry = entryAt(view, index);
  const sitting = view.shelf.sitting[index] as number;
  const before = turnFrom(view, index, -1);
  return {
    keywords: episodes.keywords[index],
    phrases: episodes.phrases(index),
    nearbyKeywords: survey.nearbyKeywords[index],
    sittingKeywords: survey.sittingKeywords[sitting],
    meaning: episodes.meaning[index],
    sittingMeaning: survey.sittingMeaning[sitting],
    words: episodes.keywords[index],
    nearbyWords: survey.nearbyKeywords[index],
    answers: before !== NONE && isQuestion(entryAt(view, before)) ? ownMatch(episodes, before) : 0,
    reply: ownMatch(episodes, turnFrom(view, index, 1)),
    names: episodes.names(index),
    speaker: speakerSignal(inquiry, entry),
    date: dateSignal(inquiry, entry),
    answerType: answerTypeSignal(inquiry, entry),
    author: authorSignal(inquiry, entry),
    firstPerson: firstPersonSignal(entry),
    statement: entry.traits & Trait.endsAsking ? 0 : 1,
  };
}

export function isQuestion({ traits, length }: Entry): boolean {
  return (traits & Trait.endsAsking) !== 0 && length <= LONGEST_QUESTION;
}

function speakerSignal({ speakers }: Inquiry, { speaker }: Entry): number {
  return speakers.size > 0 && speakers.has(speaker) ? 1 : 0;
}

function dateSignal({ period }: Inquiry, { saidAt }: Entry): number {
  if (!period || saidAt === null) return 0;
  if (saidAt < period.start) return Math.exp((saidAt - period.start) / TOLD_BEFORE_MS);
  return saidAt > period.end ? Math.exp((period.end - saidAt) / TOLD_AFTER_MS) : 1;
}

function answerTypeSignal({ wantsTime, wantsNumber }: Inquiry, { traits }: Entry): number {
  if (wantsTime && traits & Trait.namesTime) return 1;
  return wantsNumber && traits & Trait.namesNumber ? 0.4 : 0;
}

function authorSignal({ wantsAssistant }: Inquiry, { traits }: Entry): number {
  if (traits & Trait.byPerson) return wantsAssistant ? 0.7 : 1;
  return wantsAssistant && traits & Trait.byAssistant ? 1 : 0;
}

function firstPersonSignal({ traits }: Entry): number {
  return traits & Trait.byPerson && traits & Trait.firstPerson ? 1 : 0;
}
