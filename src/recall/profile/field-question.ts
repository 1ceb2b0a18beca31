import { tag } from '../../english/tag.js';
import { baseOf, formOf, is, isPlural, says, type Token, tokenize, until } from '../../english/tokens.js';

/** The examples, formats and conditions after a field's description, which the question leaves out. */
const ASIDE = /\s*\([^()]*\)|(?:[,;:]| -| such as| e\.g\.| if (?:any|known)|\.(?= |$)).*/gis;

/** What applications call the person whom a profile is about. */
const PERSON = '(?:user|person|customer|client|member|patient|student|guest|employee)';
const OWNER = new RegExp(`(?:^|\\b(?:the|this) )${PERSON}['’]s|^(?:their|his or her|his|her)\\b`, 'gi');
const SUBJECT = new RegExp(`\\b(?:(?:the|this) ${PERSON}|user|they)\\b(?!['’])`, 'gi');
const GROUP = /(?<!\b(?:of|for|in|on) |^)\b(?:the|this) (?:project|team) (?=\w)/gi;

const ASKS = 'what which who whom whose where when why how';
const FIRST_PERSON: Record<string, string> = { is: 'am', are: 'am', were: 'was', has: 'have', does: 'do' };
const THIRD_PERSON: Record<string, string> = { am: 'is', are: 'is', have: 'has', do: 'does' };

/**
 * The question that a field's description stands for, as the person would ask it of themselves: "The company that the
 * user works for" is "Which company do I work for?". A reader answers questions far better than it completes labels.
 */
export function fieldQuestion(description: string): string {
  const isQuestion = description.includes('?');
  const text = (isQuestion ? description.replace(/\?.*/s, '') : description.replace(ASIDE, ''))
    .replace(OWNER, 'my')
    .replace(SUBJECT, 'I')
    .replace(GROUP, 'we ')
    .replace(/^(?:the )?(.+) of I$/i, (_, thing) => `my ${thing.toLowerCase()}`)
    .replace(/^\p{Lu}(?=\p{Ll})/u, (initial) => initial.toLowerCase());
  const question = isQuestion ? text : asked(text, tag(tokenize(text)));
  return `${question}?`
    .replace(/\b(is|are|were|has|does) I\b/g, (_, verb) => `${FIRST_PERSON[verb]} I`)
    .replace(/\b(is|has|does) we\b/g, (_, verb) => `${verb === 'is' ? 'are' : FIRST_PERSON[verb]} we`)
    .replace(/^./u, (initial) => initial.toUpperCase());
}

/** A question of the first person, put about someone by name. */
export function askedAbout(name: string, question: string): string {
  return question
    .replace(/\b(do|am|are|have) (?=I\b|we\b)/i, (_, verb) => `${THIRD_PERSON[verb.toLowerCase()]} `)
    .replace(/\bwe\b/g, 'my team')
    .replace(/\b(?:my|our)\b/g, () => `${name}'s`)
    .replace(/\b(?:I|me)\b/g, () => name);
}

function asked(text: string, tokens: Token[]): string {
  const [first] = tokens;
  const clause = clauseIn(tokens);
  if (!clause) {
    if (says(first, ASKS)) return text;
    const noun = tokens[until(tokens, (token) => is(token, 'PREP', 'SUB', 'WH')) - 1];
    const named = is(first, 'DET', 'POSS') ? text : `${/ of my /.test(text) ? 'the' : 'my'} ${text}`;
    return `${isPlural(noun?.word) ? 'what are' : 'what is'} ${named.replace(/^(?:any|all) (?:of )?(?:my )?/, 'my ')}`;
  }

  const lead = tokens.slice(0, clause.subject);
  const inverted = invert(text, tokens, clause);
  if (says(first, 'whether if')) return inverted;
  if (says(first, ASKS)) return `${spanOf(text, lead)} ${inverted}`;
  const link = lead.findIndex((token) => says(token, 'that which who whom where when') || is(token, 'PREP'));
  const thing = spanOf(text, lead.slice(is(first, 'DET') ? 1 : 0, link < 0 ? undefined : link));
  const rest = link < 0 ? [] : lead.slice(link);
  if (rest.some((token) => says(token, 'where'))) return `where ${inverted}`;
  if (rest.some((token) => says(token, 'when'))) return `when ${inverted}`;
  if (says(rest[1], 'which whom')) return `which ${thing} ${inverted} ${rest[0]?.text}`;
  const kept = spanOf(
    text,
    rest.filter((token) => !says(token, 'that which who whom')),
  );
  return `what ${[thing, kept, inverted].filter(Boolean).join(' ')}`;
}

/** Where the subject and the verb of a clause within the description are, if it has one. */
function clauseIn(tokens: Token[]): { subject: number; verb: number } | undefined {
  const subject = tokens.findIndex(
    (token, index) =>
      index > 0 && (says(token, 'i we') || (says(token, 'the my our') && !is(tokens[index - 1], 'PREP'))),
  );
  if (subject < 0 || is(tokens[subject - 1], 'AUX', 'VERB')) return undefined;
  // After a pronoun comes its verb, whatever the tagger makes of "I works".
  const isPronoun = says(tokens[subject], 'i we');
  const verb = tokens.findIndex(
    (token, index) => index > subject && (isPronoun ? !is(token, 'ADV') : is(token, 'AUX', 'VERB')),
  );
  if (verb >= 0) return { subject, verb };
  // The tagger takes the last word of "the database the project uses" for a noun.
  const last = tokens.length - 1;
  return last > subject + 1 && formOf(tokens[last]?.word ?? '') === 'third'
    ? { subject, verb: last }
    : undefined;
}

function invert(text: string, tokens: Token[], { subject, verb }: { subject: number; verb: number }): string {
  const finite = tokens[verb] as Token;
  const [before, after] = [spanOf(text, tokens.slice(subject, verb)), text.slice(finite.end)];
  const next = tokens.slice(verb + 1).find((token) => !is(token, 'ADV', 'NOT'));
  const isAuxiliary = says(finite, 'has have had do does did')
    ? is(next, 'VERB', 'AUX')
    : is(finite, 'AUX') || baseOf(finite.word) === 'be';
  if (isAuxiliary) return `${finite.text} ${before}${after}`;
  const form = formOf(finite.word);
  const helper = form === 'third' ? 'does' : form === 'base' ? 'do' : 'did';
  return `${helper} ${before} ${baseOf(finite.word)}${after}`;
}

function spanOf(text: string, tokens: Token[]): string {
  return text.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
}
