import { DAY_MS, toMs } from '../../../memory/time.js';
import type { Recollection } from '../../operations.js';
import { findDates } from '../dates/find-dates.js';
import type { Question } from './read-question.js';
import { sentenceStretches } from './sentences.js';
import { impliedTerms, termsOf } from './terms.js';
import { WEIGHTS } from './weights.js';

export interface Sentence {
  item: Recollection;
  start: number;
  end: number;
  text: string;
  /** How well it, or the text around it, has each term of the question: from 0 to 1. */
  matches: Map<string, number>;
  /** The share of the question that it covers, rare terms counting most. */
  coverage: number;
  /** It is in the voice of someone other than the person asked about, and speaks of them. */
  foreign: boolean;
  /** How likely it is to hold the answer, before it is read. */
  merit: number;
}

const MOST_ITEMS = 60;
const MOST_CHARACTERS = 4_000;
/** Things are often told some days after they happen. */
const TOLD_WITHIN_MS = 7 * DAY_MS;

/** Every sentence of the memories, most promising first. */
export function weighSentences(question: Question, memories: Recollection[]): Sentence[] {
  const items = memories.slice(0, MOST_ITEMS);
  const rarities = raritiesOf(question.terms, items);
  const whole = [...rarities.values()].reduce((sum, rarity) => sum + rarity, 0) || 1;

  const sentences = items.flatMap((item, rank) => {
    const nearby = new Set(termsOf(`${item.text.slice(0, MOST_CHARACTERS)}\n${item.repliesTo ?? ''}`));
    return sentenceStretches(item.text.slice(0, MOST_CHARACTERS)).map(({ start, end }): Sentence => {
      const text = item.text.slice(start, end);
      const [own, implied] = [new Set(termsOf(text)), impliedTerms(text, item.statement?.predicate)];
      const strength = (term: string): number =>
        own.has(term) ? 1 : implied.has(term) ? WEIGHTS.implied : nearby.has(term) ? WEIGHTS.nearby : 0;
      const matches = new Map(question.terms.map((term) => [term, strength(term)]));
      const coverage =
        [...rarities].reduce((sum, [term, rarity]) => sum + rarity * strength(term), 0) / whole;
      const foreign = isForeign(question, item, text);
      const merit =
        WEIGHTS.coverage * coverage -
        WEIGHTS.rank * Math.log1p(rank) -
        WEIGHTS.otherSpeaker * Number(foreign) -
        WEIGHTS.untrusted * Number(isUntrusted(item) !== question.aboutAssistant) -
        WEIGHTS.asking * Number(text.endsWith('?')) +
        WEIGHTS.claim * Number(item.speaker === undefined) +
        WEIGHTS.outdated * Number(item.outdated ?? false) * (wantsHistory(question) ? 1 : -0.5) +
        WEIGHTS.period * Number(isInPeriod(question, item, text));
      return { item, start, end, text, matches, coverage, foreign, merit };
    });
  });
  return sentences.sort((a, b) => b.merit - a.merit);
}

export function wantsHistory({ outlook }: Question): boolean {
  return outlook === 'previous' || outlook === 'first';
}

export function isUntrusted({ origin = 'human' }: Recollection): boolean {
  return origin !== 'human' && origin !== 'import';
}

/** A term that every memory has doesn't tell them apart. */
function raritiesOf(terms: string[], items: Recollection[]): Map<string, number> {
  const held = items.map(({ text }) => new Set(termsOf(text.slice(0, MOST_CHARACTERS))));
  const count = (term: string): number => held.filter((set) => set.has(term)).length;
  return new Map(terms.map((term) => [term, Math.log(2 + items.length / Math.max(1, count(term)))]));
}

function isForeign({ speakers }: Question, { speaker, statement }: Recollection, text: string): boolean {
  if (speakers.length === 0) return false;
  const names = new Set(speakers.flatMap(termsOf));
  if (speaker === undefined)
    return !termsOf(`${statement?.entity ?? ''} ${text}`).some((term) => names.has(term));
  if (speakers.includes(speaker)) return false;
  // A name that only greets someone says nothing about them.
  const body = text.replace(/(?:^|, |\b(?:hey|hi|hello|thanks|wow) )\p{Lu}\p{L}+(?=[,.!?])/giu, ' ');
  return !termsOf(body).some((term) => names.has(term));
}

function isInPeriod({ dates }: Question, { date }: Recollection, text: string): boolean {
  const said = toMs(date);
  return dates.some(({ first, last }) => {
    if (said !== undefined && said >= Date.parse(first) && said <= Date.parse(last) + TOLD_WITHIN_MS)
      return true;
    return findDates(text, date).some((told) => told.first <= last && told.last >= first);
  });
}
