import { CLOSED_CLASSES, MODALS, NUMBER_WORDS, SMALL_TALK } from './grammar.js';
import { canBe, isKnown, partsOfSpeech } from './lexicon.js';
import {
  anyIs,
  anySays,
  baseOf,
  hasForm,
  is,
  isCompanion,
  isIn,
  isNominal,
  isTitle,
  mayBeParticiple,
  says,
  type Tag,
  type Token,
  until,
  withText,
  wordBefore,
} from './tokens.js';
import { BRANCHES, HUMAN_VERBS, MEN, PETS, RELATIONS, WOMEN, WORK } from './vocabulary.js';

const OPEN_CLASSES: Record<string, Tag> = {
  VERB: 'VERB',
  AUX: 'VERB',
  ADJ: 'ADJ',
  ADV: 'ADV',
  ADP: 'PREP',
  SCONJ: 'PREP',
};
const SUBSTITUTES: Partial<Record<Tag, string>> = {
  NAME: 'John',
  CODE: 'John',
  QUOTE: 'John',
  NUM: 'two',
  DATE: 'Monday',
  PUNCT: ',',
};

/**
 * Tags each token of a sentence with its part of speech. Spelling decides where it can, winkNLP tags the rest, and
 * `retag` corrects winkNLP's usual mistakes.
 */
export function tag(sentence: Token[]): Token[] {
  const spelled = respell(sentence);
  const bySpelling = spelled.map(tagBySpelling);
  const guessed = partsOfSpeech(spelled.map((token, index) => substituteFor(token, bySpelling[index])));
  const tokens = spelled.map((token, index) => ({
    ...token,
    tag: bySpelling[index] ?? OPEN_CLASSES[guessed[index] ?? ''] ?? 'NOUN',
  }));
  // Tokens are corrected in order and in place, because each correction depends on the tags before it.
  for (const [index, token] of tokens.entries()) {
    const verb = token.tag === 'OF' && contractedVerb(tokens, index);
    if (verb) Object.assign(token, { text: verb, word: verb, tag: 'AUX' });
    else token.tag = retag(tokens, index) ?? token.tag;
  }
  return tokens;
}

/** A known word with the token's part of speech, to give to winkNLP in its place (see `partsOfSpeech`). */
function substituteFor({ word }: Token, bySpelling: Tag | undefined): string {
  if (word === 'i' && bySpelling === 'PRON') return 'I';
  if (bySpelling) return SUBSTITUTES[bySpelling] ?? (isKnown(word) ? word : 'and');
  if (word.includes('-')) return /(?:ed|ing|free|time|ly)$/.test(word) ? 'useful' : 'item';
  if (isKnown(word) && /^[a-z]+$/.test(word)) return word;
  if (/...ing$/.test(word)) return 'walking';
  return /...ed$/.test(word) ? 'walked' : 'item';
}

/** Joins split words ("any more"), and expands contractions that were typed without an apostrophe ("ill go"). */
function respell(tokens: Token[]): Token[] {
  return tokens.flatMap((token, index) => {
    if (joinedWithNext(tokens, index)) return [];
    const joined = joinedWithNext(tokens, index - 1);
    if (joined) return [withText(token, joined)];
    if (standsForHad(tokens, index)) return [withText(token, 'had')];
    const spelledOut = contractionAt(tokens, index)?.split(' ');
    return spelledOut?.map((word) => withText(token, word)) ?? [token];
  });
}

/** Whether a "would" was written as "'d", and comes before a participle: "I'd never been". */
function standsForHad(tokens: Token[], index: number): boolean {
  const [host, token] = [tokens[index - 1], tokens[index]];
  if (!says(token, 'would') || host?.start !== token?.start) return false;
  const [next, after] = [tokens[index + 1], tokens[index + 2]];
  const isAdverb = next !== undefined && canBe(next.word, 'ADV') && !canBe(next.word, 'VERB');
  return hasForm(isAdverb ? after : next, 'past', 'participle');
}

function joinedWithNext(tokens: Token[], index: number): string | undefined {
  const [token, next, after] = [tokens[index], tokens[index + 1], tokens[index + 2]];
  if (says(token, 'left right') && says(next, 'handed')) return `${token?.word}-handed`;
  if (!says(token, 'any') || !says(next, 'more')) return undefined;
  const endsPhrase = !after || is(after, 'PUNCT') || (isIn(after, CLOSED_CLASSES) && !says(after, 'of than'));
  return endsPhrase ? 'anymore' : undefined;
}

function contractionAt(tokens: Token[], index: number): string | undefined {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!next || !says(token, 'its id ill lets were')) return undefined;
  const opensClause =
    !previous || is(previous, 'PUNCT') || says(previous, 'and but so because now actually ok btw fyi think');
  if (!opensClause) return undefined;

  const precedesVerb = canBe(next.word, 'VERB') && hasForm(next, 'base');
  const precedesSubject =
    /^[a-z]+$/.test(next.word) && anySays(tokens.slice(index + 2, index + 4), 'is are was');
  if (says(token, 'its') && !precedesSubject) return "it 's";
  if (says(token, 'id') && (precedesVerb || says(next, 'rather'))) return 'i would';
  if (says(token, 'ill') && precedesVerb) return 'i will';
  if (says(token, 'lets') && precedesVerb) return 'let us';
  return says(token, 'were') && hasForm(next, 'ing') ? 'we are' : undefined;
}

const NUMERAL = /^[$£€¥#~+-]?\d[\d,.:/-]*(?:-?[a-z%]{1,7}|\+)?$/;
const NOT_A_WORD = /[^\p{L}\p{M}'’-]|^-/u;

/** In mid-sentence these are names, although their lower-case forms are function words. */
const AMBIGUOUS_NAMES = /^(?:US|IT|Will|May)$/;

/** The token's tag, if its spelling alone decides it. */
function tagBySpelling(token: Token, index: number, tokens: Token[]): Tag | undefined {
  const { text, word } = token;
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (token.tag !== 'NOUN') return word === '&' ? 'CONJ' : token.tag;
  if (word === "'s") return 'OF';
  if (NUMERAL.test(word) || (NUMBER_WORDS.has(word.split('-')[0] ?? '') && word !== 'one')) return 'NUM';
  if (isTitle(token) && next && !is(next, 'PUNCT')) return 'NAME';
  if (NOT_A_WORD.test(word.replace(/\.$/, ''))) return 'CODE';

  const opens = !previous || (is(previous, 'PUNCT') && !says(previous, ', ('));
  const closed = CLOSED_CLASSES.get(word);
  if (closed) return !opens && AMBIGUOUS_NAMES.test(text) ? 'NAME' : closed;
  return text !== word && isName(token, opens, tokens.slice(index + 1, index + 6)) ? 'NAME' : undefined;
}

/** Whether a capitalised word is a name. It may instead start a sentence, be emphasised or be an acronym. */
function isName(token: Token, opens: boolean, following: Token[]): boolean {
  const { text, word } = token;
  const isAllCaps = text === text.toUpperCase() && text.length > 1;
  if (RELATIONS.has(word) || (isAllCaps && WORK.has(word)) || word === 'prs') return false;
  if (!word.split('-').every(isKnown)) {
    const isInflected = /(?:ing|ed|ly)$/.test(word) && !isKnown(text) && isKnown(baseOf(word));
    return !(opens && isInflected);
  }
  if (isAllCaps) return text.length <= 3 && !canBe(word, 'VERB') && word !== 'ok';
  if (!opens) return true;
  const mayNamePerson = !WORK.has(word) && !SMALL_TALK.has(word) && !/(?:ly|ing)$/.test(word);
  return (mayNamePerson && actsAsPerson(token, following)) || startsLongerName(token, following[0]);
}

/** Whether the next words show that the token is a person, as in "Rose is my aunt", "Rose and I" or "Rose lives". */
function actsAsPerson(token: Token, [next, after, ...others]: Token[]): boolean {
  if (says(next, 'is')) return says(after, 'my our') && others.some((word) => isIn(word, RELATIONS));
  if (says(next, 'and')) return says(after, 'i');
  if (says(next, "'s"))
    return !isIn(token, PETS) && (isIn(after, WOMEN) || isIn(after, MEN) || says(after, 'birthday job'));
  return isIn(next, HUMAN_VERBS);
}

function startsLongerName({ word }: Token, next: Token | undefined): boolean {
  const isCapitalized = next?.tag === 'NOUN' && /^\p{Lu}\p{Ll}/u.test(next.text);
  return isCapitalized && canBe(word, 'NOUN') && !canBe(word, 'VERB');
}

interface TokenContext {
  token: Token;
  previous?: Token;
  next?: Token;
  tokens: Token[];
  index: number;
}

/** Corrects the mistakes that a tagger trained on edited prose makes on chat. Returns nothing if the tag is right. */
function retag(tokens: Token[], index: number): Tag | undefined {
  const token = tokens[index] as Token;
  const context = { token, previous: tokens[index - 1], next: tokens[index + 1], tokens, index };
  const fixed = retagFunctionWord(context);
  if (fixed || isIn(token, CLOSED_CLASSES)) return fixed;
  if (opensAsVerb(context)) return 'VERB';
  if (opensAsPreposition(context)) return 'PREP';
  const jargon = retagJargon(context);
  if (jargon) return jargon;
  if (is(token, 'NOUN', 'VERB', 'ADJ', 'PREP') && isInVerbPosition(context)) return 'VERB';
  return is(token, 'VERB') ? retagFalseVerb(context) : undefined;
}

function retagFunctionWord({ token, previous, next }: TokenContext): Tag | undefined {
  if (says(token, 'back') && !is(previous, 'DET', 'POSS', 'ADJ')) return 'ADV';
  if (says(token, 'longer') && says(previous, 'no')) return 'ADV';
  if (says(token, 'no') && says(next, 'longer')) return 'NOT';
  if (says(token, 'her') && !is(next, 'NOUN', 'ADJ', 'NAME', 'NUM', 'VERB')) return 'PRON';
  if (is(token, 'AUX') && isIn(token, MODALS) && (is(previous, 'POSS') || says(previous, 'a the')))
    return 'NOUN';
  if (!says(token, 'one') || is(previous, 'DET', 'ADJ', 'POSS')) return undefined;
  return is(next, 'NOUN') && !says(next, 'thing day time sec second') ? 'NUM' : undefined;
}

/** Whether the token is the verb of a sentence with no subject, as in "Lives in Leeds." */
function opensAsVerb({ token, next, tokens, index }: TokenContext): boolean {
  const isHuman = index === 0 && isIn(token, HUMAN_VERBS) && !WORK.has(baseOf(token.word));
  return isHuman && is(next, 'PREP', 'DET') && !anyIs(tokens, 'AUX');
}

/** Whether "starting" or "beginning" acts as a preposition, as in "Starting in May I work at Acme." */
function opensAsPreposition({ token, tokens, index }: TokenContext): boolean {
  if (index > 0 || !says(token, 'starting beginning')) return false;
  const date = is(tokens[1], 'PREP') ? 2 : 1;
  return is(tokens[date], 'DATE') && anyIs(tokens.slice(date), 'PRON', 'POSS', 'DET');
}

/** Corrects software terms that the tagger doesn't know or knows in another sense: "frontend", "to main", "staging". */
function retagJargon({ token, previous, next }: TokenContext): Tag | undefined {
  const mayBeAdverb = !isIn(token, WORK) && (canBe(token.word, 'ADV') || token.word.endsWith('ly'));
  if (is(token, 'ADV') && !mayBeAdverb) return 'NOUN';
  const endsPhrase = !is(next, 'NOUN', 'ADJ', 'DET', 'POSS', 'PRON');
  if (isIn(token, BRANCHES) && is(previous, 'PREP') && endsPhrase) return 'CODE';
  return token.word.endsWith('ing') && isIn(token, WORK) && !is(previous, 'AUX') ? 'NOUN' : undefined;
}

/** Whether the token follows a subject pronoun or an auxiliary, and so must be a verb. */
function isInVerbPosition({ token, previous, tokens, index }: TokenContext): boolean {
  const before = wordBefore(tokens, index);
  const mayBeVerb = (): boolean => canBe(baseOf(token.word), 'VERB');
  const needsVerb =
    says(before, 'i we they he she') ||
    isIn(before, MODALS) ||
    (says(before, 'do does did') && is(previous, 'NOT', 'ADV')) ||
    (index === 1 && says(previous, 'never always') && hasForm(token, 'base'));
  return needsVerb && (is(token, 'NOUN') || mayBeVerb());
}

/** The right tag for a word that was tagged as a verb in a position where no verb can occur. */
function retagFalseVerb(context: TokenContext): Tag | undefined {
  const { token, previous, next } = context;
  if (hasForm(token, 'third') && says(previous, 'do')) return 'NOUN';
  if (hasForm(token, 'base') && canBe(token.word, 'NOUN') && isInNounPosition(context)) return 'NOUN';
  if (is(previous, 'POSS', 'OF') || says(previous, 'a an the every'))
    return hasForm(token, 'past', 'participle') ? 'ADJ' : 'NOUN';
  if (is(previous, 'PREP') && !says(previous, 'to') && hasForm(token, 'base', 'third')) return 'NOUN';
  const isSubject = says(next, 'is are was were has') && !hasForm(token, 'past');
  return isSubject && (hasForm(token, 'third') || canBe(token.word, 'NOUN')) ? 'NOUN' : undefined;
}

/** Whether a word that could be a verb is a noun here: "floor" in "to floor 7", or "deploy" in "the Friday deploy". */
function isInNounPosition({ token, previous, next, tokens, index }: TokenContext): boolean {
  if (says(previous, 'to'))
    return /^\d+$/.test(next?.word ?? '') && !is(tokens[index + 2], 'NOUN', 'ADJ', 'NAME', 'PREP');
  if (is(previous, 'DATE')) return says(tokens[index - 2], 'the');
  return says(previous, 'is are was') && !mayBeParticiple(token);
}

/** The verb that "'s" stands for, unless it is a possessive. */
function contractedVerb(tokens: Token[], index: number): 'is' | 'has' | undefined {
  const host = tokens[index - 1];
  const at = until(tokens, (token) => !is(token, 'ADV'), index + 1);
  const [next, after] = [tokens[at], tokens[at + 1]];
  const isPast = is(next, 'VERB') && hasForm(next, 'past');
  if (isPerfect(next, after)) return 'has';
  if (is(host, 'PRON', 'WH', 'DET') || says(host, 'here'))
    return isPast && is(after, 'DET', 'POSS') && !says(next, 'called named') ? 'has' : 'is';
  if (!next || is(next, 'PUNCT', 'AUX', 'CONJ') || says(tokens[index - 2], 'a')) return undefined;
  if (at > index + 1 || cannotBeOwned(next, after)) return 'is';

  // In the remaining cases, "'s" is a verb only if the clause has no other.
  const clause = clauseAround(tokens, index, at);
  if (clause.some((token) => token !== next && isTensed(token))) return undefined;
  if (isPast && is(after, 'NOUN', 'DET', 'POSS')) return 'has';
  // Before a noun, "'s" is possessive after a person ("my sister's wedding") and "is" after a thing ("my title's
  // editor").
  const ownsNothing = is(host, 'NOUN') && !isCompanion(host) && !is(clause[0], 'PREP', 'VERB');
  const precedesNoun = is(is(next, 'ADJ') ? after : next, 'NOUN');
  return ownsNothing || !precedesNoun ? 'is' : undefined;
}

function isPerfect(verb: Token | undefined, after: Token | undefined): boolean {
  if (says(verb, 'done made given helped')) return after !== undefined && !is(after, 'PREP', 'PUNCT');
  if (says(verb, 'moved changed switched started left')) return !isNominal(after);
  return says(verb, 'been got had gone become taught');
}

function cannotBeOwned(word: Token, after: Token | undefined): boolean {
  const isBareValue = is(word, 'CODE', 'NUM') && !isNominal(after) && !is(after, 'ADJ', 'AUX', 'VERB');
  const isBareDate = is(word, 'DATE') && !is(after, 'NOUN');
  return isBareValue || isBareDate || is(word, 'DET', 'PREP', 'NOT', 'POSS') || says(word, 'called named');
}

function isTensed(token: Token): boolean {
  return is(token, 'AUX') || (is(token, 'VERB') && !hasForm(token, 'ing'));
}

function clauseAround(tokens: Token[], from: number, to: number): Token[] {
  const divides = (token: Token): boolean => is(token, 'PUNCT', 'CONJ');
  return tokens.slice(tokens.slice(0, from).findLastIndex(divides) + 1, until(tokens, divides, to));
}
