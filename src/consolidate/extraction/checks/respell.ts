import { NUMBER_WORDS } from '../../../english/grammar.js';
import { numbersIn } from '../../../memory/rules/grounding.js';

// The comparer is a small model, and doesn't know that "NYC" is "New York City" or that "two dozen" is 24. So before it
// compares a message with a claim, code rewrites what the two spell differently.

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
