import { type Clause, isPassive, verbOf } from '../english/clause.js';
import { is, says, type Token } from '../english/token.js';

export interface VerbPhrase {
  /** The phrase as it is listed. */
  phrase: string;
  /** The tokens that follow it. */
  after: Token[];
}

const LONGEST_PHRASE = 4;

function isSkippable(token: Token): boolean {
  if (says(token, 'up out off away')) return false;
  return (
    is(token, 'ADV', 'NOT') ||
    says(
      token,
      'a an their new big huge full part time full-time part-time right completely himself herself themselves',
    )
  );
}

/** Finds the longest listed phrase, such as "be based in" or "give up", that a clause's verb begins. */
export function matchVerb(clause: Clause, listed: { has(phrase: string): boolean }): VerbPhrase | undefined {
  const { verbs, rest } = clause;
  const rather = verbs.some((token) => says(token, 'rather')) ? [`rather ${verbOf(clause)}`, 'rather'] : [];
  const starts = [...rather, ...(isPassive(clause) ? [`be ${verbs.at(-1)?.word}`] : []), verbOf(clause)];
  const bare = rest.filter((token) => !isSkippable(token));
  for (let length = LONGEST_PHRASE; length >= 0; length--) {
    for (const words of [rest.slice(0, length), bare.slice(0, length)].filter(
      (run) => run.length === length,
    )) {
      const phrase = starts
        .map((start) => [start, ...words.map(({ word }) => word)].join(' '))
        .find((one) => listed.has(one));
      if (phrase) return { phrase, after: rest.slice(rest.indexOf(words.at(-1) as Token) + 1) };
    }
  }
  // The particle may follow the object: "ripped the library out".
  const particle = rest.find((token) => says(token, 'out off up down in away'));
  const parted = `${verbOf(clause)} ${particle?.word}`;
  const isParticle = particle && (!says(particle, 'in') || particle === rest.at(-1));
  return isParticle && listed.has(parted)
    ? { phrase: parted, after: rest.filter((token) => token !== particle) }
    : undefined;
}
