import { type Clause, tenseOf } from '../../../../english/clause.js';
import { hasForm, isPlural, thirdPerson } from '../../../../english/inflect.js';
import { anySays, is, isIn, says, type Token, until } from '../../../../english/token.js';
import { MODALS } from '../../../../english/vocabulary/grammar.js';
import { byPhrase } from '../../../../english/vocabulary/lists.js';
import { isCompanion } from '../../../../english/word-classes.js';

/** How a claim speaks of its speaker. */
export interface Voice {
  name: string;
  /** "We" is the speaker's team. Otherwise it is read as the speaker, who is one of "us". */
  atWork: boolean;
  hedged: boolean;
}

const PRONOUNS = byPhrase({
  they: 'i, we',
  them: 'me, us',
  their: 'my, our',
  theirs: 'mine, ours',
  themselves: 'myself, ourselves',
});

export function nameForWe({ name, atWork }: Voice): string {
  return atWork ? `${name}'s team` : name;
}

/** Writes "I", "we" and "you" as a reader would call them, and makes their verbs agree. `written` starts with the subject. */
export function namePeople(clause: Clause, written: Token[], voice: Voice): Token[] {
  const { subject, verbs } = clause;
  const tokens = written.map((token) => ({ ...token }));
  // "I put" stays "put".
  const keepsVerb =
    tenseOf(clause) === 'past' &&
    !says(verbs[0], 'were') &&
    !anySays(tokens, 'sometimes usually often always');

  for (const [index, token] of tokens.entries()) {
    if (says(token, 'you your') && subject.length > 0) {
      token.text = is(token, 'POSS') ? "the assistant's" : 'the assistant';
      if (says(token, 'you') && !is(tokens[index - 1], 'VERB', 'PREP')) agreeWithName(tokens, index);
    }
    const pronoun = is(token, 'PRON', 'POSS') ? PRONOUNS.get(token.word) : undefined;
    if (!pronoun) continue;
    const isNamed = isAlreadyNamed(token, index, subject, voice);
    token.text = isNamed ? pronoun : nameFor(token, voice);

    const isPaired =
      index === 0 ? says(tokens[1], 'and') : index < subject.length && says(tokens[index - 1], 'and');
    if (!says(token, 'i we') || isPaired || (index === 0 && keepsVerb)) continue;
    if (isNamed) agreeWithThey(tokens, index);
    else agreeWithName(tokens, index);
  }
  return tokens;
}

function nameFor(pronoun: Token, voice: Voice): string {
  if (says(pronoun, 'my our mine ours')) return `${voice.name}'s`;
  return says(pronoun, 'we us') ? nameForWe(voice) : voice.name;
}

/** Whether the claim has named the speaker by this point, so that "they" can mean nobody else. */
function isAlreadyNamed(pronoun: Token, index: number, subject: Token[], { atWork, hedged }: Voice): boolean {
  if (says(pronoun, 'myself ourselves')) return true;
  if (atWork && says(subject[0], 'we') && says(pronoun, 'i me my')) return false;
  if (hedged) return true;
  if (says(subject[0], 'i we')) return index > 0;
  const mayBeThey = (token: Token): boolean =>
    isCompanion(token) || is(token, 'NAME') || isPlural(token.word);
  return says(subject[0], 'my') && index >= subject.length && !subject.some(mayBeThey);
}

function verbAfter(tokens: Token[], subject: number): Token | undefined {
  const verb =
    tokens[until(tokens, (token) => !is(token, 'ADV', 'NOT') && !says(token, 'all both'), subject + 1)];
  return is(verb, 'VERB', 'AUX') && !isIn(verb, MODALS) ? verb : undefined;
}

function agreeWithThey(tokens: Token[], subject: number): void {
  const verb = verbAfter(tokens, subject);
  if (verb?.word === 'am') verb.text = 'are';
  if (verb?.word === 'was') verb.text = 'were';
}

function agreeWithName(tokens: Token[], subject: number): void {
  const verb = verbAfter(tokens, subject);
  if (verb?.word === 'were') verb.text = 'was';
  if (!verb || !hasForm(verb, 'base')) return;
  verb.text = thirdPerson(verb.word);

  // "I read print and listen to podcasts" has two verbs to agree, unless the second follows a "to".
  const precedesVerb = (index: number, list: string): boolean =>
    says(tokens[index], list) && is(tokens[index + 1], 'VERB');
  const end = until(
    tokens,
    (token, index) => is(token, 'SUB', 'WH', 'NOT', 'AUX', 'PRON') || precedesVerb(index, 'to'),
    tokens.indexOf(verb) + 1,
  );
  const joined = until(tokens, (_, index) => precedesVerb(index, 'and but'), subject + 2);
  if (joined < end) agreeWithName(tokens, joined);
}
