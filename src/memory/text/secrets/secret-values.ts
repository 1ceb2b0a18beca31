// What a value looks like, from the loosest test to the strictest. The surer its place, the looser the test.

const PLACEHOLDER =
  /^(?:[<{[]|\$(?:[{(]|[A-Z_][A-Z\d_]*$|[a-z_]+$)|%\w+%$|\*+$|process\.env|os\.(?:environ|getenv)|(?:true|false|null|none|undefined)$)/;
const PATH = /^(?:~|\.{0,2})\/|^\w+:\/\/|^[A-Z]:\\/;

/** A word, a number or a short code such as `v2`, `sha256` or `x86`. */
const NAME_PART = /^(?:[A-Za-z]{1,19}\d{0,4}|\d{1,12}|\w{1,4})$/;

/** Shorter runs of letters and digits look random by chance. */
const RUN = /[A-Za-z\d]{16,}/g;

/** People seldom write a longer name without a separator. */
const LONGEST_NAME = 27;

/** Words have more vowels than this and, even in camel case, fewer capitals among their small letters. */
const FEWEST_VOWELS = 0.25;
const MOST_CAPITALS = 0.3;

/** Not a variable, a placeholder or the path of a file that holds the secret, which are worth remembering. */
export function isLiteral(value: string): boolean {
  if (value.length < 4 || PLACEHOLDER.test(value)) return false;
  // Base64 may begin with a slash.
  return !PATH.test(value) || (/^\/[A-Za-z\d+/=]+$/.test(value) && isRandom(value));
}

/** A literal that is no count, port or size. */
export function isOpaque(value: string): boolean {
  return isLiteral(value) && !/^[\d._]{1,9}$/.test(value);
}

/** Mixes letters with digits or symbols, as a word, a call in code or an amount does not. */
export function isMixed(value: string): boolean {
  if (!isLiteral(value) || value.length < 6 || /\(|^\d{1,4}-?[a-z]+$/i.test(value)) return false;
  return /^\d+$/.test(value) || (/\p{L}/u.test(value) && /\d|[!@#$%^&*+=]./.test(value)) || isRandom(value);
}

/** Has a letter, a digit and a symbol, as rules for passwords demand and little else does. */
export function isStrong(value: string): boolean {
  return (
    isMixed(value) &&
    /\d/.test(value) &&
    /\p{L}/u.test(value) &&
    /.[!$%^&*]/.test(value) &&
    !/[/=]/.test(value)
  );
}

/** Words and numbers with separators between them, such as `color-brand-500` or `ERC-20`. */
export function isName(value: string): boolean {
  const parts = value.split(/[-_.:/]/);
  return parts.length > 1 && parts.every((part) => NAME_PART.test(part)) && !isRandom(value);
}

/** Holds a long run of letters and digits that no words make up. */
export function isRandom(value: string): boolean {
  return (value.match(RUN) ?? []).some((run) => {
    const share = (letters: RegExp): number => (run.match(letters)?.length ?? 0) / run.length;
    if (run.length > LONGEST_NAME || /(?:\d[a-z]+){3}/i.test(run)) return true;
    return share(/[aeiouy]/gi) < FEWEST_VOWELS || (share(/[A-Z]/g) > MOST_CAPITALS && /[a-z]/.test(run));
  });
}
