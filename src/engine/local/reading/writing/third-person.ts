import { type Clause, tokensOf } from '../../../../english/clause.js';
import { isPlural } from '../../../../english/inflect.js';
import { capitalized } from '../../../../english/sentences.js';
import {
  is,
  isIn,
  render,
  says,
  spaced,
  supplied,
  type Token,
  uncapitalized,
} from '../../../../english/token.js';
import { STRESSING } from '../../../../english/vocabulary/discourse.js';
import { THE_USER } from '../../../../english/vocabulary/grammar.js';
import { isNameLike } from '../../../../english/word-classes.js';
import { fixDates } from './fix-dates.js';
import { nameForWe, namePeople, type Voice } from './name-people.js';

/** Writes a clause as a claim that is clear to any reader at any later time. */
export function toThirdPerson(clause: Clause, voice: Voice): string {
  const tokens = namePeople(clause, fixDates(clause, subjectFirst(clause)).map(tidy), voice).filter(isNeeded);
  const proposal = clause.subject.length === 0 ? clause.lead.length : 0;
  if (says(tokens[proposal], 'let') && says(tokens[proposal + 1], 'us'))
    tokens.splice(proposal, 2, supplied(`${nameForWe(voice)} decided to`, 'VERB'));
  const isUnclosed = says(
    tokens.findLast((token) => says(token, '( )')),
    '(',
  );
  const text = asSentence(tokens, voice) + (isUnclosed ? ')' : '');
  return text.endsWith('.') ? text : `${text}.`;
}

/** A statement's lead goes to its end, so that a claim opens with whom it is about. */
function subjectFirst(clause: Clause): Token[] {
  const { lead, subject, verbs, rest } = clause;
  if (subject.length === 0) return tokensOf(clause);
  const moved = is(lead.at(-1), 'PUNCT') ? lead.slice(0, -1) : lead;
  return [...subject, ...verbs, ...rest, ...spaced(is(moved[0], 'DATE') ? moved : uncapitalized(moved))];
}

function tidy(token: Token, index: number, tokens: Token[]): Token {
  const previous = tokens[index - 1];
  if (is(token, 'QUOTE')) return { ...token, text: token.text.replace(/[,.](?=.$)/, '') };
  if (!previous) return token;
  if (says(token, 'not') && says(previous, 'can')) return { ...token, glued: true };
  if (is(token, 'OF') && is(previous, 'NOUN') && previous.word.endsWith('s') && isPlural(previous.word))
    return { ...token, text: "'" };
  // A word that opened a reply no longer opens the claim.
  const hadOpened = is(token, 'NOUN', 'VERB', 'ADJ', 'NUM') && /^[A-Z][a-z]+$/.test(token.text);
  return hadOpened ? { ...token, text: token.word } : token;
}

function isNeeded(token: Token, index: number, tokens: Token[]): boolean {
  const countsUs = says(token, 'both all') && says(tokens[index - 1], 'we');
  return token.text !== '' && !isIn(token, STRESSING) && !countsUs;
}

function asSentence(tokens: Token[], { name, hedged }: Voice): string {
  const [first] = tokens;
  if (hedged)
    return capitalized(`${name} thinks that ${render(is(first, 'DET') ? uncapitalized(tokens) : tokens)}`);
  const text = render(tokens);
  const isIdentifier =
    is(first, 'CODE') || (first?.word.includes('-') && isNameLike(first)) || /^\w[a-z]*[A-Z]/.test(text);
  const isOwnSpelling = name !== THE_USER && text.startsWith(name);
  return isIdentifier || isOwnSpelling ? text : capitalized(text);
}
