import { findDates } from '../../../../english/dates.js';
import { type Passage, proseOf, sentenceStretches } from '../../../../english/prose.js';
import { wantsHistory } from '../../../../english/question-form.js';
import { nameKey } from '../../../../memory/records/statement.js';
import { DAY_MS, toMs } from '../../../../memory/time.js';
import type { Recollection } from '../../../operations.js';
import type { Question } from '../read-question.js';
import { impliedTerms, termsOf } from '../terms.js';
import { type Signals, scoreOf } from '../weights.js';
import { isInvented } from './doubts.js';
import { withoutGreetings } from './without-greetings.js';

export interface Sentence {
  item: Recollection;
  start: number;
  end: number;
  text: string;
  /** The terms that it has or implies. */
  own: ReadonlySet<string>;
  /** The same, with those of its whole message and of the question that this answers. */
  around: ReadonlySet<string>;
  signals: Signals & { sentence: number; context: number; prompt: number; recall: number };
  /** How likely it is to hold the answer, before it is read. */
  merit: number;
}

/** These two only bound the time. */
const MOST_ITEMS = 60;
const MOST_CHARACTERS = 4_000;
/** Things are often told some days after they happen. */
const TOLD_WITHIN_MS = 7 * DAY_MS;
/** What "car" is worth for "Kia", against the word itself. */
const IMPLIED = 0.8;

/** Beyond this many terms, a longer sentence is no likelier to answer. */
const MOST_NEWS = 8;

const OF_SELF = /\b(?:i|im|me|my|we|our|us)\b/i;
const OF_LISTENER = /\b(?:you|your|ya)\b/i;

/** Every sentence of the memories, most promising first. */
export function weighSentences(question: Question, memories: Recollection[]): Sentence[] {
  // A summary only retells its sources, and sets old values beside new ones.
  const stated = memories.filter(
    ({ statement }) => statement?.kind !== 'insight' && statement?.kind !== 'summary',
  );
  const items = (stated.length > 0 ? stated : memories).slice(0, MOST_ITEMS);
  const coverageOf = coverageAmong(question.terms, items);

  const sentences = items.flatMap((item, rank) => {
    const whole = item.text.slice(0, MOST_CHARACTERS);
    const isClaim = item.speaker === undefined;
    const prompt = promptOf(item);
    const prose = isClaim ? undefined : proseOf(whole);
    const meant = (text: string): Meaning => ({
      stated: new Set(termsOf(text)),
      implied: impliedTerms(text, item.statement?.predicate),
    });
    const [asked, around] = [meant(prompt), meant(`${prompt}\n${item.replaces ?? ''}\n${whole}`)];

    return sentenceStretches(whole).map(({ start, end }): Sentence => {
      const text = whole.slice(start, end);
      const own = meant(text);
      const isQuoted = prose !== undefined && isOthersWords(whole, prose, start, end);
      const signals = {
        sentence: coverageOf(own),
        context: coverageOf(around),
        prompt: coverageOf(asked),
        recall: item.score ?? 1 - rank / MOST_ITEMS,
        news: Math.log1p(
          Math.min(MOST_NEWS, [...own.stated].filter((term) => !question.terms.includes(term)).length),
        ),
        foreign: isAnothersAccount(question, item, text),
        untrusted:
          !isWantedVoice(question, item) || (!isUntrusted(item) && (isQuoted || isInvented(item, start))),
        outward: !isClaim && !question.aboutAssistant && isOutward(text),
        ownClaim: isClaim && (question.firstPerson || question.speakers.length === 0),
        claim: isClaim && !question.firstPerson && question.speakers.length > 0,
        attribute: givesAttribute(question, item),
        outdated: item.outdated && (wantsHistory(question) ? -1 : 1),
        period: isInPeriod(question, item, text),
      };
      return {
        item,
        start,
        end,
        text,
        own: allOf(own),
        around: allOf(around),
        signals,
        merit: scoreOf(signals),
      };
    });
  });
  return sentences.sort((a, b) => b.merit - a.merit);
}

interface Meaning {
  stated: Set<string>;
  implied: Set<string>;
}

function allOf({ stated, implied }: Meaning): Set<string> {
  return new Set([...stated, ...implied]);
}

/** Measures the share of a question that a text covers. A term that every memory has counts least. */
function coverageAmong(terms: string[], items: Recollection[]): (text: Meaning) => number {
  const held = items.map(({ text }) => new Set(termsOf(text.slice(0, MOST_CHARACTERS))));
  const rarities = terms.map((term) => {
    const count = held.filter((set) => set.has(term)).length;
    return { term, rarity: Math.log(2 + items.length / Math.max(1, count)) };
  });
  const whole = rarities.reduce((sum, { rarity }) => sum + rarity, 0) || 1;
  return ({ stated, implied }) => {
    const strength = (term: string): number => (stated.has(term) ? 1 : implied.has(term) ? IMPLIED : 0);
    return rarities.reduce((sum, { term, rarity }) => sum + rarity * strength(term), 0) / whole;
  };
}

/** What the message before asked or said of this one's speaker. The rest of it is its own speaker's news. */
export function promptOf({ repliesTo = '' }: Recollection): string {
  return sentenceStretches(repliesTo)
    .map(({ start, end }) => repliesTo.slice(start, end))
    .filter(isOutward)
    .slice(-2)
    .join(' ');
}

function isOutward(text: string): boolean {
  return text.endsWith('?') || (OF_LISTENER.test(text) && !OF_SELF.test(text));
}

/** Only for the present: which earlier value is wanted is for the other signals to say. */
function givesAttribute({ attribute, outlook }: Question, { statement, outdated }: Recollection): boolean {
  if (!attribute || outlook !== 'present' || outdated || statement?.predicate !== attribute.predicate)
    return false;
  return nameKey(statement.entity ?? '') === nameKey(attribute.entity);
}

/** A sentence ends in pasted text, or all of it is inside quotation marks. */
function isOthersWords(text: string, prose: Passage[], start: number, end: number): boolean {
  const lastWord = start + text.slice(start, end).trimEnd().lastIndexOf(' ') + 1;
  if (prose.every((passage) => passage.end <= lastWord || passage.start > lastWord)) return true;
  const opened = (text.slice(0, start + 1).match(/["“”]/g)?.length ?? 0) % 2 === 1;
  return opened && !/["”]/.test(text.slice(start + 1, lastWord)) && /["”]/.test(text.slice(lastWord));
}

function isWantedVoice({ aboutAssistant, aboutChat }: Question, item: Recollection): boolean {
  if (aboutAssistant) return item.origin === 'model';
  return !isUntrusted(item) || (aboutChat && item.origin === 'model');
}

function isUntrusted({ origin = 'human' }: Recollection): boolean {
  return origin !== 'human' && origin !== 'import';
}

function isAnothersAccount(
  { speakers }: Question,
  { speaker, statement }: Recollection,
  text: string,
): boolean {
  if (speakers.length === 0) return false;
  const names = new Set(speakers.flatMap(termsOf));
  if (speaker === undefined)
    return !termsOf(`${statement?.entity ?? ''} ${text}`).some((term) => names.has(term));
  if (speakers.includes(speaker)) return false;
  return !termsOf(withoutGreetings(text, speakers)).some((term) => names.has(term));
}

function isInPeriod({ dates }: Question, { date }: Recollection, text: string): boolean {
  const said = toMs(date);
  return dates.some(({ first, last }) => {
    if (said !== undefined && said >= Date.parse(first) && said <= Date.parse(last) + TOLD_WITHIN_MS)
      return true;
    return findDates(text, date).some((told) => told.first <= last && told.last >= first);
  });
}
