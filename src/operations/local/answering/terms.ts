import { stem } from '../../../storage/search/stem.js';
import { wordsOf } from '../../../storage/search/words.js';
import { ATTRIBUTES } from '../vocabulary/attributes.js';
import { CATEGORIES } from '../vocabulary/categories.js';
import { SYNONYMS } from '../vocabulary/concepts.js';
import { phrases } from '../vocabulary/lists.js';
import { OCCUPATIONS, PETS } from '../vocabulary/nouns.js';
import { LIKING } from '../vocabulary/verbs.js';

const SAME = new Map([...SYNONYMS].map(([word, usual]) => [stem(word.replaceAll('-', '')), stem(usual)]));

/** The terms that say what a text is about, with synonyms made alike. */
export function termsOf(text: string): string[] {
  return wordsOf(text).flatMap(({ term, stop }) => (stop ? [] : (SAME.get(term) ?? term)));
}

/** All of a text's stems in order, between spaces, so that a phrase can be looked up in it. */
function wordingOf(text: string): string {
  const stems = wordsOf(text).flatMap(({ term }) => (/^(?:an?|the|new)$/.test(term) ? [] : term));
  return ` ${stems.join(' ')} `;
}

/** Words that a question may use for what a statement puts differently: "car" for "Kia", "live" for "moved to". */
const IMPLICATIONS: [wording: string, terms: string[]][] = [
  ...Object.values(ATTRIBUTES).flatMap(({ verbs = '', nouns }) => {
    const ways = phrases(`${verbs}, ${nouns}`).map((way) => way.replace(/^be /, ''));
    return implying(
      ways.filter((way) => way.includes(' ') || termsOf(way).length > 0),
      ways.join(' '),
    );
  }),
  ...[...CATEGORIES].flatMap(([member, category]) => implying([member], category)),
  ...implying([...OCCUPATIONS], 'job work occupation profession living'),
  ...implying([...PETS], 'pet animal'),
  ...implying(
    LIKING.filter((way) => !way.includes(' ')),
    'like love enjoy favourite',
  ),
];

function implying(ways: string[], meaning: string): [string, string[]][] {
  return ways.map((way) => [wordingOf(way), termsOf(meaning)]);
}

/** Terms that a text doesn't hold, but speaks to. */
export function impliedTerms(text: string, predicate = ''): Set<string> {
  const attribute = Object.hasOwn(ATTRIBUTES, predicate) ? ATTRIBUTES[predicate]?.nouns : '';
  const wording = wordingOf(`${text} ${predicate.replaceAll('_', ' ')} ${attribute}`);
  return new Set(IMPLICATIONS.flatMap(([way, terms]) => (wording.includes(way) ? terms : [])));
}
