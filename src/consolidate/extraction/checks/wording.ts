import { nameKey } from '../../../memory/records/statement.js';
import { INTENTION, NEGATION } from '../../../memory/text/modality.js';
import { contentStems } from '../../../memory/text/spans.js';

// Patterns of English wording that suggest a misreading. They can only raise doubts, so text in other languages passes.

export const ENGLISH = /\b(?:the|i['’]m|i|my|we|our|you|is|are|has|have|and|of|to|with|at)\b/i;
export const FIRST_PERSON = /\b(?:i|my|me)\b/i;
export const OTHER_PERSON = /\b(?:you|your|we|our|us|he|his|she|her|they|their)\b/i;

const NEGATIVE_IN_MEANING =
  /\b(?:without|none|dont|dislikes?|hates?|avoids?|stopped|quit|left|gave up|former(?:ly)?|un(?:able|willing|sure|necessary|available)|forbid\w*|prohibit\w*|ban(?:ned)?|disallow\w*|refus\w+|declin\w+|lacks?)\b/;

/** A negation, or a word that a paraphrase may put for one. */
export const NEGATIVE = new RegExp(`${NEGATION.source}|${NEGATIVE_IN_MEANING.source}`, 'i');

/** Captures the word that a negation applies to, skipping auxiliaries such as "need to". */
const NEGATED_WORD =
  /(?:n['’]t|\bnot|\bnever|\bcannot|\bno longer) (?:(?:really|ever|even|a|an|be|(?:need|have|want) (?:you )?to) ){0,3}(?!(?:only|just)\b)(\p{L}+)/giu;

export const CHANGE =
  /\b(?:now|nowadays|lately|currently|these days|any ?more|instead|actually|correction|switch\w*|chang\w+|replac\w+|moved|used to|rather than|turns out|wrong|meant|update|gone|went|from now|going forward)\b/i;

/** A reply that opens by agreeing, and takes nothing back. */
export const ASSENT =
  /^\W*(?:ye(?:s|ah|p)|yup|sure|ok(?:ay)?|agreed?|right|correct|exactly|fine|great|perfect|good|sounds|works|let['’]s|go|do)\b(?!.*(?:\b(?:but|not?|instead|rather|later|think)\b|n['’]t|\?))/is;

/** A reply that denies, doubts or asks. */
export const DISSENT = new RegExp(
  `${NEGATION.source}|\\?|\\b(?:nope|nah|wrong|doubt|maybe|hm+|rather)\\b`,
  'i',
);

export const QUESTION = /[?？]["'”’)\s]*$/;

/** A yes-or-no question about the speaker, such as "Do I live in Rome?", which states no fact. */
export const SELF_QUESTION = /^(?:do|does|did|am|is|are|was|were|have|has) (?:i|we|my|our)\b[^.!]*\?\s*$/i;

export const SUPPOSITION = /(?:^|\b(?:but|and|so|what) )(?:if|suppose|imagine|i wish)\b[^,.;!?]*/gi;

/** What is only possible or intended, up to the end of its clause. */
export const TENTATIVE = new RegExp(`${INTENTION.source}[^,.;!?]*`, 'gi');

/** A greeting or an acknowledgement, with at most a few plain words after it. */
export const PLEASANTRY =
  /^(?:[Hh](?:i|ello|ey)|[Gg]ood (?:morning|afternoon|evening|night)|[Tt]hank(?:s| you)|[Oo][Kk](?:ay)?|[Bb]ye)(?:[ ,!.]+[a-z]+){0,3}[ !.]*$/;

export const LOG_LINE =
  /^\W{0,3}\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^\W{0,3}(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b/;

/** Whether a text has a name, or one of its words, as a whole word. */
export function mentions(text: string, name: string): boolean {
  const stems = contentStems(text);
  const wanted = [...contentStems(name)];
  return wanted.length > 0 ? wanted.some((stem) => stems.has(stem)) : nameKey(text).includes(nameKey(name));
}

/** Whether a text negates a word that a claim, which negates nothing, asserts. */
export function denies(text: string, claim: string): boolean {
  if (NEGATIVE.test(claim)) return false;
  const claimed = contentStems(claim);
  const asserted = contentStems(text.replace(NEGATED_WORD, ' '));
  const denied = [...text.matchAll(NEGATED_WORD)].flatMap(([, word = '']) => [...contentStems(word)]);
  return denied.some((stem) => claimed.has(stem) && !asserted.has(stem));
}

/** A claim without a name. Speakers say "I", so their name must not count among the words to be found. */
export function withoutName(claim: string, name: string | undefined): string {
  if (!name) return claim;
  const pattern = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return claim.replace(new RegExp(`(?<![a-z])${pattern}(?![a-z])`, 'giu'), ' ');
}
