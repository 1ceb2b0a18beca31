import { type Clause, hasVerb, tenseOf, verbOf, withMainVerb } from '../../../../english/clause.js';
import { endOfNounPhrase, isNounPhrase } from '../../../../english/noun-phrase.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import {
  is,
  isOwner,
  says,
  supplied,
  type Token,
  trimPunctuation,
  until,
} from '../../../../english/token.js';
import { DOERS, HEDGING_VERBS, PLAINER } from '../../../../english/vocabulary/verbs.js';
import { isCompanion, isNameOrNumber } from '../../../../english/word-classes.js';
import { fromInversion } from './from-inversion.js';
import { fromVerbChain } from './from-verb-chain.js';
import { wayOf } from './transition.js';
import { matchVerb } from './verb-phrase.js';

/** A claim in its plainest grammar, with what the rewording took out. */
export interface PlainClause extends Clause {
  hedged?: boolean;
  decided?: boolean;
  /** It has just begun: "started running". */
  begun?: boolean;
  /** It held once: "used to run", "stopped running". */
  ended?: boolean;
}

/** In order. Each gives nothing for a clause that isn't of its construction. */
const REWRITES: ((clause: PlainClause) => PlainClause | undefined)[] = [
  fromOpinion,
  fromVerbChain,
  fromCleft,
  fromInversion,
  fromNaming,
  fromHavingNew,
  fromDoer,
  fromCallMe,
  fromChangeByAnother,
  fromIdiom,
];

/** Rewrites the constructions that say the same thing into one. */
export function plainClause(tokens: Token[]): PlainClause {
  return REWRITES.reduce<PlainClause>((clause, rewrite) => rewrite(clause) ?? clause, parseClause(tokens));
}

/** "X thinks that Y" is Y, hedged. */
function fromOpinion(clause: PlainClause): PlainClause | undefined {
  const [thinker] = clause.subject;
  const [that, first, ...others] = clause.rest;
  if (!thinker || !isOwner(thinker) || !HEDGING_VERBS.has(verbOf(clause)) || !says(that, 'that') || !first)
    return undefined;
  return { ...parseClause([says(first, 'they their') ? thinker : first, ...others]), hedged: true };
}

/** "Tartu is where X lives" is "X lives in Tartu". */
function fromCleft(clause: PlainClause): PlainClause | undefined {
  const { subject: focus, rest } = clause;
  if (!hasVerb(clause, 'be') || !says(rest[0], 'where when what who')) return undefined;
  const inner = parseClause(rest.slice(1));
  if (inner.verbs.length === 0) return undefined;
  if (is(inner.rest.at(-1), 'PREP')) return { ...clause, ...inner, rest: [...inner.rest, ...focus] };
  const link = says(rest[0], 'where when') ? [supplied(hasVerb(inner, 'work') ? 'at' : 'in', 'PREP')] : [];
  return { ...clause, ...inner, rest: [...link, ...focus, ...inner.rest] };
}

/** "X's dog's name is Rex" and "X's dog is called Rex" are "X's dog is Rex". */
function fromNaming(clause: PlainClause): PlainClause | undefined {
  const { subject, verbs } = clause;
  if (says(subject.at(-1), 'name') && isCompanion(subject.at(-3)))
    return { ...clause, subject: subject.slice(0, -2) };
  if (!says(verbs.at(-1), 'called named') || verbs.length === 1 || !is(subject.at(-1), 'NOUN'))
    return undefined;
  const rest = clause.rest.map(
    (token, index): Token => (index === 0 && !is(token, 'DET') ? { ...token, tag: 'NAME' } : token),
  );
  return { ...clause, verbs: verbs.slice(0, -1), rest };
}

/** "X has a new dentist, Ubani" is "X's dentist is Ubani". */
function fromHavingNew(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  if (!hasVerb(clause, 'have get') || !says(rest[1], 'new')) return undefined;
  const end = endOfNounPhrase(rest);
  const value = trimPunctuation(rest.slice(until(rest, (token) => !says(token, 'now called named'), end)));
  if (!isNameOrNumber(value[0])) return undefined;
  return {
    ...clause,
    subject: [...subject, supplied("'s", 'OF'), ...rest.slice(1, end)],
    verbs: [supplied('is', 'AUX')],
    rest: value,
  };
}

/** "X is a jazz fan" is "X likes jazz". */
function fromDoer(clause: PlainClause): PlainClause | undefined {
  const { rest } = clause;
  const verb = DOERS.get(rest.at(-1)?.word ?? '');
  if (!verb || !hasVerb(clause, 'be') || !says(rest[0], 'a an') || !isNounPhrase(rest)) return undefined;
  const object = rest.slice(1, -1).filter((token) => !says(token, 'big huge massive keen avid native real'));
  return object.length > 0 ? { ...withMainVerb(clause, supplied(verb, 'VERB')), rest: object } : undefined;
}

/** "Call X Bobby" is "X goes by Bobby". */
function fromCallMe(clause: PlainClause): PlainClause | undefined {
  const [person, ...name] = clause.rest;
  if (clause.subject.length > 0 || !hasVerb(clause, 'call') || !person || !isOwner(person)) return undefined;
  return {
    ...withMainVerb(clause, supplied('goes', 'VERB')),
    lead: [],
    subject: [person],
    rest: [supplied('by', 'PREP'), ...name],
  };
}

/** "The landlord raised the rent to 900" is about the rent, whoever raised it. */
function fromChangeByAnother(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  const changesThing = (says(rest[0], 'the') || isOwner(rest[0])) && wayOf(clause) !== undefined;
  return changesThing && subject.some(isCompanion)
    ? { ...clause, subject: subject.filter(isOwner) }
    : undefined;
}

/** "Gets up" is "wakes". */
function fromIdiom(clause: PlainClause): PlainClause | undefined {
  const matched = tenseOf(clause) === 'present' ? matchVerb(clause, PLAINER) : undefined;
  return (
    matched && {
      ...withMainVerb(clause, supplied(PLAINER.get(matched.phrase) ?? '', 'VERB')),
      rest: matched.after,
    }
  );
}
