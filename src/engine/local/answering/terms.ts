import { phrases } from '../../../english/grammar.js';
import { ATTRIBUTES, CATEGORIES, SYNONYMS } from '../../../english/topics.js';
import { DOG_BREEDS, HEALTH, LIKING, OCCUPATIONS, PETS } from '../../../english/vocabulary.js';
import { groupBy } from '../../../memory/collections.js';
import { stem } from '../../../storage/search/stem.js';
import { wordsOf } from '../../../storage/search/words.js';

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
  ...implying(['age'], 'old'),
  ...implying([...PETS], 'pet animal'),
  ...implying([...DOG_BREEDS], 'dog breed'),
  ...implying([...HEALTH], 'health medical condition'),
  ...implying(['went to', 'been to', 'back from', 'trip to', 'flew to', 'travel to'], 'visit travel trip'),
  ...implying(
    LIKING.filter((way) => !way.includes(' ')),
    'like love enjoy favourite',
  ),
];

/** By their first word, so that a text is checked against few of them. */
const BY_OPENING = groupBy(IMPLICATIONS, ([wording]) => wording.split(' ')[1] ?? '');

function implying(ways: string[], meaning: string): [string, string[]][] {
  return ways.map((way) => [wordingOf(way), termsOf(meaning)]);
}

/** Terms that a text doesn't hold, but speaks to. */
export function impliedTerms(text: string, predicate = ''): Set<string> {
  const attribute = Object.hasOwn(ATTRIBUTES, predicate) ? ATTRIBUTES[predicate]?.nouns : '';
  // "My dentist" says nothing of the speaker's own job.
  const own = text.replace(/(?:\bmy|\bour|['’]s) (\p{L}+)/giu, (phrase, noun) =>
    OCCUPATIONS.has(noun) ? '' : phrase,
  );
  const wording = wordingOf(
    `${own}  ${OCCUPATIONS.has(predicate) ? '' : predicate.replaceAll('_', ' ')} ${attribute}`,
  );
  const possible = [...new Set(wording.split(' '))].flatMap((word) => BY_OPENING.get(word) ?? []);
  return new Set(possible.flatMap(([way, terms]) => (wording.includes(way) ? terms : [])));
}
