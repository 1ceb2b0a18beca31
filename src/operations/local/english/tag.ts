import { SMALL_TALK } from '../vocabulary/discourse.js';
import { CLOSED_CLASSES, MODALS, NUMBER_WORDS, TITLES, UNCHANGING_VERBS } from '../vocabulary/grammar.js';
import { BRANCHES, PETS, RELATIONS, WORK } from '../vocabulary/nouns.js';
import { HUMAN_VERBS } from '../vocabulary/verbs.js';
import { baseOf, formOf } from './inflect.js';
import { canBe, isKnown, partsOfSpeech } from './lexicon.js';
import { isCompanion } from './noun-phrase.js';
import { is, isNominal, OWNER, says, type Tag, type Token, until } from './token.js';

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

/** The tag that a token's spelling settles, if it does. */
function tagBySpelling({ text, word, tag }: Token, index: number, tokens: Token[]): Tag | undefined {
  if (tag !== 'NOUN') return word === '&' ? 'CONJ' : tag;
  if (word === "'s") return 'OF';
  if (/^[$£€¥#~+]?\d[\d,.:/-]*(?:-?[a-z%]{1,7}|\+)?$/.test(word)) return 'NUM';
  if (NUMBER_WORDS.has(word.split('-')[0] ?? '') && word !== 'one') return 'NUM';
  if (TITLES.has(word.replace(/\.$/, '')) && tokens[index + 1] && !is(tokens[index + 1], 'PUNCT'))
    return 'NAME';
  if (/[^\p{L}\p{M}'’-]|^-/u.test(word.replace(/\.$/, ''))) return 'CODE';

  const opens = index === 0 || (is(tokens[index - 1], 'PUNCT') && !says(tokens[index - 1], ', ('));
  const shouted = text === text.toUpperCase() && text.length > 1;
  const capital = text !== word;
  const closed = CLOSED_CLASSES.get(word);
  if (closed) return !opens && /^(?:US|IT|Will|May)$/.test(text) ? 'NAME' : closed;
  if (!capital || RELATIONS.has(word) || (shouted && WORK.has(word)) || word === 'prs') return undefined;
  if (!word.split('-').every(isKnown))
    return opens && /(?:ing|ed|ly)$/.test(word) && !isKnown(text) && isKnown(baseOf(word))
      ? undefined
      : 'NAME';
  if (shouted) return text.length <= 3 && !canBe(word, 'VERB') && word !== 'ok' ? 'NAME' : undefined;
  if (!opens) return 'NAME';
  const next = tokens[index + 1];
  const isSomeones =
    says(next, 'is') &&
    says(tokens[index + 2], `my our ${OWNER}`) &&
    tokens.slice(index + 3, index + 6).some((later) => RELATIONS.has(later.word));
  const isPartner = says(next, 'and') && says(tokens[index + 2], `i ${OWNER}`);
  const hasOwn =
    says(next, "'s") &&
    /^(?:birthday|wife|husband|mum|mom|dad|sister|brother|son|daughter|job)$/.test(
      tokens[index + 2]?.word ?? '',
    ) &&
    !PETS.has(word);
  if (
    (isSomeones || isPartner || hasOwn || HUMAN_VERBS.has(next?.word ?? '')) &&
    !WORK.has(word) &&
    !SMALL_TALK.has(word) &&
    !/(?:ly|ing)$/.test(word)
  )
    return 'NAME';
  return next?.tag === 'NOUN' &&
    /^\p{Lu}\p{Ll}/u.test(next.text) &&
    !canBe(word, 'VERB') &&
    canBe(word, 'NOUN')
    ? 'NAME'
    : undefined;
}

/** A known word that behaves as the token does. */
function standIn({ word }: Token, settled: Tag | undefined): string {
  if (settled) return STAND_INS[settled] ?? (word === 'i' ? 'I' : isKnown(word) ? word : 'and');
  if (word.includes('-')) return /(?:ed|ing|free|time|ly)$/.test(word) ? 'useful' : 'item';
  if (isKnown(word) && /^[a-z]+$/.test(word)) return word;
  return /...ing$/.test(word) ? 'walking' : /...ed$/.test(word) ? 'walked' : 'item';
}

/** "'s" is "is", "has" or a possessive, and "its" is often "it's". */
function readEnding(tokens: Token[], index: number): 'is' | 'has' | undefined {
  const host = tokens[index - 1];
  const at = until(tokens, (token) => !is(token, 'ADV'), index + 1);
  const next = tokens[at];
  if (
    says(next, 'been got had gone become taught') ||
    (says(next, 'done made given helped') &&
      !is(tokens[at + 1], 'PREP', 'PUNCT') &&
      tokens[at + 1] !== undefined) ||
    (says(next, 'moved changed switched started left') && !isNominal(tokens[at + 1]))
  )
    return 'has';
  if (is(host, 'PRON', 'WH', 'DET') || says(host, 'here')) {
    const takesObject =
      is(next, 'VERB') && formOf(next?.word ?? '') === 'past' && is(tokens[at + 1], 'DET', 'POSS');
    return takesObject && !says(next, 'called named') ? 'has' : 'is';
  }
  if (!next || is(next, 'PUNCT', 'AUX', 'CONJ') || says(tokens[index - 2], 'a')) return undefined;
  const isLiteral =
    is(next, 'CODE', 'NUM') && !isNominal(tokens[at + 1]) && !is(tokens[at + 1], 'ADJ', 'AUX', 'VERB');
  if (
    isLiteral ||
    is(next, 'DET', 'PREP', 'NOT', 'POSS', 'DATE') ||
    says(next, 'called named') ||
    at > index + 1
  )
    return 'is';
  // Otherwise it is a verb only if the clause has no other.
  const start = tokens.findLastIndex((token, before) => before < index && is(token, 'PUNCT', 'CONJ')) + 1;
  const clause = tokens.slice(
    start,
    until(tokens, (token) => is(token, 'PUNCT', 'CONJ'), at),
  );
  const hasVerb = clause.some(
    (token) => token !== next && (is(token, 'AUX') || (is(token, 'VERB') && formOf(token.word) !== 'ing')),
  );
  if (hasVerb) return undefined;
  const isPast = is(next, 'VERB') && formOf(next.word) === 'past';
  if (isPast && is(tokens[at + 1], 'NOUN', 'DET', 'POSS')) return 'has';
  // "My title's category manager" states something, and "my sister's wedding" doesn't.
  const ownsNothing = is(host, 'NOUN') && !isCompanion(host) && !is(clause[0], 'PREP', 'VERB');
  return ownsNothing || !is(is(next, 'ADJ') ? tokens[at + 1] : next, 'NOUN') ? 'is' : undefined;
}

/** Mends the mistakes that a tagger trained on edited prose makes on chat. */
function retag(tokens: Token[], index: number): Tag | undefined {
  const token = tokens[index] as Token;
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  const before = tokens.findLast((other, at) => at < index && !is(other, 'ADV', 'NOT'));
  const form = formOf(token.word);
  if (says(token, 'back') && !is(previous, 'DET', 'POSS', 'ADJ')) return 'ADV';
  if (says(token, 'longer') && says(previous, 'no')) return 'ADV';
  if (says(token, 'no') && says(next, 'longer')) return 'NOT';
  if (says(token, 'her') && !is(next, 'NOUN', 'ADJ', 'NAME', 'NUM', 'VERB')) return 'PRON';
  if (is(token, 'AUX') && MODALS.has(token.word) && (is(previous, 'POSS') || says(previous, 'a the')))
    return 'NOUN';
  if (
    says(token, 'one') &&
    is(next, 'NOUN') &&
    !is(previous, 'DET', 'ADJ', 'POSS') &&
    !says(next, 'thing day time sec second')
  )
    return 'NUM';
  if (CLOSED_CLASSES.has(token.word)) return undefined;
  if (
    index === 0 &&
    HUMAN_VERBS.has(token.word) &&
    is(next, 'PREP', 'DET') &&
    !WORK.has(baseOf(token.word)) &&
    !tokens.some((later) => is(later, 'AUX'))
  )
    return 'VERB';
  if (is(token, 'ADV') && (WORK.has(token.word) || !(canBe(token.word, 'ADV') || token.word.endsWith('ly'))))
    return 'NOUN';
  if (BRANCHES.has(token.word) && is(previous, 'PREP') && !is(next, 'NOUN', 'ADJ', 'DET', 'POSS', 'PRON'))
    return 'CODE';
  if (token.word.endsWith('ing') && WORK.has(token.word) && !is(previous, 'AUX')) return 'NOUN';
  if (!is(token, 'NOUN', 'VERB', 'ADJ', 'PREP')) return undefined;

  const afterSubject =
    says(before, 'i we they he she') ||
    (before?.word === OWNER && form === 'third' && is(token, 'NOUN') && canBe(baseOf(token.word), 'VERB'));
  const afterHelper = says(before, 'do does did')
    ? is(previous, 'NOT', 'ADV')
    : MODALS.has(before?.word ?? '') || (index === 1 && says(previous, 'never always') && form === 'base');
  if ((afterSubject || afterHelper) && (canBe(baseOf(token.word), 'VERB') || is(token, 'NOUN')))
    return 'VERB';
  if (!is(token, 'VERB')) return undefined;
  if (form === 'third' && says(previous, 'do')) return 'NOUN';
  // "to floor 7", "the Friday deploy freeze"
  const isLabel =
    says(previous, 'to') &&
    /^\d+$/.test(next?.word ?? '') &&
    !is(tokens[index + 2], 'NOUN', 'ADJ', 'NAME', 'PREP');
  if (
    form === 'base' &&
    canBe(token.word, 'NOUN') &&
    (isLabel || (is(previous, 'DATE') && says(tokens[index - 2], 'the')))
  )
    return 'NOUN';
  const isParticiple = UNCHANGING_VERBS.has(token.word) || says(token, 'run come become');
  if (form === 'base' && says(previous, 'is are was') && !isParticiple && canBe(token.word, 'NOUN'))
    return 'NOUN';
  if (is(previous, 'POSS', 'OF') || says(previous, 'a an the every'))
    return form === 'past' || form === 'participle' ? 'ADJ' : 'NOUN';
  if (is(previous, 'PREP') && !says(previous, 'to') && (form === 'base' || form === 'third')) return 'NOUN';
  return says(next, 'is are was were has') &&
    form !== 'past' &&
    (form === 'third' || canBe(token.word, 'NOUN'))
    ? 'NOUN'
    : undefined;
}

/** Gives each token of a sentence its part of speech. */
export function tag(sentence: Token[]): Token[] {
  const spelled = sentence.flatMap((token, index) => respell(token, sentence, index));
  const settled = spelled.map(tagBySpelling);
  const guessed = partsOfSpeech(spelled.map((token, index) => standIn(token, settled[index])));
  const tokens = spelled.map((token, index) => ({
    ...token,
    tag: settled[index] ?? OPEN_CLASSES[guessed[index] ?? ''] ?? 'NOUN',
  }));
  for (const [index, token] of tokens.entries()) {
    const verb = token.tag === 'OF' && readEnding(tokens, index);
    if (verb) Object.assign(token, { text: verb, word: verb, tag: 'AUX', glued: false });
    else token.tag = retag(tokens, index) ?? token.tag;
  }
  return tokens;
}

/** Restores the apostrophe of a contraction that spells another word, where the neighbours show it. */
function respell(token: Token, tokens: Token[], index: number): Token[] {
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (says(token, 'left right') && says(next, 'handed')) return [];
  if (says(previous, 'left right') && says(token, 'handed'))
    return [{ ...token, text: `${previous?.word}-handed`, word: `${previous?.word}-handed` }];
  const ends = (at: number): boolean =>
    !tokens[at] ||
    is(tokens[at], 'PUNCT') ||
    (CLOSED_CLASSES.has(tokens[at].word) && !says(tokens[at], 'of than'));
  if (says(token, 'any') && says(next, 'more') && ends(index + 2)) return [];
  if (says(previous, 'any') && says(token, 'more') && ends(index + 1))
    return [{ ...token, text: 'anymore', word: 'anymore' }];
  const opens =
    !previous || is(previous, 'PUNCT') || says(previous, 'and but so because now actually ok btw fyi think');
  if (!opens || !next) return [token];
  const beforeVerb = canBe(next.word, 'VERB') && formOf(next.word) === 'base';
  const beforeNoun =
    /^[a-z]+$/.test(next.word) &&
    tokens.slice(index + 2, index + 4).some((later) => says(later, 'is are was'));
  const words: Record<string, string | false> = {
    its: !beforeNoun && "it 's",
    id: (beforeVerb || says(next, 'rather')) && 'i would',
    ill: beforeVerb && 'i will',
    lets: beforeVerb && 'let us',
    were: formOf(next.word) === 'ing' && 'we are',
  };
  const spelled = Object.hasOwn(words, token.word) && words[token.word];
  return spelled ? spelled.split(' ').map((word) => ({ ...token, text: word, word, glued: false })) : [token];
}
