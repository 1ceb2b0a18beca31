import { type Clause, isPassive, verbOf } from '../../../../english/clause.js';
import { anySays, except, is, isIn, says, type Token } from '../../../../english/token.js';
import { PADDING } from '../../../../english/vocabulary/verbs.js';

interface VerbPhrase {
  /** The phrase as it is listed. */
  phrase: string;
  /** The tokens that follow it. */
  after: Token[];
}

type Listed = { has(phrase: string): boolean };

/** In words after the verb. */
const LONGEST_PHRASE = 4;

/** Finds the longest listed phrase, such as "be based in" or "give up", that a clause's verb begins. */
export function matchVerb(clause: Clause, listed: Listed): VerbPhrase | undefined {
  const { rest } = clause;
  const starts = startsOf(clause);
  const bare = rest.filter((token) => !isSkippable(token));
  for (let length = LONGEST_PHRASE; length >= 0; length--) {
    for (const tokens of [rest, bare]) {
      if (tokens.length < length) continue;
      const run = tokens.slice(0, length);
      const tail = run.map(({ word }) => ` ${word}`).join('');
      const start = starts.find((verb) => listed.has(verb + tail));
      if (start) return { phrase: start + tail, after: rest.slice(rest.indexOf(run.at(-1) as Token) + 1) };
    }
  }
  return matchParted(clause, listed);
}

/** The ways in which a list may write the clause's verb. */
function startsOf(clause: Clause): string[] {
  const verb = verbOf(clause);
  return [
    ...(anySays(clause.verbs, 'rather') ? [`rather ${verb}`, 'rather'] : []),
    ...(isPassive(clause) ? [`be ${clause.verbs.at(-1)?.word}`] : []),
    verb,
  ];
}

function isSkippable(token: Token): boolean {
  return (is(token, 'ADV', 'NOT') && !says(token, 'up out off away')) || isIn(token, PADDING);
}

/** The particle may follow the object: "ripped the library out". */
function matchParted(clause: Clause, listed: Listed): VerbPhrase | undefined {
  const { rest } = clause;
  const particle = rest.find((token) => says(token, 'out off up down in away'));
  if (!particle || (says(particle, 'in') && particle !== rest.at(-1))) return undefined;
  const phrase = `${verbOf(clause)} ${particle.word}`;
  return listed.has(phrase) ? { phrase, after: except(rest, [particle]) } : undefined;
}
