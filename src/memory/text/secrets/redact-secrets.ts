import { cutText } from '../cut-text.js';
import type { Range } from '../sentences.js';
import { issuedKeys } from './issued-keys.js';
import { placedSecrets } from './placed-secrets.js';

export const REDACTED = '[redacted]';

/** A key with no end runs to the end of the text. A header that is all of a code span only names the format. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?!(?<=`[^`]{20,70})`)[\s\S]*?(-----END [A-Z\d ]{0,60}-----|$)/g;

export interface Redaction {
  text: string;
  secrets: number;
  /** A private key had no end, and took the rest of the text. */
  unclosed: boolean;
}

/** Removes what looks like a credential. Best effort: a secret that reads like ordinary words stays. */
export function redactSecrets(text: string): Redaction {
  const keys = [...text.matchAll(PRIVATE_KEY)];
  const ranges: Range[] = [
    ...keys.map(({ 0: key, index }) => ({ start: index, end: index + key.length })),
    ...issuedKeys(text),
    ...placedSecrets(text),
  ];
  const { text: redacted, cuts } = cutText(text, ranges, REDACTED);
  return { text: redacted, secrets: cuts, unclosed: keys.at(-1)?.[1] === '' };
}

/** Widens a stretch of text so that it cuts through no mark of a removed secret. */
export function withWholeMarks(text: string, { start, end }: Range): Range {
  const markAround = (cut: number): number | undefined => {
    const from = Math.max(0, cut - REDACTED.length + 1);
    const at = text.slice(from, cut + REDACTED.length - 1).indexOf(REDACTED);
    return at === -1 || from + at >= cut ? undefined : from + at;
  };
  const last = markAround(end);
  return { start: markAround(start) ?? start, end: last === undefined ? end : last + REDACTED.length };
}

/** Whether a field's name says that its value is a credential, as in `{ password: … }`. */
export function isSecretField(name: string, value: string): boolean {
  const lead = `${name}="`;
  return placedSecrets(`${lead}${value.replace(/["\n]/g, '').slice(0, 500)}"`).some(
    ({ start }) => start === lead.length,
  );
}
