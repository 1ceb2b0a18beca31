import { type Clause, parseClause, tenseOf, verbOf } from '../english/clause.js';
import { baseOf, formOf } from '../english/inflect.js';
import { endOfNounPhrase, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, OWNER, says, supplied, type Token, trimPunctuation, until } from '../english/token.js';
import { CHANGING, DECIDING, HEADING, HEDGING_VERBS, PLAINER } from '../vocabulary/verbs.js';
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

const DECIDES = new Set(DECIDING);
const SUCCEEDING = new Set(['become', 'take over as', 'step in as']);
const IS = supplied('is', 'AUX');

/** "X thinks that Y" is Y, hedged. */
function unhedge(clause: PlainClause): PlainClause | undefined {
  if (
    clause.subject[0]?.word !== OWNER ||
    !HEDGING_VERBS.has(verbOf(clause)) ||
    !says(clause.rest[0], 'that')
  )
    return undefined;
  const inner = clause.rest
    .slice(1)
    .map((token, index) => (index === 0 && says(token, 'they their') ? (clause.subject[0] as Token) : token));
  return { ...parseClause(inner), hedged: true };
}

/** "decided to use X", "used to use X" and "started using X" are all about using X. */
function unchain(clause: PlainClause): PlainClause | undefined {
  const { verbs, rest } = clause;
  const verb = verbOf(clause);
  if (verb === 'end' && says(rest[0], 'up') && formOf(rest[1]?.word ?? '') === 'ing')
    return unchain({ ...clause, verbs: [supplied('finished', 'VERB')], rest: rest.slice(1) });
  const at = says(rest[0], 'to') ? 1 : 0;
  const next = rest[at];
  if (
    !next ||
    !(at === 1
      ? is(next, 'VERB', 'AUX') || says(next, 'like love')
      : formOf(next.word) === 'ing' && !is(next, 'NAME'))
  )
    return undefined;
  const negation = verbs.filter((token) => is(token, 'NOT'));
  const lifted = {
    ...clause,
    verbs: [...negation, { ...next, tag: 'VERB' as const }],
    rest: rest.slice(at + 1),
  };
  const isPlan =
    tenseOf(clause) === 'future' ||
    formOf(verbs.at(-1)?.word ?? '') === 'ing' ||
    verbs.some((token) => says(token, 'might may should'));
  if (isPlan) return undefined;
  if (says(verbs.at(-1), 'used') && at === 1 && verbs.length === 1) return { ...lifted, ended: true };
  if (/^(?:stop|quit)$/.test(verb) && at === 0) return { ...lifted, ended: true };
  if (/^(?:start|begin)$/.test(verb)) return { ...lifted, begun: true };
  if (DECIDES.has(verb)) return { ...lifted, decided: true };
  if (verb === 'finish' && CHANGING.has(baseOf(next.word))) return { ...lifted, begun: true };
  return /^(?:have|keep|continue)$/.test(verb) ? lifted : undefined;
}

/** "Tartu is where X lives" is "X lives in Tartu". */
function uncleave(clause: PlainClause): PlainClause | undefined {
  if (verbOf(clause) !== 'be' || !says(clause.rest[0], 'where when what who')) return undefined;
  const inner = parseClause(clause.rest.slice(1));
  if (inner.verbs.length === 0) return undefined;
  const stranded = is(inner.rest.at(-1), 'PREP');
  const place =
    says(clause.rest[0], 'where when') && !stranded
      ? [supplied(verbOf(inner) === 'work' ? 'at' : 'in', 'PREP')]
      : [];
  const rest =
    stranded || place.length > 0
      ? stranded
        ? [...inner.rest, ...clause.subject]
        : [...place, ...clause.subject, ...inner.rest]
      : [...clause.subject, ...inner.rest];
  return { ...clause, ...inner, rest };
}

/** "Ubani is X's dentist" is "X's dentist is Ubani", and "Ana leads the team" is "the team's lead is Ana". */
function uninvert(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  if (subject.length === 0 || subject.some(({ word }) => word === OWNER)) return undefined;
  const heading = matchVerb(clause, SUCCEEDING) ? undefined : matchVerb(clause, HEADING);
  const object = (heading?.after ?? rest).filter((token) => !is(token, 'ADV'));
  const isOwned =
    object[0]?.word === OWNER || object.slice(0, endOfNounPhrase(object)).some((token) => is(token, 'OF'));
  if (
    heading &&
    (isOwned || says(object[0], 'the') || (heading.phrase !== 'own' && is(object[0], 'NOUN', 'NAME')))
  ) {
    const role = supplied(HEADING.get(heading.phrase) ?? '', 'NOUN');
    return {
      ...clause,
      subject: [...object, role],
      verbs: [...clause.verbs.filter((token) => is(token, 'NOT')), IS],
      rest: subject,
    };
  }
  const isValue =
    subject.every((token) => isNameLike(token) || is(token, 'DATE', 'NUM')) ||
    (isOwned && !is(subject[0], 'DET', 'POSS', 'PRON'));
  const succeeds = matchVerb(clause, SUCCEEDING);
  if (succeeds?.after[0]?.word === OWNER && isValue)
    return {
      ...clause,
      subject: succeeds.after.filter((token) => !is(token, 'DATE')),
      verbs: [IS],
      rest: subject,
      begun: true,
    };
  if (verbOf(clause) === 'be' && isValue && says(object[0], 'home'))
    return {
      ...clause,
      subject: [supplied('their', 'POSS'), object[0] as Token],
      rest: [supplied('in', 'PREP'), ...subject, ...rest.filter((token) => is(token, 'ADV'))],
    };
  const inverted =
    verbOf(clause) === 'be' &&
    isValue &&
    (isOwned || says(object[0], 'the')) &&
    object.some((token) => is(token, 'NOUN'));
  return inverted ? { ...clause, subject: object, rest: subject } : undefined;
}

/** "X's dog's name is Rex" and "X's dog is called Rex" are "X's dog is Rex". */
function unname(clause: PlainClause): PlainClause | undefined {
  const { subject, verbs } = clause;
  if (says(subject.at(-1), 'name') && isCompanion(subject.at(-3)))
    return { ...clause, subject: subject.slice(0, -2) };
  const named = says(verbs.at(-1), 'called named') && verbs.length > 1 && is(subject.at(-1), 'NOUN');
  return named
    ? {
        ...clause,
        verbs: verbs.slice(0, -1),
        rest: clause.rest.map((token, index) =>
          index === 0 && !is(token, 'DET') ? { ...token, tag: 'NAME' } : token,
        ),
      }
    : undefined;
}

/** "X has a new dentist, Ubani" is "X's dentist is Ubani". */
function unhave(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  const end = endOfNounPhrase(rest);
  const value = trimPunctuation(rest.slice(until(rest, (token) => !says(token, 'now called named'), end)));
  const names =
    says(rest[1], 'new') && value.length > 0 && (isNameLike(value[0] as Token) || is(value[0], 'NUM'));
  return /^(?:have|get)$/.test(verbOf(clause)) && names
    ? {
        ...clause,
        subject: [...subject, supplied("'s", 'OF'), ...rest.slice(1, end)],
        verbs: [IS],
        rest: value,
      }
    : undefined;
}

const DOERS: Record<string, string> = {
  fan: 'likes',
  lover: 'likes',
  enthusiast: 'likes',
  player: 'plays',
  speaker: 'speaks',
  owner: 'has',
  drinker: 'drinks',
};

/** "X is a jazz fan" is "X likes jazz". */
function undoer(clause: PlainClause): PlainClause | undefined {
  const { verbs, rest } = clause;
  const head = rest.at(-1)?.word ?? '';
  if (
    verbOf(clause) !== 'be' ||
    !says(rest[0], 'a an') ||
    !Object.hasOwn(DOERS, head) ||
    endOfNounPhrase(rest) < rest.length
  )
    return undefined;
  const object = rest.slice(1, -1).filter((token) => !says(token, 'big huge massive keen avid native real'));
  const verb = supplied(DOERS[head] ?? '', 'VERB');
  return object.length > 0
    ? { ...clause, verbs: [...verbs.filter((token) => is(token, 'NOT')), verb], rest: object }
    : undefined;
}

/** "Gets up" is "wakes". */
function unphrase(clause: PlainClause): PlainClause | undefined {
  const matched = matchVerb(clause, PLAINER);
  const verbs = matched && [
    ...clause.verbs.filter((token) => is(token, 'NOT')),
    supplied(PLAINER.get(matched.phrase) ?? '', 'VERB'),
  ];
  return verbs && tenseOf(clause) === 'present' ? { ...clause, verbs, rest: matched.after } : undefined;
}

/** "Call X Bobby" is "X goes by Bobby". */
function uncall(clause: PlainClause): PlainClause | undefined {
  const [person, ...name] = clause.rest;
  if (clause.subject.length > 0 || verbOf(clause) !== 'call' || person?.word !== OWNER) return undefined;
  const verbs = [...clause.verbs.filter((token) => is(token, 'NOT')), supplied('goes', 'VERB')];
  return { ...clause, lead: [], subject: [person], verbs, rest: [supplied('by', 'PREP'), ...name] };
}

/** "The landlord raised the rent to 900" is about the rent, whoever raised it. */
function unagent(clause: PlainClause): PlainClause | undefined {
  const { subject, rest } = clause;
  const changesAnother = wayOf(clause) !== undefined && (says(rest[0], 'the') || rest[0]?.word === OWNER);
  return changesAnother && subject.some(isCompanion)
    ? { ...clause, subject: subject.filter(({ word }) => word === OWNER) }
    : undefined;
}

/** Rewrites the constructions that say the same thing into one. */
export function plainClause(tokens: Token[]): PlainClause {
  return [
    unhedge,
    unchain,
    uncleave,
    uninvert,
    unname,
    unhave,
    undoer,
    uncall,
    unagent,
    unphrase,
  ].reduce<PlainClause>((clause, rewrite) => rewrite(clause) ?? clause, parseClause(tokens));
}
