import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, hasVerb } from '../../../../english/clause.js';
import { singular } from '../../../../english/inflect.js';
import { complementAt } from '../../../../english/noun-phrase.js';
import { is, oneOf, pastAdverbs, says, type Token, wording } from '../../../../english/token.js';
import { ATTRIBUTE_OF_NOUN } from '../../../../english/vocabulary/attributes.js';
import { isNameOrNumber, isOccupation } from '../../../../english/word-classes.js';
import type { Attribution } from './attribute-slots.js';
import type { Reading } from './slot.js';

/** "X's employer is V", "X changed their address to V". */
export function attributeByNoun(clause: Clause, { transition }: Reading): Attribution | undefined {
  const { subject } = clause;
  if (!transition && !hasVerb(clause, 'be')) return undefined;
  const named = transition?.object.length ? transition.object : subject;
  const start = named.findLastIndex((token) => is(token, 'OF', 'POSS')) + 1;
  const attribute = attributeNamed(named.slice(start));
  // "The school is ..." is nobody's.
  if (!attribute || (named === subject && start === 0 && is(subject[0], 'DET'))) return undefined;

  const noun = named.at(-1);
  const holder = named === subject ? subject.slice(0, start) : subject;
  const complement = transition?.target ?? clause.rest;
  const at = pastAdverbs(complement);
  const isPlace = says(complement[at], 'in at with');
  const tokens = complement.slice(isPlace ? at + 1 : at);
  if (isPlace && says(noun, 'job')) return { attribute: 'works_at', tokens, holder };
  if (isPlace && attribute !== 'lives_in') return undefined;
  // "X's flat is Victorian" describes it.
  if (!isPlace && !transition && says(noun, 'flat apartment house')) return undefined;
  return isValueOf(attribute, complementAt(tokens), noun) ? { attribute, tokens, holder } : undefined;
}

function attributeNamed(phrase: Token[]): string | undefined {
  const bare = wording(phrase.filter((token) => !says(token, 'new current the own') && !is(token, 'ADV')));
  return ATTRIBUTE_OF_NOUN.get(bare) ?? ATTRIBUTE_OF_NOUN.get(singular(bare));
}

/** "X's job is stressful" gives no value. */
function isValueOf(attribute: string, value: Token[], noun: Token | undefined): boolean {
  if (attribute === 'occupation') return isOccupation(value.at(-1)) || says(noun, 'title');
  return oneOf(attribute, 'age studies name') || value.some(isNameOrNumber) || namesAlternative(value);
}
