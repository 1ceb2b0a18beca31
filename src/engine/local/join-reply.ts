import { sentenceStretches } from '../../english/prose.js';
import type { Range } from '../../memory/text/spans.js';

const LEAD_IN = /^(?:(?:and|so|ok|okay|also|oh|now|great|sure|thanks|first|by the way)[,!]? )+/i;
const YES_OR_NO = /^(?:(yes|yeah|yep|yup|sure|I do|I am)|no|nope|nah)\b[,.!]? *(.*)$/is;
const BARE_ANSWER = /^(?!.*\b(?:I|my|we|it|is|are|was)\b)[^,.]{1,60}$/i;
const MAX_QUESTION = 200;

/** Questions whose answer has one sure place in a statement. `#` stands for the answer. */
const FORMS: [RegExp, string][] = [
  [/^(?:what|who|where|when)(?:['’]s| is) your ([\w -]+)$/i, 'my $1 is #'],
  [/^where do you live$/i, 'I live in #'],
  [/^where do you (work|study)$/i, 'I $1 at #'],
  [/^where are you (based|located|living)$/i, 'I am $1 in #'],
  [/^(?:where|what|who) are you (\w+ (?:to|with|in)|from|\w+ing(?<!doing))$/i, 'I am $1 #'],
  [/^what do you do(?: for (?:a living|work))?$/i, 'my job is #'],
  [/^how old are you$/i, 'I am #'],
  [/^how many (\w+) do you (\w+)$/i, 'I $2 # $1'],
];

/** The last question of a turn. */
export function questionOf(turn: string): Range | undefined {
  return sentenceStretches(turn).findLast(
    ({ start, end }) => turn[end - 1] === '?' && end - start <= MAX_QUESTION,
  );
}

/** A short reply and its question as a statement in the first person, if there is one that is surely right. */
export function asStatement(question: string, reply: string): string | undefined {
  const asked = question.replace(LEAD_IN, '').replace(/(?<!\?)\?+$/, '');
  const [, verb, rest] =
    /^(do|are) you ((?:(?! or |\b(?:any|it|that|them|want|like me)\b).)+)$/i.exec(asked) ?? [];
  const answer = YES_OR_NO.exec(reply);
  if (verb && answer && !answer[2]) {
    const opening = verb.toLowerCase() === 'are' ? ['I am not', 'I am'] : ['I do not', 'I'];
    return `${opening[answer[1] ? 1 : 0]} ${rest?.replace(/\byour\b/g, 'my')}`;
  }
  const [pattern, statement] = FORMS.find(([form]) => form.test(asked)) ?? [];
  if (!pattern || !statement || answer || !BARE_ANSWER.test(reply)) return undefined;
  const value = / (?:in|at) #/.test(statement) ? reply.replace(/^(?:in|at) /i, '') : reply;
  return asked.replace(pattern, statement).replace('#', () => value);
}
