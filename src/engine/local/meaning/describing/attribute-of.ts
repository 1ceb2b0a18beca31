import { is, wording } from '../../../../english/token.js';
import { LIST_ATTRIBUTES } from '../../../../english/vocabulary/attributes.js';
import { predicateKey, predicateSchema, registryOf } from '../../../../memory/records/predicate.js';
import { seedPredicates } from '../../../../memory/records/seed-predicates.js';
import type { Draft } from '../../../../memory/records/statement.js';
import type { Frame } from '../frame.js';
import { LONGEST_NAME } from '../mentions.js';
import { isWorded, type Slot } from '../slots/slot.js';
import { keyWordsOf } from '../terms.js';

type Attribute = Pick<Draft, 'predicate' | 'value' | 'cardinality'>;

const SEEDED = registryOf(seedPredicates.map((predicate) => predicateSchema.parse(predicate)));

/** The one predicate and value under which a claim is filed, if it has any. */
export function attributeOf(frame: Frame): Attribute {
  const main = mainSlotOf(frame);
  const listed = main?.takes === 'one' ? undefined : listedAttributeOf(frame);
  if (listed) return listed;
  if (!main || frame.time !== 'state') return {};

  const predicate = keyOf(main.personal ? [...whoseOf(frame), main.attribute ?? ''] : labelOf(main, frame));
  // A noun that happens to spell a registered predicate ("event") doesn't take on its rules.
  if (!predicate || SEEDED(predicate)?.temporal) return {};
  return {
    predicate,
    value: main.text,
    cardinality: main.takes === 'one' && !frame.additional ? 'one' : 'many',
  };
}

function mainSlotOf({ slots }: Frame): Slot | undefined {
  // In "is training for a race in April", the time is no value.
  const telling = slots.filter((one) => one.takes === 'one' || isWorded(one));
  return (
    telling.find(({ personal }) => personal) ?? telling.find(({ takes }) => takes === 'one') ?? telling[0]
  );
}

/** An allergy, a language or a liking: one of any number. */
function listedAttributeOf(frame: Frame): Attribute | undefined {
  const said = wording(frame.tokens);
  const [name = frame.attitude ? 'likes' : undefined, pattern] =
    Object.entries(LIST_ATTRIBUTES).find(([, marker]) => marker.test(said)) ?? [];
  if (!name) return undefined;
  const value = keyWordsOf(frame.clause.rest.filter(({ word }) => !pattern?.test(word)));
  return { predicate: keyOf([...whoseOf(frame), name]), value: value || undefined, cardinality: 'many' };
}

/** "X's sister lives in Oslo" is filed under X, so the predicate says whose home it is. */
function whoseOf({ names, roles }: Frame): string[] {
  return names.length > 0 ? [] : roles;
}

/** The attribute in the claim's words, less the name of the entity that has it. */
function labelOf({ label, attribute }: Slot, { clause }: Frame): string[] {
  const parts = label
    .split(' ')
    .filter((part) => !clause.subject.some((token) => is(token, 'NAME') && token.text === part));
  return attribute && !parts.includes(attribute) ? [...parts, attribute] : parts;
}

function keyOf(parts: string[]): string {
  return predicateKey(parts.join(' ')).slice(0, LONGEST_NAME);
}
