/** Which of several successive values a question wants. `past` says only that it need not be the current one. */
export type Outlook = 'present' | 'past' | 'previous' | 'first';

const FIRST = /\b(?:initially|originally|at first|(?:initial|original) \w+)\b/i;
const PREVIOUS =
  /\b(?:previous(?:ly)?|former(?:ly)?|used? to(?! \w+ (?:the|my|our)\b)|earlier|prior|before\b)/i;
const PAST = /\b(?:did|was|were|had|ever|has \w+ been|have \w+ been|in (?:19|20)\d\d)\b/i;
const NOW = /\b(?:now|currently|these days|nowadays|still)\b/i;

export function outlookOf(question: string): Outlook {
  if (NOW.test(question)) return 'present';
  if (FIRST.test(question)) return 'first';
  if (/\bused to be\b|\b(?:previous|former|old) \w+\W*$/i.test(question)) return 'previous';
  if (!PAST.test(question)) return 'present';
  return PREVIOUS.test(question) ? 'previous' : 'past';
}

export function wantsHistory({ outlook }: { outlook: Outlook }): boolean {
  return outlook === 'previous' || outlook === 'first';
}
