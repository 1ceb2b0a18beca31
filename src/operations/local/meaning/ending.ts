import { isProgressive, tenseOf, verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import { endOfNounPhrase, isNameLike } from '../english/noun-phrase.js';
import { is, says, supplied, type Token } from '../english/token.js';
import { LAPSED, TIES } from '../vocabulary/concepts.js';
import { ENDING, MAYBE_ENDING, PERISHING } from '../vocabulary/verbs.js';
import type { PlainClause } from './plain-clause.js';
import { matchVerb } from './verb-phrase.js';

const [ENDS, MAY_END, PERISHES] = [new Set(ENDING), new Set(MAYBE_ENDING), new Set(PERISHING)];

/** One leaves Acme or a job for good, but an umbrella, the gym or a dog at the vet's only for a while. */
function endsForGood(object: Token[], verb: string): boolean {
  const end = endOfNounPhrase(object);
  const phrase = object.slice(0, end);
  if (says(phrase[0], 'a an') || object.slice(end).some((token) => says(token, 'off early late at behind'))) {
    return phrase.some(({ word }) => TIES.has(singular(word))) && !says(phrase[0], 'a an');
  }
  const isCommitment = phrase.some((token) => isNameLike(token) || TIES.has(singular(token.word)));
  return (
    isCommitment ||
    (verb !== 'finish' &&
      verb !== 'lose' &&
      (verb === 'leave' ? says(phrase[0], 'the') || says(phrase[1], 'husband wife partner') : true))
  );
}

/** The words for what a clause says is over: "sold the van", "the trip is off", "is unemployed". */
export function endingOf(clause: PlainClause, former: Token[]): Token[] | undefined {
  const verb = verbOf(clause);
  const state = [...clause.verbs, ...clause.rest].find(({ word }) => LAPSED.has(word));
  const isLapsed =
    state &&
    /\b(?:is|are|was|been|got)\b/.test(clause.verbs.map(({ word }) => word).join(' ')) &&
    !is(clause.rest[clause.rest.indexOf(state) + 1], 'NOUN', 'NAME');
  if (isLapsed) return [supplied(LAPSED.get(state.word) ?? '', 'NOUN')];

  const isDone =
    tenseOf(clause) !== 'present' ||
    clause.verbs.length > 1 ||
    /^(?:be|quit|stop)$/.test(verb) ||
    clause.decided;
  if (!isDone || (isProgressive(clause) && MAY_END.has(verb) && verb !== 'drop')) return undefined;
  const perished = matchVerb(clause, PERISHES)?.after;
  if (perished?.every((token) => is(token, 'DATE', 'ADV', 'PREP'))) return perished;
  const ended = matchVerb(clause, ENDS)?.after;
  if (ended) return ended;
  const object = matchVerb(clause, MAY_END)?.after;
  if (object) return endsForGood(object, verb) ? object : undefined;
  return former.length > 0 && /^(?:move|switch|migrate)$/.test(verb) ? former : undefined;
}
