import { isDenial } from '../text/modality.js';

/** The source material in which a claim's names and numbers must appear. */
export interface Grounds {
  texts: string[];
  /** ISO times at which those texts were said. */
  saidAt: string[];
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const MONTH = `(?:${MONTHS.join('|')})`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const DATE = new RegExp(
  String.raw`\b(?:\d{4}-\d{2}(?:-\d{2})?|(?:${DAY} (?:of )?)?${MONTH}(?: ${DAY}\b)?(?:,? \d{4})?|(?<=\b(?:in|since|of|until|by|from|around|before|after) )(?:19|20)\d{2})\b`,
  'gi',
);

/** Words from which code or a model can work out a date that the text doesn't spell. */
const RELATIVE_TIME =
  /\b(?:to(?:day|night|morrow)|tmrw?|yesterday|ago|last|next|this|past|recently|just|now|since|back|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:day|week|weekend|fortnight|month|year)s?|spring|summer|autumn|fall|winter|christmas|easter)\b/;

export const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES: Record<string, number> = {
  k: 1e3,
  hundred: 100,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  dozen: 12,
};

/** Capitalised in a claim without being names. */
const NOT_NAMES = new Set(['user', 'the', 'i', 'a']);

/** The dates, numbers and names in a claim that its sources neither contain nor imply. */
export function ungrounded(claim: string, grounds: Grounds, { names = true } = {}): string[] {
  const source = fold(grounds.texts.join('\n'));
  const numbers = numbersIn(source);
  const dates = (claim.match(DATE) ?? []).filter(
    (date) => !isDateGrounded(fold(date), source, numbers, grounds),
  );
  const rest = claim.replace(DATE, '-');
  return [
    ...dates,
    ...(rest.match(/\d+(?:[.,]\d+)*/g) ?? []).filter((number) => !numbers.has(parseNumber(number))),
    ...(names ? namesIn(rest).filter((name) => !source.includes(withoutEnding(fold(name)))) : []),
  ];
}

function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Drops a name's ending, so that inflected forms match: "Mondays" matches "Monday". */
function withoutEnding(name: string): string {
  return name.slice(0, Math.max(3, name.length - 2));
}

/** Capitalised words, except those that begin a sentence. */
function namesIn(claim: string): string[] {
  const capitalised = claim.match(/(?<=[^.!?:\s]\s{1,3}[("“]?)\p{Lu}[\p{L}\p{M}]*/gu) ?? [];
  return capitalised.filter((word) => !NOT_NAMES.has(word.toLowerCase()));
}

function parseNumber(number: string): number {
  return Number.parseFloat(number.replace(/,(?=\d{3}\b)/g, '').replace(',', '.'));
}

/** Every number that the text writes, in digits or in words. */
export function numbersIn(source: string): Set<number> {
  const numbers = new Set<number>((source.match(/\d+/g) ?? []).map(Number));
  let previous: number | undefined;
  for (const word of source.match(/\d+(?:[.,]\d+)*|[a-z]+/g) ?? []) {
    let value: number | undefined;
    if (/^\d/.test(word)) value = parseNumber(word);
    else if (UNITS.includes(word)) value = UNITS.indexOf(word);
    else if (TENS.includes(word)) value = (TENS.indexOf(word) + 2) * 10;
    else if (Object.hasOwn(SCALES, word)) value = (previous ?? 1) * (SCALES[word] ?? 1);
    if (value !== undefined) numbers.add(value);
    if (value !== undefined && previous !== undefined && previous > value && /^[a-z]/.test(word)) {
      value += previous;
      numbers.add(value);
    }
    previous = value;
  }
  return numbers;
}

function isDateGrounded(date: string, source: string, numbers: Set<number>, { saidAt }: Grounds): boolean {
  const iso = /^(\d{4})-(\d{2})(?:-(\d{2}))?$/.exec(date);
  const year = Number(iso?.[1] ?? /\d{4}/.exec(date)?.[0]);
  const month = iso ? Number(iso[2]) : MONTHS.findIndex((name) => date.includes(name)) + 1;
  const day = Number(iso ? iso[3] : /\b\d{1,2}(?!\d)/.exec(date)?.[0]);
  const said = saidAt.map((at) => at.slice(0, 10).split('-').map(Number));

  const isSaidDate = said.some(
    ([y, m, d]) => (!year || y === year) && (!month || m === month) && (!day || d === day),
  );
  const isWritten =
    (!year ||
      numbers.has(year) ||
      numbers.has(year % 100) ||
      said.some(([y = 0]) => Math.abs(y - year) <= 1)) &&
    (!month ||
      numbers.has(month) ||
      source.includes(MONTHS[month - 1]?.slice(0, 3) ?? '?') ||
      said.some(([, m]) => m === month)) &&
    (!day || numbers.has(day));
  // Dates in other languages can't be checked by these words, so they pass.
  const isRelative = said.length > 0 && (RELATIVE_TIME.test(source) || !/[a-z]{3}/.test(source));
  return isSaidDate || isWritten || isRelative;
}

/** Whether two claims differ in negation, or each has a number, date or name that the other lacks. */
export function differInDetail(a: string, b: string): boolean {
  const adds = (claim: string, other: string): boolean =>
    ungrounded(claim, { texts: [other], saidAt: [] }).length > 0;
  return isDenial(a) !== isDenial(b) || (adds(a, b) && adds(b, a));
}
