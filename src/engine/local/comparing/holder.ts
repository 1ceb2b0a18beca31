import type { Frame } from '../meaning/frame.js';
import { nested, same, within } from '../meaning/term-sets.js';

/** Two claims are about the same person or thing, or one is about something that the other mentions. */
export type Holder = 'same' | 'mentioned';

/** The terms for whom or what a claim is about, other than its speaker. */
export function holderTermsOf({ names, roles }: Frame): string[] {
  return [...names, ...roles];
}

export function haveOtherOwners(a: Frame, b: Frame): boolean {
  return a.owner !== undefined && b.owner !== undefined && a.owner !== b.owner;
}

export function holderOf(a: Frame, b: Frame): Holder | undefined {
  if (haveOtherOwners(a, b)) return undefined;
  if (a.names.length > 0 && b.names.length > 0) {
    // A full name settles it, whatever each claim calls its bearer.
    const sharesFullName = a.names.length > 1 && same(a.names, b.names);
    return sharesFullName || (nested(a.names, b.names) && nested(a.roles, b.roles)) ? 'same' : undefined;
  }
  if (a.roles.length > 0 && b.roles.length > 0) return same(a.roles, b.roles) ? 'same' : undefined;

  const [about, other] = holderTermsOf(a).length > 0 ? [a, b] : [b, a];
  if (holderTermsOf(about).length === 0) return 'same';
  const isMentioned = (terms: string[]): boolean =>
    terms.length > 0 && within(terms, [...other.terms, ...other.former]);
  // "Our database" may well be "Ledger's database", but "my birthday" is not "Kai's".
  const mayBeOneThing = [a, b].every(({ roles, atWork }) => atWork && roles.length === 0);
  return isMentioned(about.names) || isMentioned(about.roles) || mayBeOneThing ? 'mentioned' : undefined;
}
