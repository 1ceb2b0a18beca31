import fc from 'fast-check';
import { seeded } from './arbitrary-text.js';

/** A text in which one piece repeats, which is what makes a backtracking pattern or a nested loop slow. */
export type Pumped = [before: string, repeated: string, after: string];

const PIECES = [
  ...'#/@.-_\'"`*:=,;!?<>()[]{}\\&%$|~+ \t\n\r',
  ...[
    'a',
    'A',
    '1',
    'é',
    'e\u0301',
    '\u0301',
    '\u200b',
    '\u00a0',
    '杭',
    'ก',
    'я',
    'ب',
    '🙂',
    '\ud83d',
    '’',
    '“',
  ],
  ...'I my we the and or not no is was to of in on at for when what who how many last next ago since until please'
    .split(' ')
    .map((word) => `${word} `),
  ...['Mr. ', 'Ana ', 'May ', 'Monday ', 'week ', 'two ', '2026', '10:30', '1,000', "'s ", 'live in ', 'hi '],
  ...[
    'http://',
    'a.b',
    '```',
    '\n- ',
    '\n> ',
    '\n# ',
    '{"a":',
    '<think>',
    '<private>',
    '</private>',
    '<sediment-memory>',
  ],
  ...['password', 'token=', 'sk-', 'xoxb-', 'eyJ', 'curl ', 'Bearer ', '-----BEGIN PRIVATE KEY-----'],
];

const pieces = (minLength: number, maxLength: number) =>
  fc.array(fc.constantFrom(...PIECES), { minLength, maxLength }).map((chosen) => chosen.join(''));

/** Every piece by itself, before an ending that makes most patterns fail late, and `mixtures` of them. Set FUZZ_SEED to try many other mixtures. */
export function pumpedTexts(mixtures: number): Pumped[] {
  const { FUZZ_SEED } = process.env;
  const mixed = fc.sample(fc.tuple(pieces(0, 3), pieces(2, 3), pieces(0, 2)), {
    seed: Number(FUZZ_SEED ?? seeded.seed),
    numRuns: FUZZ_SEED ? mixtures * 10 : mixtures,
  });
  return [...PIECES.map((piece): Pumped => ['I live in ', piece, '§x']), ...mixed];
}

/** At eight times the length, linear work takes 8 times as long and quadratic work 64 times. */
const LONGER = 8;
const MOST_GROWTH = 24;

/** Less CPU time than this is mostly noise. */
const NOTICEABLE_MS = 8;

let calls = 0;

/**
 * Whether the CPU time of `run` grows faster than its text. Other processes don't count in CPU time, but compiling
 * and collecting garbage do, so a suspect has to show the same growth three more times, on longer texts.
 */
export async function growsTooFast(run: (text: string) => unknown, pumped: Pumped, length = 6_000) {
  const [before, repeated, after] = pumped;
  const costAt = async (size: number) => {
    // No two texts are the same, so that no cache can answer.
    const text = before + repeated.repeat(size / repeated.length + 1) + after + ' '.repeat(calls++ % 16);
    const start = process.cpuUsage();
    await run(text);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1_000;
  };
  for (const size of [length, length * 3, length * 3, length * 3]) {
    const long = await costAt(size);
    if (long < NOTICEABLE_MS || long < MOST_GROWTH * (await costAt(size / LONGER))) return false;
  }
  return true;
}

/** The texts on which `run` is worse than linear, up to a few. It fails if `run` throws on any. */
export async function slowTexts(run: (text: string) => unknown, texts: Pumped[], length?: number) {
  const slow: Pumped[] = [];
  for (const pumped of texts)
    if (slow.length < 4 && (await growsTooFast(run, pumped, length))) slow.push(pumped);
  return slow;
}
