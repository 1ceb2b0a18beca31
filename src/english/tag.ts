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
  reworded,
  says,
  type Tag,
  type Token,
  until,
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
const STAND_INS: Partial<Record<Tag, string>> = {
  NAME: 'John',
  CODE: 'John',
  QUOTE: 'John',
  NUM: 'two',
  DATE: 'Monday',
  PUNCT: ',',
};

/** Gives each token of a sentence its part of speech: by its spelling, else by the tagger, whose mistakes are then mended. */
export function tag(sentence: Token[]): Token[] {
  const spelled = respell(sentence);
  const settled = spelled.map(tagBySpelling);
  const guessed = partsOfSpeech(spelled.map((token, index) => standIn(token, settled[index])));
  const tokens = spelled.map((token, index) => ({
    ...token,
    tag: settled[index] ?? OPEN_CLASSES[guessed[index] ?? ''] ?? 'NOUN',
  }));
  // In order and in place, since each reading rests on those before it.
  for (const [index, token] of tokens.entries()) {
    const verb = token.tag === 'OF' && verbOfEnding(tokens, index);
    if (verb) Object.assign(token, { text: verb, word: verb, tag: 'AUX' });
    else token.tag = retag(tokens, index) ?? token.tag;
  }
  return tokens;
}

/** A known word that behaves as the token does. */
function standIn({ word }: Token, settled: Tag | undefined): string {
  if (word === 'i' && settled === 'PRON') return 'I';
  if (settled) return STAND_INS[settled] ?? (isKnown(word) ? word : 'and');
  if (word.includes('-')) return /(?:ed|ing|free|time|ly)$/.test(word) ? 'useful' : 'item';
  if (isKnown(word) && /^[a-z]+$/.test(word)) return word;
  if (/...ing$/.test(word)) return 'walking';
  return /...ed$/.test(word) ? 'walked' : 'item';
}

/** Joins words that chat writes apart, and restores the apostrophes whose lack spells another word. */
function respell(tokens: Token[]): Token[] {
  return tokens.flatMap((token, index) => {
    if (joinedWithNext(tokens, index)) return [];
    const joined = joinedWithNext(tokens, index - 1);
    if (joined) return [reworded(token, joined)];
    const spelledOut = contractionAt(tokens, index)?.split(' ');
    return spelledOut?.map((word) => reworded(token, word)) ?? [token];
  });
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

/** Inside a sentence, these are not the grammar words that they spell. */
const NAMES_LIKE_GRAMMAR = /^(?:US|IT|Will|May)$/;

/** The tag that a token's spelling settles, if it does. */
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
  if (closed) return !opens && NAMES_LIKE_GRAMMAR.test(text) ? 'NAME' : closed;
  return text !== word && isName(token, opens, tokens.slice(index + 1, index + 6)) ? 'NAME' : undefined;
}

/** Whether a word has its capital as a name, and not for opening a sentence, for emphasis or as jargon. */
function isName(token: Token, opens: boolean, following: Token[]): boolean {
  const { text, word } = token;
  const isShouted = text === text.toUpperCase() && text.length > 1;
  if (RELATIONS.has(word) || (isShouted && WORK.has(word)) || word === 'prs') return false;
  if (!word.split('-').every(isKnown)) {
    const isInflected = /(?:ing|ed|ly)$/.test(word) && !isKnown(text) && isKnown(baseOf(word));
    return !(opens && isInflected);
  }
  if (isShouted) return text.length <= 3 && !canBe(word, 'VERB') && word !== 'ok';
  if (!opens) return true;
  const mayNamePerson = !WORK.has(word) && !SMALL_TALK.has(word) && !/(?:ly|ing)$/.test(word);
  return (mayNamePerson && actsAsPerson(token, following)) || startsLongerName(token, following[0]);
}

/** "Rose is my aunt", "Rose and I", "Rose's birthday", "Rose lives". */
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

/** A token among its neighbours. */
interface Spot {
  token: Token;
  previous?: Token;
  next?: Token;
  tokens: Token[];
  index: number;
}

/** Mends the mistakes that a tagger trained on edited prose makes on chat. */
function retag(tokens: Token[], index: number): Tag | undefined {
  const token = tokens[index] as Token;
  const spot = { token, previous: tokens[index - 1], next: tokens[index + 1], tokens, index };
  const fixed = retagGrammarWord(spot);
  if (fixed || isIn(token, CLOSED_CLASSES)) return fixed;
  if (opensAsVerb(spot)) return 'VERB';
  if (opensAsPreposition(spot)) return 'PREP';
  const jargon = retagJargon(spot);
  if (jargon) return jargon;
  if (is(token, 'NOUN', 'VERB', 'ADJ', 'PREP') && standsAsVerb(spot)) return 'VERB';
  return is(token, 'VERB') ? retagFalseVerb(spot) : undefined;
}

function retagGrammarWord({ token, previous, next }: Spot): Tag | undefined {
  if (says(token, 'back') && !is(previous, 'DET', 'POSS', 'ADJ')) return 'ADV';
  if (says(token, 'longer') && says(previous, 'no')) return 'ADV';
  if (says(token, 'no') && says(next, 'longer')) return 'NOT';
  if (says(token, 'her') && !is(next, 'NOUN', 'ADJ', 'NAME', 'NUM', 'VERB')) return 'PRON';
  if (is(token, 'AUX') && isIn(token, MODALS) && (is(previous, 'POSS') || says(previous, 'a the')))
    return 'NOUN';
  if (!says(token, 'one') || is(previous, 'DET', 'ADJ', 'POSS')) return undefined;
  return is(next, 'NOUN') && !says(next, 'thing day time sec second') ? 'NUM' : undefined;
}

/** "Lives in Leeds." */
function opensAsVerb({ token, next, tokens, index }: Spot): boolean {
  const isHuman = index === 0 && isIn(token, HUMAN_VERBS) && !WORK.has(baseOf(token.word));
  return isHuman && is(next, 'PREP', 'DET') && !anyIs(tokens, 'AUX');
}

/** "Starting in May I work at Acme." */
function opensAsPreposition({ token, tokens, index }: Spot): boolean {
  if (index > 0 || !says(token, 'starting beginning')) return false;
  const date = is(tokens[1], 'PREP') ? 2 : 1;
  return is(tokens[date], 'DATE') && anyIs(tokens.slice(date), 'PRON', 'POSS', 'DET');
}

/** Words that the tagger doesn't know, or knows in another sense: "frontend", "to main", "staging". */
function retagJargon({ token, previous, next }: Spot): Tag | undefined {
  const mayBeAdverb = !isIn(token, WORK) && (canBe(token.word, 'ADV') || token.word.endsWith('ly'));
  if (is(token, 'ADV') && !mayBeAdverb) return 'NOUN';
  const endsPhrase = !is(next, 'NOUN', 'ADJ', 'DET', 'POSS', 'PRON');
  if (isIn(token, BRANCHES) && is(previous, 'PREP') && endsPhrase) return 'CODE';
  return token.word.endsWith('ing') && isIn(token, WORK) && !is(previous, 'AUX') ? 'NOUN' : undefined;
}

/** It follows a subject or an auxiliary, where only a verb can stand. */
function standsAsVerb({ token, previous, tokens, index }: Spot): boolean {
  const before = wordBefore(tokens, index);
  const mayBeVerb = (): boolean => canBe(baseOf(token.word), 'VERB');
  const isVerbsPlace =
    says(before, 'i we they he she') ||
    isIn(before, MODALS) ||
    (says(before, 'do does did') && is(previous, 'NOT', 'ADV')) ||
    (index === 1 && says(previous, 'never always') && hasForm(token, 'base'));
  return isVerbsPlace && (is(token, 'NOUN') || mayBeVerb());
}

/** A word tagged as a verb, where none can stand. */
function retagFalseVerb(spot: Spot): Tag | undefined {
  const { token, previous, next } = spot;
  if (hasForm(token, 'third') && says(previous, 'do')) return 'NOUN';
  if (hasForm(token, 'base') && canBe(token.word, 'NOUN') && standsAsNoun(spot)) return 'NOUN';
  if (is(previous, 'POSS', 'OF') || says(previous, 'a an the every'))
    return hasForm(token, 'past', 'participle') ? 'ADJ' : 'NOUN';
  if (is(previous, 'PREP') && !says(previous, 'to') && hasForm(token, 'base', 'third')) return 'NOUN';
  const isSubject = says(next, 'is are was were has') && !hasForm(token, 'past');
  return isSubject && (hasForm(token, 'third') || canBe(token.word, 'NOUN')) ? 'NOUN' : undefined;
}

/** "to floor 7", "the Friday deploy freeze", "is search" */
function standsAsNoun({ token, previous, next, tokens, index }: Spot): boolean {
  if (says(previous, 'to'))
    return /^\d+$/.test(next?.word ?? '') && !is(tokens[index + 2], 'NOUN', 'ADJ', 'NAME', 'PREP');
  if (is(previous, 'DATE')) return says(tokens[index - 2], 'the');
  return says(previous, 'is are was') && !mayBeParticiple(token);
}

/** The verb that "'s" stands for, unless it is a possessive. */
function verbOfEnding(tokens: Token[], index: number): 'is' | 'has' | undefined {
  const host = tokens[index - 1];
  const at = until(tokens, (token) => !is(token, 'ADV'), index + 1);
  const [next, after] = [tokens[at], tokens[at + 1]];
  const isPast = is(next, 'VERB') && hasForm(next, 'past');
  if (isPerfect(next, after)) return 'has';
  if (is(host, 'PRON', 'WH', 'DET') || says(host, 'here'))
    return isPast && is(after, 'DET', 'POSS') && !says(next, 'called named') ? 'has' : 'is';
  if (!next || is(next, 'PUNCT', 'AUX', 'CONJ') || says(tokens[index - 2], 'a')) return undefined;
  if (at > index + 1 || cannotBeOwned(next, after)) return 'is';

  // Otherwise it is a verb only if the clause has no other.
  const clause = clauseAround(tokens, index, at);
  if (clause.some((token) => token !== next && isTensed(token))) return undefined;
  if (isPast && is(after, 'NOUN', 'DET', 'POSS')) return 'has';
  // "My title's category manager" states something, and "my sister's wedding" doesn't.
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
