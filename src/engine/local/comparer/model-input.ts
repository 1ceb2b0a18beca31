import { wordsIn } from '../../../english/words.js';
import { wholeNames } from '../../../memory/records/statement.js';
import type { WordPair } from '../../../models/encoder-interfaces.js';
import { stem } from '../../../storage/search/words.js';

/** Every speaker goes by this name, so that the comparer learns nothing from names. */
export const ANYONE = 'User';

/** Far past any claim that it was trained on. */
const MAX_WORDS = 120;

export function comparisonInput(earlier: string, later: string, corrects: boolean): WordPair {
  return marked(wordsOf(earlier), wordsOf(corrects ? `Correction: ${later}` : later));
}

export function supportInput(said: string, claim: string): WordPair {
  return marked(wordsOf(`Claim: ${claim}`), wordsOf(said));
}

/** Marks each word that the other text has too. A small model learns much sooner when it is shown what differs. */
function marked(first: string[], second: string[]): WordPair {
  const [left = [], right = []] = [first, second].map((words) =>
    words.map((word) => stem(word.trim().toLowerCase())),
  );
  return {
    first,
    second,
    marks: [...left.map((one) => right.includes(one)), ...right.map((one) => left.includes(one))],
  };
}

/** Calls each of the speakers, and "the user", by the name that the comparer knows. */
export function anonymised(claim: string, speakers: string[] = []): string {
  return claim.replace(wholeNames(['the user', ...speakers], 'i'), ANYONE);
}

function wordsOf(text: string): string[] {
  return wordsIn(text.slice(0, 20 * MAX_WORDS).replace(/\.$/, ''))
    .slice(0, MAX_WORDS)
    .map((word) => word.text);
}
