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

export function withoutFraming(question: string): string {
  return question.replace(FRAMING, '').replace(/ {2,}/g, ' ').trim();
}
