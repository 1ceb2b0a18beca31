import { type Clause, hasVerb, isProgressive, tenseOf } from '../../../../english/clause.js';
import { complementAt } from '../../../../english/noun-phrase.js';
import { is, isIn, pastAdverbs, says, type Token, until, wording } from '../../../../english/token.js';
import { ATTRIBUTE_OF_VERB } from '../../../../english/vocabulary/attributes.js';
import { AMATEURISH, CLUBS, NAME_ENDINGS, SCHOOLS } from '../../../../english/vocabulary/nouns.js';
import { isNameLike, isOccupation } from '../../../../english/word-classes.js';
import { matchVerb } from '../framing/verb-phrase.js';
import type { Attribution } from './attribute-slots.js';
import type { Reading } from './slot.js';

const FOR_GOOD = /\b(?:for good|these days|nowadays|no longer|any ?more|still|since|for \S+ (?:year|month))/;
const FOR_A_WHILE = /\b(?:for|until|this|next|during)\b/;
const NOW = /(?<!right |for )\bnow\b/;

/** "X works at V", and the looser "X is a V" and "X is at V these days". */
export function attributeByVerb(clause: Clause, { said }: Reading): Attribution | undefined {
  const matched = matchVerb(clause, ATTRIBUTE_OF_VERB);
  if (matched && !(matched.phrase === 'start at' && isSchool(complementAt(matched.after)))) {
    // One stays in a hotel, as well as where one lives.
    const doubtful = matched.phrase === 'stay in' && isProgressive(clause);
    if (doubtful && FOR_A_WHILE.test(said)) return undefined;
    return { attribute: ATTRIBUTE_OF_VERB.get(matched.phrase) ?? '', tokens: matched.after, doubtful };
  }
  const place = placeIn(clause.rest);
  return (
    occupationIn(clause, said) ??
    ageIn(clause) ??
    schoolIn(clause, place) ??
    whereaboutsIn(clause, place, said)
  );
}

interface PlaceNamed {
  preposition?: Token;
  /** Starts with the name. */
  tokens: Token[];
  name: Token[];
}

function placeIn(rest: Token[]): PlaceNamed {
  const at = until(
    rest,
    (token, index) =>
      !is(token, 'ADV', 'NOT') && !(says(token, 'over down') && says(rest[index + 1], 'in at')),
  );
  const preposition = says(rest[at], 'to at in with') ? rest[at] : undefined;
  const tokens = preposition ? rest.slice(at + 1) : rest;
  return { preposition, tokens, name: complementAt(tokens) };
}

/** A hyphen may join the telling word to another: "pre-school". */
function hasWordOf(listed: ReadonlySet<string>, name: Token[]): boolean {
  return name.some(({ word }) => word.split('-').some((part) => listed.has(part)));
}

function isSchool(name: Token[]): boolean {
  return hasWordOf(SCHOOLS, name);
}

function occupationIn(clause: Clause, said: string): Attribution | undefined {
  const { rest } = clause;
  if (!hasVerb(clause, 'be become')) return undefined;
  const role = complementAt(rest);
  const isTrade = isOccupation(role.at(-1)) || /\bby (?:trade|profession)\b/.test(said);
  // "A keen photographer", "the owner of a van"
  const isNoJob =
    role.some((token) => isIn(token, AMATEURISH)) || says(rest[pastAdverbs(rest) + role.length], 'of for to');
  return isTrade && !isNoJob ? { attribute: 'occupation', tokens: rest } : undefined;
}

function ageIn(clause: Clause): Attribution | undefined {
  const [number, ...after] = clause.rest.slice(pastAdverbs(clause.rest));
  if (!hasVerb(clause, 'be turn') || number?.tag !== 'NUM') return undefined;
  const unit = wording(after.slice(0, 2).filter((token) => !is(token, 'ADV', 'DATE')));
  return /^(?:|years? old|year-old)$/.test(unit) ? { attribute: 'age', tokens: [number] } : undefined;
}

function schoolIn(clause: Clause, { tokens, name }: PlaceNamed): Attribution | undefined {
  const attends =
    hasVerb(clause, 'attend be start transfer switch') ||
    (hasVerb(clause, 'go') && tenseOf(clause) === 'present');
  return attends && name.some(isNameLike) && isSchool(name) ? { attribute: 'studies_at', tokens } : undefined;
}

/** One joins or is "at" an employer, and is "in" a town. */
function whereaboutsIn(
  clause: Clause,
  { preposition, tokens, name }: PlaceNamed,
  said: string,
): Attribution | undefined {
  if (name.length === 0 || !name.every(isNameLike)) return undefined;
  if (hasVerb(clause, 'join') && !hasWordOf(CLUBS, name)) return { attribute: 'works_at', tokens };
  if (!hasVerb(clause, 'be') || !preposition || NAME_ENDINGS.get(name.at(-1)?.word ?? '') === 'location')
    return undefined;

  const lasts = FOR_GOOD.test(said) || NOW.test(said);
  const saysOnlyWhere =
    says(preposition, 'in at') && (name.length === tokens.length || says(tokens[name.length], ','));
  if (!lasts && !saysOnlyWhere) return undefined;
  return says(preposition, 'in')
    ? { attribute: 'lives_in', tokens, doubtful: !FOR_GOOD.test(said), passing: !lasts }
    : { attribute: 'works_at', tokens, passing: !lasts };
}
