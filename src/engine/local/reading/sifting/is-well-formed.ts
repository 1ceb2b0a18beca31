import { type Clause, finiteOf } from '../../../../english/clause.js';
import { hasForm } from '../../../../english/inflect.js';
import { anyIs, anySays, is, says, type Token, takeUntil } from '../../../../english/token.js';

/** Whether the parser's reading is a grammatical sentence. */
export function isWellFormed(clause: Clause): boolean {
  const { subject, verbs, rest } = clause;
  const finite = finiteOf(clause);

  if (!finite || breaksOff(rest) || hasStrayVerb(clause)) return false;
  if (subject.length === 0) return true;
  const lacksHelper = says(verbs[0], 'not') || (verbs.length === 1 && hasForm(finite, 'ing'));
  const disagrees = isOneName(subject) && says(finite, 'are were am');
  return mayBeSubject(subject) && !lacksHelper && !disagrees && !precedesRealVerb(clause);
}

/** "I love the", "I love how lively" */
function breaksOff(rest: Token[]): boolean {
  const last = rest.at(-1);
  return (
    is(last, 'POSS', 'SUB') ||
    says(last, 'a an the since until') ||
    (says(rest.at(-2), 'how') && is(last, 'ADJ'))
  );
}

/** A second "is" with nothing to introduce it means that the first verb was misread. */
function hasStrayVerb({ verbs, rest }: Clause): boolean {
  const own = takeUntil(
    rest,
    (token) =>
      is(token, 'SUB', 'WH', 'PRON', 'CONJ', 'PUNCT') ||
      says(token, 'that before after since until as like than so'),
  );
  return (
    anySays(own, 'is are was were has') &&
    !says(verbs.at(-1), 'said says found means think thinks know knows sure')
  );
}

/** In "we last talked", and after a misspelled "should", the real verb comes next. */
function precedesRealVerb({ verbs, rest: [next] }: Clause): boolean {
  const main = verbs.at(-1);
  if (says(main, 'help go get feel stay keep like love prefer hate enjoy eat use buy drink')) return false;
  return is(main, 'VERB') && hasForm(main, 'base') && is(next, 'VERB') && !hasForm(next, 'ing');
}

function mayBeSubject(tokens: Token[]): boolean {
  const hasLoneComma =
    tokens.filter((token) => is(token, 'PUNCT')).length % 2 === 1 && !anyIs(tokens, 'CONJ');
  const holdsClause = anyIs(tokens, 'SUB') || anySays(tokens, 'since where when');
  return !hasLoneComma && !holdsClause && !is(tokens[0], 'PREP', 'WH');
}

function isOneName([first, second]: Token[]): boolean {
  return !second && first?.tag === 'NAME' && !first.word.endsWith('s');
}
