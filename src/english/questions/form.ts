/** The sort of answer that a question asks for. `time` is a clock time or a recurring day, and `date` is one occasion. */
export type Form =
  | 'choice'
  | 'yes-no'
  | 'date'
  | 'time'
  | 'duration'
  | 'frequency'
  | 'amount'
  | 'who'
  | 'where'
  | 'reason'
  | 'thing';

const PREAMBLE =
  /^(?:(?:hey|hi|so|ok|okay|please|and|but)[, ]+|(?:(?:can|could|would|will) you |i was wondering if you could )?(?:please )?(?:tell|remind) me(?: of| again)?[,: ]+|do you (?:know|remember|recall)[,: ]+)+(?=\S)/i;

/** The first that matches decides. */
const FORMS: [Form, RegExp][] = [
  [
    'choice',
    /^(?:am|do|does|did|is|are|was|were|has|have|will|would|should)\b.* or (?!not\b)|^(?:which|who|what)\b.*[,:] .* or /i,
  ],
  [
    'yes-no',
    /^(?:if|whether|(?:am|do|does|did|is|are|was|were|has|have|had|can|could|will|would|should|may|must)(?:n['’]t)?)\b/i,
  ],
  ['time', /\b(?:what|which) (?:time|(?:week)?days?\b(?! (?:did|was|will)))|\bday of the week\b/i],
  [
    'date',
    /^(?:\w+ )?when(?:['’]?s)? (?!i\b|we\b)|^(?:\w+ )?(?:what|which) (?:date|day|week|month|year)\b|\bhow long ago\b/i,
  ],
  ['duration', /\bhow long\b/i],
  ['frequency', /\bhow (?:often|frequently)\b/i],
  ['amount', /\bhow (?:many|much|old|tall|far|big|heavy)\b/i],
  ['who', /^(?:\w+ )?whom?\b|^whose\b/i],
  ['where', /^(?:\w+ )?where(?:['’]?s)?\b/i],
  ['reason', /^(?:why|how)\b/i],
];

const ASKS_JOB = /^what (?:do(?= i )|does) ((?:my )?[\p{L}-]+) do(?: for (?:a living|work))?\W*$/iu;

/** The question without its courtesies, and with the one idiom whose words say nothing of its meaning spelled out. */
export function plainly(question: string): string {
  const bare = question.trim().replace(PREAMBLE, '');
  return bare.replace(ASKS_JOB, (_, who) => `What is ${/^i$/i.test(who) ? 'my' : `${who}'s`} job?`);
}

export function formOf(question: string): Form {
  // People often set the scene first, and then ask.
  const last = plainly(question.split(/(?<=\p{Ll}{3}[.!]) +(?=\p{Lu})/u).at(-1) ?? '');
  return FORMS.find(([, pattern]) => pattern.test(last))?.[0] ?? 'thing';
}
