const OUR_TALKS =
  '(?:all )?(?:our|my|the|all) (?:(?:previous|earlier|past|last|recent) )?(?:conversation|chat|discussion|session)s?';

/** Words about the asking, the remembering or the shape of the answer, which no message that answers would share. */
const FRAMING = new RegExp(
  [
    String.raw`\b(?:can|could|would|will) you (?:please )?(?:(?:tell|remind|give|show|walk) me(?: through)?|list|explain|provide)?`,
    String.raw`\b(?:do you (?:remember|recall|know)|I was wondering|remind me|tell me)\b`,
    String.raw`\b(?:an? (?:\w+ )?summary of|summari[sz]e)\b`,
    String.raw`\b(?:in|from|across|throughout|through|over|during|based on|to) ${OUR_TALKS}\b`,
    String.raw`\b(?:kinds?|types?|sorts?) of\b`,
    String.raw`\b(?:mention(?:s|ed)?|brought up)\b`,
    String.raw`(?<=\bhow )many\b(?: different\b)?`,
  ].join('|'),
  'gi',
);

const GATHERS = [
  // A plural that is asked for: "which books did", "what outdoor sports has".
  /^(?:what|which) (?:[\w-]+ ){0,3}(?!(?:has|was|does|is|his)\b)[a-z]+s (?:\w+ )?(?:has|have|does|do|did|are)\b/i,
  // What has happened so far: "where have I been".
  /^(?:[Ww]hat|[Ww]hich|[Ww]here|[Ww]ho)\b.{0,40}\b(?:has|have) (?:\p{Lu}|we\b|my\b)/u,
  /^what (?:are|were)\b|\bhow many\b|\b(?:both|in total|over time|so far|summar\w+)\b|(?:^|\byou )list\b/i,
];

export function withoutFraming(question: string): string {
  return question.replace(FRAMING, '').replace(/ {2,}/g, ' ').trim();
}

/** Whether the answer is likely to be spread over several conversations. */
export function asksToGather(question: string): boolean {
  return GATHERS.some((pattern) => pattern.test(question));
}

/** Whether the answer is likely to be the name of a person, a place or a work. */
export function asksForName(question: string): boolean {
  return /^(?:who|where|which)\b|\b(?:names?|called)\b|^what \w+ (?:has|have|did|does|do|is)\b/i.test(
    question,
  );
}
