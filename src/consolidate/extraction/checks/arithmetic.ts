import { numbersIn } from '../../../memory/rules/grounding.js';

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
