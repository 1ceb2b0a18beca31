import { CLOSED_CLASSES } from '../../../english/grammar.js';
import { isKnown } from '../../../english/lexicon.js';
import { tag } from '../../../english/tag.js';
import { hasForm, is, pastAdverbs, says, tokenize } from '../../../english/tokens.js';
import type { Word } from '../../../english/words.js';
import type { Range } from '../../../memory/text/spans.js';
import type { WordScores } from '../../../models/encoder-interfaces.js';
import classes from '../classes.json' with { type: 'json' };
import { argmax, softmax } from '../scores.js';
import type { WordSpan } from './cut-spans.js';
import type { Labels, Selection } from './selection.js';
import type { Utterance } from './windows.js';

/** The class of insertion that follows the supplied words. */
const BORROWS = classes.suppliedWords.length + 1;
const MAX_BORROWED_WORDS = 30;
/** A wrong noun makes a false memory, so the selector must be this sure of where the phrase ends. */
const SURE_OF_SOURCE = 0.45;

/** Only words that carry no fact of their own may be left out with nothing in their place. */
const DROPPABLE = /^(?:[,:()—–*-]|that|who|which|of|do|so|as|and|being)$/i;
/** These never give way to a borrowed phrase. */
const NAME_OR_NUMBER = /\p{N}|^\p{Lu}\p{L}/u;
const DENIAL = /^(?:no|not|never|nope|nah|'t)$/i;
const COPULA = /^(?:is|are|am|'m|'re)$/;
const SUPPLIED_VERB = /\b(?:is|are|am|was|have|had)\b/;
/** Words that open with the sound of a vowel. */
const TAKES_AN =
  /^(?:(?![Ee]u|[Oo]ne\b|[Uu](?:ni|s[eu]|k|t[ei]|ro)|U[A-Z])[aeiouAEIOU]|[Hh](?:our|onou?r)|[FHLMNRSX][A-Z]{1,2}\b|8|1[18]\b)/;
const ENDINGS: Record<string, string> = {
  "'s": 'is',
  "'re": 'are',
  "'ve": 'have',
  "'ll": 'will',
  "'d": 'would',
};
const TURNED_ROUND: Record<string, string> = { your: 'my', my: 'your', you: 'I', i: 'you' };

/** Under this, the words as they were said get a reading too. */
const SURE_OF_EDIT = 0.9;

/** One way to put a span, and how likely the selector finds it. */
export type Rendering = Pick<Selection, 'words' | 'borrowed'> & { likelihood: number };

/** A span with its edits made and, if one of them is in doubt, as it was said. */
export function renderingsOf(
  utterance: Utterance,
  words: Word[],
  scores: WordScores,
  span: WordSpan,
): Rendering[] {
  const said = utterance.text.slice(words[span.first]?.start, words[span.last]?.end);
  const asSaid = { words: withBracketsClosed(said), borrowed: [] };
  if (utterance.setting === 'proposal') return [{ ...asSaid, likelihood: 1 }];
  const wanted = (scores.insertion ?? []).slice(span.first, span.last + 1).filter((row) => argmax(row) > 0);
  const likelihood = Math.min(1, ...wanted.map((row) => Math.max(...softmax([...row]))));
  const completed = completeSentence(utterance, words, scores, span);
  if (!completed) return [{ ...asSaid, likelihood: 1 }];
  const isInDoubt = likelihood < SURE_OF_EDIT && completed.words !== said;
  return [{ ...completed, likelihood }, ...(isInDoubt ? [{ ...asSaid, likelihood: 1 - likelihood }] : [])];
}

/** The other party's words, as the speaker would put them. */
export function turnedRound(words: string): string {
  return words.replace(
    /\b(?:your|my|you|I)\b(?![/.-]\w)/gi,
    (word) => TURNED_ROUND[word.toLowerCase()] ?? word,
  );
}

/**
 * A span's words with the selector's edits made: a supplied subject or verb, or a phrase copied from nearby in
 * place of a pronoun. Nothing if it needs a phrase and is unsure which.
 */
function completeSentence(
  { before, text }: Utterance,
  words: Word[],
  scores: WordScores,
  { first, last }: WordSpan,
): Pick<Selection, 'words' | 'borrowed'> | undefined {
  const copy = ({ start, end }: Range): string =>
    start >= 0 ? text.slice(start, end) : turnedRound(`${before}\n`.slice(start, end));
  const borrowed: Range[] = [];
  let hasVerb = words.slice(first, last + 1).some(({ text }) => COPULA.test(text.trim()));
  const own = ` ${text.slice(words[first]?.start, words[last]?.end).toLowerCase()}`;
  let sentence = '';
  let followsDropped = false;
  /** The present run of unwanted words gives way to inserted ones. */
  let isReplaced = false;

  for (let place = first; place <= last; place++) {
    const word = words[place] as Word;
    const next = place < last ? words[place + 1]?.text.trim() : undefined;
    const isWhole = standsAlone(words, place);
    const wanted = isWhole || place === first ? argmax(scores.insertion?.[place]) : 0;
    // "Is" is not supplied to a clause that has a main verb already.
    const isSecondVerb =
      COPULA.test(classes.suppliedWords[wanted - 1] ?? '') &&
      (hasVerb || [words[place - 1], word].some((one) => one?.text === "'s"));
    const insertion = isSecondVerb ? 0 : wanted;
    const source = insertion === BORROWS ? sourceOf(words, scores, place) : undefined;
    if (insertion === BORROWS && !source) return undefined;
    // A pronoun is clear enough once the span itself names its owner.
    const isClear = source !== undefined && own.includes(` ${copy(source).toLowerCase()}`);
    // "I have a" always takes the place of a "my" that follows it.
    const losesMy = /^I ha/.test(classes.suppliedWords[insertion - 1] ?? '') && /^\smy$/i.test(word.text);
    const isUnwanted = losesMy || (!isClear && !isSecondVerb && (scores.dropped?.[place]?.[0] ?? 0) > 0);
    isReplaced = isUnwanted && (isReplaced || insertion > 0);
    const bare = uncapitalised(word.text.trim());
    const mayGo =
      DROPPABLE.test(bare) ||
      (isReplaced && !NAME_OR_NUMBER.test(bare) && !DENIAL.test(bare) && !COPULA.test(bare));
    const isDropped = isUnwanted && isWhole && mayGo;

    let inserted = classes.suppliedWords[insertion - 1];
    if (source && !isClear) {
      borrowed.push(source);
      inserted = uncapitalised(copy(source));
      if (isDropped && isPossessive(word.text.trim(), next)) inserted = asOwner(inserted);
    }
    hasVerb ||= SUPPLIED_VERB.test(classes.suppliedWords[insertion - 1] ?? '');
    if (inserted) sentence += ` ${inserted}`;
    if (inserted?.endsWith(' a') && TAKES_AN.test((isDropped ? next : word.text.trim()) ?? ''))
      sentence += 'n';

    const said = copy(word);
    const ending = followsDropped ? ENDINGS[word.text.toLowerCase()] : undefined;
    if (ending) sentence += ending === 'is' && /^(?:been|got|had)$/.test(next ?? '') ? ' has' : ` ${ending}`;
    else if (!isDropped)
      sentence += inserted ? ` ${uncapitalised(said)}` : /^\s/.test(word.text) ? ` ${said}` : said;
    followsDropped = isDropped;
  }
  return { words: withBracketsClosed(sentence.trim()), borrowed };
}

/** A statement whose only verb opens it has dropped its "I", whether or not the selector saw that. */
export function withSubject(words: string, { kind, flags }: Labels): string {
  if (!['fact', 'event', 'preference'].includes(kind) || flags.includes('reply')) return words;
  const tokens = tag(tokenize(words));
  const opener = tokens[pastAdverbs(tokens)];
  const hasOtherVerb = tokens.some(
    (token, index) =>
      token !== opener &&
      is(token, 'VERB', 'AUX') &&
      !hasForm(token, 'ing') &&
      !says(token, 'been') &&
      !says(tokens[index - 1], 'to'),
  );
  // A verb in the present is a request, or someone else's.
  if (!is(opener, 'VERB', 'AUX') || hasOtherVerb || hasForm(opener, 'base', 'third')) return words;
  const subject = hasForm(opener, 'ing') ? 'I am' : hasForm(opener, 'participle') ? 'I have' : 'I';
  return `${subject} ${words.charAt(0).toLowerCase()}${words.slice(1)}`;
}

/** It is a whole word, or a mark at the edge of one, and so no part of a literal. */
function standsAlone(words: Word[], place: number): boolean {
  const [word = '', next = ' '] = [words[place]?.text, words[place + 1]?.text];
  if (!/[\p{L}\p{N}]/u.test(word)) return /^\s/.test(word) || /^[\s.,*]/.test(next) || word === '*';
  return /^\s/.test(word) && (/^[\s',!?]/.test(next) || /^\s/.test(words[place + 2]?.text ?? ' '));
}

/** The phrase that the word at a place points to. */
function sourceOf(words: Word[], { query = [], key = [] }: WordScores, place: number): Range | undefined {
  const asking = query[place] as Float32Array;
  const width = asking.length / 2;
  const [firsts = [], lasts = []] = [0, width].map((offset) =>
    softmax(
      key.map((row) => {
        let sum = 0;
        for (let at = offset; at < offset + width; at++) sum += (row[at] as number) * (asking[at] as number);
        return sum / Math.sqrt(width);
      }),
    ),
  );
  let last = argmax(lasts);
  const from = Math.max(1, last - MAX_BORROWED_WORDS + 1);
  let first = from + argmax(firsts.slice(from, last + 1));
  const isSure = (lasts[last] as number) >= SURE_OF_SOURCE && (firsts[first] as number) >= SURE_OF_SOURCE / 2;
  // A name such as "H&M" is copied whole.
  const isGlued = (at: number): boolean =>
    /^[\p{L}\p{N}&/_-]/u.test(words[at]?.text ?? '') && /[\p{L}\p{N}&/_-]$/u.test(words[at - 1]?.text ?? '');
  while (first > 1 && isGlued(first)) first--;
  while (isGlued(last + 1)) last++;
  const [opening, closing] = [words[first], words[last]];
  if (!opening || !closing || !isSure || first > last || (first <= place && place <= last)) return undefined;
  const crossesSentences = words
    .slice(first, last)
    .some(({ text }, at) => /^[.!?]$/.test(text) && /^\s/.test(words[first + at + 1]?.text ?? ''));
  return crossesSentences || opening.start < 0 !== closing.start < 0
    ? undefined
    : { start: opening.start, end: closing.end };
}

function isPossessive(pronoun: string, next: string | undefined): boolean {
  if (/^(?:his|its|their)$/i.test(pronoun)) return true;
  return /^her$/i.test(pronoun) && /^\p{Ll}/u.test(next ?? '') && !CLOSED_CLASSES.has(next ?? '');
}

function asOwner(phrase: string): string {
  if (/['’]s?$/.test(phrase)) return phrase;
  return / \p{Ll}+[^sui]s$/u.test(phrase) ? `${phrase}'` : `${phrase}'s`;
}

/** A common word loses the capital that it had only for opening a sentence. */
function uncapitalised(phrase: string): string {
  return phrase.replace(/^\p{Lu}\p{Ll}*\b(?! \p{Lu})|^(?:The|My|Our|An?)\b/u, (word) =>
    word !== 'I' && isKnown(word.toLowerCase()) ? word.toLowerCase() : word,
  );
}

function withBracketsClosed(sentence: string): string {
  const count = (marks: RegExp): number => sentence.match(marks)?.length ?? 0;
  if (count(/\(/g) > count(/\)/g)) return `${sentence})`;
  if (count(/\(/g) < count(/\)/g)) return sentence.replace(/\)(?=[^)]*$)/, '');
  if (count(/“/g) > count(/”/g)) return `${sentence}”`;
  return count(/(?:^|\s)"/g) > count(/\S"/g) ? `${sentence}"` : sentence;
}
