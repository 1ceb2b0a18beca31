// Turns examples into the words that the product would hand to its models, so that training sees exactly those.
// Reads { turns, sentences, pairs, support } as JSON on standard input, and writes the same lists.
import { json } from 'node:stream/consumers';
import {
  ANYONE,
  anonymised,
  comparisonInput,
  supportInput,
} from '../src/engine/local/comparer/model-input.js';
import { sentenceInput } from '../src/engine/local/selector/trained-selector.js';
import { type Utterance, windowsOf } from '../src/engine/local/selector/windows.js';
import { toClaim } from '../src/engine/local/wording.js';
import type { Word } from '../src/english/words.js';

interface Pair {
  first: string;
  second: string;
}

const CORRECTION = /^Correction: /;
const SAID = ['2025-03-14', '2025-04-22'];

const { turns, sentences, pairs, support } = (await json(process.stdin)) as {
  turns: Utterance[];
  sentences: { text: string }[];
  pairs: Pair[];
  support: Pair[];
};

/** Python counts code points, and JavaScript code units. */
function windowsInCodePoints(turn: Utterance): unknown {
  const place = (offset: number): number =>
    offset < 0 ? -[...`${turn.before}\n`.slice(offset)].length : [...turn.text.slice(0, offset)].length;
  const convert = ({ text, start, end }: Word): unknown => [text, place(start), place(end)];
  return windowsOf(turn).windows.map(({ lead, words }) => ({
    lead: lead.map(convert),
    words: words.map(convert),
  }));
}

function asClaims({ first, second }: Pair, index: number): unknown {
  const [earlier = '', later = ''] = [first, second.replace(CORRECTION, '')].map((words, side) => {
    // The selector doesn't always agree with itself on whether "we" is a team.
    const atWork = (index + side * Number(index % 7 === 0)) % 3 !== 0;
    return anonymised(
      toClaim(words, { name: ANYONE, listener: 'the assistant', atWork, at: SAID[side] }).claim,
    );
  });
  return comparisonInput(earlier, later, CORRECTION.test(second));
}

process.stdout.write(
  JSON.stringify({
    turns: turns.map(windowsInCodePoints),
    sentences: sentences.map(({ text }) => sentenceInput(text)),
    pairs: pairs.map(asClaims),
    support: support.map(({ first, second }) =>
      supportInput(first.replaceAll(' ⏎ ', '\n'), anonymised(toClaim(second, { name: ANYONE }).claim)),
    ),
  }),
);
