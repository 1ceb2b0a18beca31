import { sentenceStretches } from '../../../english/prose.js';
import type { Labels, Selection, Selector, SelectorInput } from './selection.js';

const FIRST_PERSON =
  /^(?:I|My|We|Our|The user)\b(?!['’]d| (?:would|could|might|wish|wonder|think|need|want)\b)/i;
const STANDING_RULE = /^(?:always|never) \w/i;
const SETTING = /^The [\w -]{1,60} is \D{0,20}\d/;
const LIKING = /^I (?:\w+ ){0,2}(?:like|love|enjoy|prefer|hate|dislike)\b/i;
const CHANGE = /\b(?:now|no longer|any ?more|moved|switched|instead)\b/i;
const AT_WORK = /^(?:we|our)\b/i;
/** Two statements joined by "and". */
const CLAUSE_BREAK = /,? (?:and|but) (?=(?:I|my|we|our)\b)/gi;
const FEWEST_WORDS = 3;

/** For when the trained selector is off or not downloaded: plain first-person statements, settings and standing rules. */
export const plainSelector: Selector = {
  select: async (passages) => passages.map(statementsIn),
  label: async (passages) => passages.map(({ utterance }) => labelsOf(utterance.text)),
};

function statementsIn({ utterance: { text, setting }, window }: SelectorInput): Selection[] {
  const from = window.words[0]?.start ?? 0;
  const starts = new Set(window.words.map(({ start }) => start));
  const read =
    setting === 'agent' || setting === 'proposal' ? '' : text.slice(from, window.words.at(-1)?.end);
  return sentenceStretches(read).flatMap((sentence) => {
    const whole = read.slice(sentence.start, sentence.end).replace(/^[-*] +/, '');
    const offset = from + sentence.end - whole.length;
    if (whole.endsWith('?') || !starts.has(offset)) return [];
    let position = 0;
    return whole.split(CLAUSE_BREAK).flatMap((clause) => {
      position = whole.indexOf(clause, position);
      const words = clause.replace(/[.!]{1,3}$/, '');
      const isStatement =
        FIRST_PERSON.test(words) ||
        SETTING.test(words) ||
        (setting === 'assistant' && STANDING_RULE.test(words));
      if (!isStatement || words.split(' ').length < FEWEST_WORDS) return [];
      const start = offset + position;
      return { ...labelsOf(words), start, end: start + words.length, words, borrowed: [], confidence: 1 };
    });
  });
}

function labelsOf(words: string): Labels {
  const flags = [...(CHANGE.test(words) ? ['change'] : []), ...(AT_WORK.test(words) ? ['work'] : [])];
  if (STANDING_RULE.test(words)) return { kind: 'rule', permanence: 'stable', importance: 0.8, flags };
  return { kind: LIKING.test(words) ? 'preference' : 'fact', permanence: 'stable', importance: 0.6, flags };
}
