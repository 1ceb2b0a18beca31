import { categorized, namesAlternative } from '../../../../english/categorized.js';
import { type Clause, isProgressive } from '../../../../english/clause.js';
import { singular } from '../../../../english/inflect.js';
import { complementAt, headOf } from '../../../../english/noun-phrase.js';
import { is, oneOf, says, type Token, until } from '../../../../english/token.js';
import { ATTRIBUTES } from '../../../../english/vocabulary/attributes.js';
import { OCCASIONS } from '../../../../english/vocabulary/concepts.js';
import { phrases } from '../../../../english/vocabulary/lists.js';
import { WORK } from '../../../../english/vocabulary/nouns.js';
import { isNameLike, isNameOrNumber } from '../../../../english/word-classes.js';
import { isPerson, isSpeaker } from '../speaker.js';
import { conceptsOf, termsOf } from '../terms.js';
import { attributeByNoun } from './attribute-by-noun.js';
import { attributeByVerb } from './attribute-by-verb.js';
import { type Reading, type Slot, slot } from './slot.js';

/** A well-known attribute that a clause gives a value. */
export interface Attribution {
  attribute: string;
  /** Starts with the value. */
  tokens: Token[];
  /** Whose it is, if not the subject's. */
  holder?: Token[];
  doubtful?: boolean;
  /** It may only be where someone is for the day. */
  passing?: boolean;
}

/** What is often told in one breath with an attribute: "a nurse at Mercy", "at Mercy as a nurse". */
const COMPANIONS: Record<string, { after: string; attribute: string }> = {
  occupation: { after: 'at for with', attribute: 'works_at' },
  works_at: { after: 'as', attribute: 'occupation' },
  address: { after: 'in', attribute: 'lives_in' },
};

/** Reads a clause as a value of one of a person's well-known attributes. */
export function attributeSlots(clause: Clause, reading: Reading): Slot[] {
  const { subject } = clause;
  const mayBePerson =
    isPerson(subject) || (subject.length > 0 && subject.every((token) => is(token, 'NAME')));
  const found =
    attributeByNoun(clause, reading) ?? (mayBePerson ? attributeByVerb(clause, reading) : undefined);
  if (!found) return [];
  const isOneJourney = found.attribute === 'drives' && isProgressive(clause) && !/\bnow/.test(reading.said);
  return isOneJourney ? [] : [found, ...alongside(found)].flatMap((one) => toSlot(one, clause) ?? []);
}

function alongside({ attribute, tokens, holder }: Attribution): Attribution[] {
  const other = COMPANIONS[attribute];
  if (!other) return [];
  const rest = tokens.slice(until(tokens, (token) => says(token, other.after)) + 1);
  const isGiven = other.attribute === 'occupation' || complementAt(rest).some(isNameLike);
  return isGiven ? [{ attribute: other.attribute, tokens: rest, holder }] : [];
}

function toSlot(found: Attribution, { subject, rest, lead }: Clause): Slot | undefined {
  const { attribute, holder = subject, doubtful, passing } = found;
  const value = valueIn(found);
  if (!fits(value, attribute)) return undefined;
  const occasions = [...rest, ...lead].filter(
    (token, index, all) =>
      OCCASIONS.has(singular(token.word)) && !value.includes(token) && !says(all[index - 1], 'of since from'),
  );
  const noun = conceptsOf(phrases(ATTRIBUTES[attribute]?.nouns ?? '').slice(0, 1));
  const isKind =
    is(value[0], 'DET', 'POSS') &&
    attribute !== 'occupation' &&
    !value.some(isNameLike) &&
    !namesAlternative(value);
  return slot([], value, passing ? 'several' : 'one', {
    topic: [...termsOf(isSpeaker(holder) ? [] : holder), ...noun, ...termsOf(occasions)],
    type: isKind ? 'kind' : 'name',
    attribute,
    label: attribute,
    head: attribute,
    category: undefined,
    personal: true,
    doubtful,
  });
}

/** In "lives in a flat in Porto", the value is the name. */
function valueIn({ attribute, tokens }: Attribution): Token[] {
  const value = complementAt(tokens);
  if (attribute !== 'lives_in' || value.some(isNameLike)) return value;
  const named = until(tokens, (token, index) => says(tokens[index - 1], 'in') && isNameLike(token));
  return named < tokens.length ? complementAt(tokens, named) : value;
}

function fits(value: Token[], attribute: string): boolean {
  const isNumber = value.length === 1 && is(value[0], 'NUM');
  if (attribute === 'age') return isNumber;
  if (value.length === 0 || isNumber) return false;
  if (attribute === 'address') return value.some(isNameOrNumber);
  return attribute !== 'lives_in' || !isTool(value);
}

/** "Moved to Postgres" and "moved to the platform team" are no house moves. */
function isTool(value: Token[]): boolean {
  const isWellKnown = categorized(value).some(({ category }) => !oneOf(category, 'car colour'));
  return isWellKnown || WORK.has(headOf(value)) || is(value[0], 'CODE');
}
