import { NUMBER_WORDS } from '../../../english/grammar.js';
import { numbersIn } from '../../../memory/rules/grounding.js';

// The comparer is a small model, and doesn't know that "NYC" is "New York City" or that "two dozen" is 24. So before it
// compares a message with a claim, code rewrites what the two spell differently. Code also checks whether a claim's
// number follows from those that were said.

/** What was said, with its abbreviations, clock times and numbers written as the claim writes them. */
export function spelledAs(claim: string, said: string): string {
  return [withAcronyms, withNumeronyms, withClockTimes, withFigures].reduce(
    (text, respell) => respell(text, claim),
    said,
  );
}

/** "NYC" as "New York City", and "TS" as "TypeScript". */
function withAcronyms(said: string, claim: string): string {
  return said.replace(/\b[A-Z]{2,5}\b/g, (short) => {
    if (claim.includes(short)) return short;
    const joined = new RegExp(`\\b${short.replace(/./g, '$&[a-z]+')}\\b`).exec(claim);
    if (joined) return joined[0];
    const words = [...short].map((initial) => `${initial}[a-z]{2,}`).join('[ -](?:(?:of|and|the) )?');
    return new RegExp(`(?<=[ (])${words}\\b`, 'i').exec(claim)?.[0] ?? short;
  });
}

/** "i18n" as "internationalisation": the number counts the letters that are left out. */
function withNumeronyms(said: string, claim: string): string {
  return said.replace(
    /\b([a-z])([5-9]|1\d)([a-z])\b/gi,
    (short, first, count, last) =>
      new RegExp(`\\b${first}[a-z]{${count}}${last}\\b`, 'i').exec(claim)?.[0] ?? short,
  );
}

const NUMBER_WORD = `(?:${[...NUMBER_WORDS.keys(), 'dozen', 'thousand', 'million'].join('|')})`;
const NUMBER_IN_WORDS = `${NUMBER_WORD}(?:[ -]${NUMBER_WORD}){0,4}`;
const CLOCK_TIME = new RegExp(
  String.raw`\b(?:a )?(quarter|half|\d\d?|${NUMBER_IN_WORDS})(?: minutes)? (past|to) (\d\d?|${NUMBER_WORD})\b`,
  'gi',
);
const PARTS_OF_AN_HOUR: Record<string, number> = { quarter: 15, half: 30 };

/** "ten past four" as "4:10" or "16:10". */
function withClockTimes(said: string, claim: string): string {
  const times = [...claim.matchAll(/\b(\d\d?):(\d\d)\b/g)];
  return said.replace(CLOCK_TIME, (phrase, minutes: string, direction: string, hour: string) => {
    const offset = PARTS_OF_AN_HOUR[minutes.toLowerCase()] ?? numberOf(minutes);
    const meant = numberOf(hour) * 60 + (direction.toLowerCase() === 'to' ? -offset : offset);
    return times.find(([, h, m]) => (Number(h) * 60 + Number(m) - meant) % 720 === 0)?.[0] ?? phrase;
  });
}

const AMOUNT = new RegExp(
  String.raw`\b(?:\d{1,4}(?:\.\d{1,3})?k|(?<!half (?:a )?)(?:a )?${NUMBER_IN_WORDS})\b`,
  'gi',
);

/** "1.2k" as "1,200", and "three hundred" as "300". */
function withFigures(said: string, claim: string): string {
  const figures = claim.match(/\d+(?:,\d{3})*/g) ?? [];
  return said.replace(
    AMOUNT,
    (amount) => figures.find((figure) => numberOf(figure) === Math.round(numberOf(amount))) ?? amount,
  );
}

function numberOf(words: string): number {
  return [...numbersIn(words.toLowerCase())].at(-1) ?? Number.NaN;
}

/** Words that multiply. */
const FACTORS: [RegExp, number][] = [
  [/\b(?:halved?|half)\b/i, 0.5],
  [/\b(?:doubl\w+|twice)\b/i, 2],
  [/\b(?:tripl\w+|trebl\w+)\b/i, 3],
];

/**
 * Units of one quantity, each with its size in the first of them. A units library would convert them, but wouldn't find
 * them in prose, and that needs this table anyway.
 */
const QUANTITIES: Record<string, number>[] = [
  { 'ms|millisecond': 1, 'sec|second': 1e3, 'min|minute': 6e4, 'hr|hour': 36e5, day: 864e5, week: 6048e5 },
  { month: 1, year: 12, decade: 120 },
  { 'mg|milligram': 1, 'g|gram': 1e3, 'kg|kilo|kilogram': 1e6, 'lb|pound': 453_592, stone: 6_350_293 },
  {
    'cm|centimet(?:re|er)': 1,
    'inch|inche': 2.54,
    'ft|foot|feet': 30.48,
    'met(?:re|er)': 100,
    'km|kilomet(?:re|er)': 1e5,
    mile: 160_934,
  },
  { 'ml|millilit(?:re|er)': 1, 'lit(?:re|er)': 1e3 },
];

/** The relative error allowed in a conversion of units, since the result is usually rounded. */
const ROUNDING = 0.02;

/** Every pair of operands is tried, so with more than this almost any number could be reached. */
const MOST_OPERANDS = 6;

interface Sources {
  said: string;
  /** The stored claim that is being updated. */
  stored?: string;
  /** When it was said. */
  at: string | null;
}

/** Whether a claim's number follows from its sources in one step: a sum, a factor, a change of unit, or a count of years. */
export function canBeComputed(number: number, claim: string, { said, stored = '', at }: Sources): boolean {
  const spoken = [...numbersIn(said.toLowerCase())].slice(0, MOST_OPERANDS);
  const factors = FACTORS.flatMap(([words, by]) => (words.test(said) ? by : []));
  const year = Number(at?.slice(0, 4));
  const exact = [
    ...combine(digitsIn(stored), spoken, (a, b) => [a + b, a - b, a * b, a / b]),
    ...combine(digitsIn(stored), spoken, (a, percent) => [a * (1 + percent / 100), a * (1 - percent / 100)]),
    ...combine(spoken, spoken, (a, b) => (a > b ? [a + b, a - b] : [])),
    ...combine([...digitsIn(stored), ...spoken], factors, (a, b) => [a * b]),
    ...spoken.map((yearOrAge) => year - yearOrAge),
  ];
  const converted = combine(spoken, ratiosBetween(said, claim), (amount, ratio) => [amount * ratio]);
  return (
    exact.some((result) => Math.abs(result - number) < 0.01) ||
    converted.some((result) => Math.abs(result - number) <= number * ROUNDING)
  );
}

/** The numbers that a text writes in digits. */
export function digitsIn(text: string): number[] {
  return (text.match(/\d+(?:[.,]\d+)*/g) ?? []).flatMap((digits) => [...numbersIn(digits)].at(-1) ?? []);
}

/** The factors that convert a unit in `from` to a unit in `to`. */
function ratiosBetween(from: string, to: string): number[] {
  return QUANTITIES.flatMap((units) => {
    const sizesIn = (text: string): number[] =>
      Object.entries(units).flatMap(([unit, size]) =>
        new RegExp(`(?<![a-z])(?:${unit})s?\\b`, 'i').test(text) ? size : [],
      );
    return combine(sizesIn(from), sizesIn(to), (a, b) => (a === b ? [] : [a / b]));
  });
}

function combine(left: number[], right: number[], results: (a: number, b: number) => number[]): number[] {
  return left.flatMap((a) => right.flatMap((b) => results(a, b)));
}
