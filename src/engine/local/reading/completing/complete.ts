import { type Clause, tokensOf, wordingOf } from '../../../../english/clause.js';
import { isPlural } from '../../../../english/inflect.js';
import { canBe } from '../../../../english/lexicon.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import { is, isIn, reworded, says, supplied, type Token, wording } from '../../../../english/token.js';
import { BELONGINGS } from '../../../../english/vocabulary/nouns.js';
import { isCompanion } from '../../../../english/word-classes.js';
import type { Utterance } from '../splitting/utterance.js';
import { compose } from './compose.js';
import { withSubject } from './with-subject.js';
import { withVerb } from './with-verb.js';

const POLITE =
  /^(?:(?:i (?:would )?(?:want|need|like|prefer) you|remember|make sure|be sure) to |(?:can|could|would|will) you (?:please )?(?=always|never|stop ))/;

/** Endings of the adjectives for nations and faiths, which have a capital too. */
const NOT_A_NAME = /(?:ish|ese|ian|ican|ench|utch|olic|slim|ist)$/;

/** Restores what chat leaves out. `previous` is the clause before, and `person` whoever was last mentioned. */
export function complete(utterance: Utterance, previous?: Clause, person?: Token[]): Clause | undefined {
  const { clause, mood } = utterance;
  if (mood === 'question') return asCommand(clause);
  if (mood === 'ellipsis') return withSubject(utterance, previous, person);
  if (mood === 'fragment') return withVerb(tokensOf(clause));
  return asCommand(clause) ?? asName(clause) ?? withOwner(clause);
}

/** "I want you to ask first" and "remember to ask first" are "ask first". */
function asCommand(clause: Clause): Clause | undefined {
  const polite = POLITE.exec(wordingOf(clause));
  return polite ? parseClause(tokensOf(clause).slice(polite[0].split(' ').length - 1)) : undefined;
}

/** "I'm Noor" gives a name, and "I'm Irish" doesn't. */
function asName({ subject, verbs, rest }: Clause): Clause | undefined {
  const isName = (token: Token): boolean =>
    is(token, 'NAME') && !NOT_A_NAME.test(token.word) && !canBe(token.text, 'ADJ');
  if (wording([...subject, ...verbs]) !== 'i am' || rest.length === 0 || !rest.every(isName))
    return undefined;
  return compose(
    'my name',
    verbs.map((verb) => reworded(verb, 'is')),
    rest,
  );
}

/** "Rent's gone up" and "Mum is visiting" are about the speaker's rent and mother. */
function withOwner(clause: Clause): Clause {
  const [first, ...others] = clause.subject;
  const [noun, next] = says(first, 'new') ? others : clause.subject;
  const standsAlone = !next || is(others[0], 'OF');
  const isOwn = isIn(noun, BELONGINGS) || (isCompanion(noun) && !isPlural(noun?.word));
  if (!first || !standsAlone || !isOwn) return clause;
  return {
    ...clause,
    subject: [supplied('my', 'POSS'), { ...first, text: first.word, glued: false }, ...others],
  };
}
