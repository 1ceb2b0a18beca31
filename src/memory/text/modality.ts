// English words by which a speaker denies something, is unsure of it, or only intends it.

export const NEGATION = /\b(?:not|no|never|cannot|neither|nor)\b|n['’]t\b/i;

export const INTENTION =
  /\b(?:might|maybe|perhaps|thinking (?:of|about)|consider(?:s|ing)?|(?:plan(?:s|ning)?|hop(?:es?|ing)|want(?:s|ing)?|would like) to)\b/i;

/** In lower case only, so that "May" is a month. */
const HEDGE = /\b(?:maybe|perhaps|probably|possibly|might|may|thinks?|guess(?:es)?|not sure)\b/;

/** Two negations cancel out. */
export function isDenial(claim: string): boolean {
  return claim.split(NEGATION).length % 2 === 0;
}

export function isHedged(claim: string): boolean {
  return HEDGE.test(claim);
}
