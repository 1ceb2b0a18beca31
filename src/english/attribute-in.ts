import { type Predicate, type Registry, seeded } from '../memory/records/predicate.js';

/** The built-in predicates, for callers that have no subject's registry. */
export const SEEDED: Registry = seeded().registry;

const NAME_WORDS = 4;
/** Adverbs, auxiliaries and negations that may come between a subject and its verb. */
const BEFORE_VERB = /^(?:really|also|now|currently|still|just|is|has|does|not|never|no longer) /;
/** A value ends where a time, a reason or another clause begins. */
const AFTER_VALUE =
  /(?:[,;] | (?:now|too|since|because|but|as|any ?more|these days|after all|(?:on|in|around) (?:\d|the week|\p{Lu}\p{Ll}+ \d{4}))).*$|\.$/u;

/**
 * Parses the predicate and value from a claim such as "X's dentist is …" or "X banks with …". The words must match a
 * registered predicate's name or alias.
 */
export function attributeIn(
  claim: string,
  subject: string,
  registry: Registry = SEEDED,
): { predicate: Predicate; value: string } | undefined {
  if (!claim.toLowerCase().startsWith(subject.toLowerCase())) return undefined;
  const rest = claim.slice(subject.length);
  const found = (name: string, value = ''): ReturnType<typeof attributeIn> => {
    const predicate = registry(name) ?? registry(name.replace(/^(\w+)s\b/, '$1'));
    return predicate && !predicate.temporal && value
      ? { predicate, value: value.replace(AFTER_VALUE, '') }
      : undefined;
  };
  const [, noun, value] =
    /^['’]s (?:new |current )?([\p{L} -]{1,60}?) (?:is|are) (?:now |not |called )?(.+)/u.exec(rest) ?? [];
  if (noun) return found(noun, value);
  if (!rest.startsWith(' ')) return undefined;

  let phrase = rest
    .slice(1)
    .replace(/^((?:has )?(?:just )?)(?:moved|relocated)(?: back)? to (?=\p{Lu})/u, '$1lives in ');
  for (; ; phrase = phrase.replace(BEFORE_VERB, '')) {
    const words = phrase.split(' ');
    for (let length = NAME_WORDS; length > 0; length--) {
      const name = words.slice(0, length).join(' ');
      const attribute =
        found(name, words.slice(length).join(' ')) ??
        found(name.replace(/^\w+/, '$&s'), words.slice(length).join(' '));
      if (attribute) return attribute;
    }
    if (!BEFORE_VERB.test(phrase)) return undefined;
  }
}
