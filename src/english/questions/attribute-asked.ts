import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { ATTRIBUTES } from '../vocabulary/attributes.js';
import { phrases } from '../vocabulary/lists.js';
import { plainly } from './form.js';

const BY_NOUN =
  /^(?:what|who|where)(?:['’]?s| is| was) (?:my|(.+)['’]s) (?:current )?([a-z ]+?)(?: now)?\W*$/i;
const BY_VERB =
  /^(?:where|who|what|which)(?: [a-z]+)? (?:do|does|did) (?:i|(.+?)) (?:currently )?([a-z]+(?: (?:in|at|for|as|to|with))?)(?: now)?\W*$/i;

export interface Attribute {
  entity: string;
  predicate: string;
}

/** The common attribute that a plain question wants, and whose it is. */
export function attributeAsked(question: string, asker: string = UNNAMED_USER): Attribute | undefined {
  const text = plainly(question).replace(/^how old am i\b/i, 'what is my age');
  const attributes = Object.entries(ATTRIBUTES);
  const [, owner, noun] = BY_NOUN.exec(text) ?? [];
  const [, subject, verb] = BY_VERB.exec(text) ?? [];
  // "Job" is listed for the employer and then for the occupation, which is what a question means by it.
  const found = noun
    ? attributes.findLast(([, { nouns }]) => phrases(nouns).includes(noun.toLowerCase()))
    : attributes.find(
        ([, { verbs = '' }]) =>
          verb && phrases(verbs).some((way) => `${way} `.startsWith(`${verb.toLowerCase()} `)),
      );
  return (
    found && {
      predicate: found[0],
      entity: (noun ? owner : subject)?.replace(/^the user$/i, UNNAMED_USER) ?? asker,
    }
  );
}
