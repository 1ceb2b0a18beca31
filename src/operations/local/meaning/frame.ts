import { LRUCache } from 'lru-cache';
import { nameKey } from '../../../memory/statement.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import { type Clause, isProgressive, modalOf, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { singular } from '../english/inflect.js';
import { endOfNounPhrase, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { sentences } from '../english/sentences.js';
import { tag } from '../english/tag.js';
import { is, OWNER, says, supplied, type Token, trimPunctuation, until, wording } from '../english/token.js';
import { tokenize } from '../english/tokenize.js';
import { ATTRIBUTES } from '../vocabulary/attributes.js';
import { ADDITION, BYGONE, HEDGES, RECENCY, UNDECIDED } from '../vocabulary/concepts.js';
import { phrases } from '../vocabulary/lists.js';
import { WORK } from '../vocabulary/nouns.js';
import { DECIDING, DISLIKING, FORBIDDING, LIKING, ONSET_VERBS, PLANNING_VERBS } from '../vocabulary/verbs.js';
import { endingOf } from './ending.js';
import { type PlainClause, plainClause } from './plain-clause.js';
import { type Slot, slotsOf } from './slots.js';
import { conceptOf, termsOf } from './terms.js';
import { type Transition, transitionOf } from './transition.js';
import { matchVerb } from './verb-phrase.js';

/** What a claim says, in a form that can be compared with another's. */
export interface Frame {
  tokens: Token[];
  clause: PlainClause;
  /** The speaker whose life or work it is about, if it names one. */
  owner?: string;
  /** Whom or what it is about besides: "X's sister Anna" has a role and a name. */
  roles: string[];
  names: string[];
  /** Everything that it says, without its negation and without any value that it gives up. */
  terms: string[];
  slots: Slot[];
  /** The value that it gives up. */
  former: string[];
  /** Set when its verb tells of a change: what changed, and into what. */
  transition?: Transition['changed'];
  /** A state holds now; an event is over; a plan or a wish has not come about. */
  time: 'state' | 'event' | 'plan';
  negated: boolean;
  /** It has a "not" that isn't its main verb's. */
  deniesInside: boolean;

  /** It says that something held and no longer does. */
  ended: boolean;
  /** The thing that it ends, without the circumstances. */
  object: string[];
  /** It tells of a like or a dislike. */
  attitude: boolean;
  /** The words say that things were otherwise before. */
  changed: boolean;
  /** The words say that it holds beside something else. */
  additional: boolean;
  decided: boolean;
  undecided: boolean;
  hedged: boolean;
  atWork: boolean;
}

const [LIKES, DISLIKES, DECIDES] = [new Set(LIKING), new Set(DISLIKING), new Set(DECIDING)];

const SETTLES = new Set(
  phrases(ATTRIBUTES.lives_in?.verbs ?? '').filter(
    (phrase) => !/^(?:live|be|reside|stay|rent) /.test(phrase),
  ),
);

/** Only the start of a long claim is parsed. */
const MAX_TOKENS = 160;

/** Lets the dates in a claim that name no year be compared. */
const LEAP_DAY = '2000-02-29';

/** Replaces the speaker's name, "the user" and "I" with one token. */
function markOwner(tokens: Token[], speakers: string[]): { tokens: Token[]; owner?: string } {
  const spellings = [...speakers, 'the user', UNNAMED_USER].map((name) => ({
    name,
    words: tokenize(name).map(({ word }) => word),
  }));
  const marked: Token[] = [];
  let owner: string | undefined;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    const found = spellings.find(({ name, words }) => {
      const matches = words.length > 0 && words.every((word, at) => tokens[index + at]?.word === word);
      return matches && (name !== UNNAMED_USER || index === 0);
    });
    const key = found && (found.name === 'the user' ? UNNAMED_USER : nameKey(found.name));
    if (found && (owner ?? key) === key) {
      owner = key;
      marked.push({ ...token, text: found.name, word: OWNER, tag: 'NAME' });
      index += found.words.length - 1;
    } else if (says(token, 'my our'))
      marked.push({ ...token, word: OWNER, tag: 'NAME' }, supplied("'s", 'NOUN'));
    else marked.push(token);
  }
  return { tokens: marked, owner };
}

/** The main clause, without the reason or afterthought that follows it. */
function coreOf(tokens: Token[]): Token[] {
  const verb = until(tokens, (token) => is(token, 'VERB', 'AUX'));
  const end = until(
    tokens,
    (token, index) =>
      says(token, 'because which but ; (') ||
      (says(token, 'since') && is(tokens[index + 1], 'DET', 'POSS', 'PRON')) ||
      (says(token, ',') && says(tokens[index + 1], 'for to having')) ||
      (says(token, 'so and') && is(tokens[index + 1], 'AUX', 'PRON')),
    verb,
  );
  return trimPunctuation(tokens.slice(0, end));
}

/** "Starts at Acme on 1 June" */
export function isStarting(clause: Clause): boolean {
  const isDated = clause.rest.some((token) => is(token, 'DATE') && /\d/.test(token.word));
  return verbOf(clause) === 'start' && clause.verbs.length === 1 && says(clause.rest[0], 'at') && isDated;
}

function timeOf(clause: PlainClause, words: string, becomes: boolean): Frame['time'] {
  const tense = tenseOf(clause);
  const verb = verbOf(clause);
  const personal =
    (clause.subject.length === 1 && (clause.subject[0]?.word === OWNER || says(clause.subject[0], 'i'))) ||
    clause.subject.some(isCompanion) ||
    says(clause.subject.at(-1), 'team');
  if (BYGONE.test(words)) return 'event';
  // A starting date is the time from which a state holds.
  if (isStarting(clause)) return 'state';
  if (becomes && /^(?:should|might|may|could)$/.test(modalOf(clause) ?? '')) return 'plan';
  if (clause.decided) return becomes && personal ? 'plan' : 'state';
  if (clause.begun || clause.ended) return 'state';
  if (/^(?:might|may|could)$/.test(modalOf(clause) ?? '') && personal) return 'plan';
  if (
    PLANNING_VERBS.has(verb) &&
    (says(clause.rest[0], 'to of about on') || /^(?:want|consider)$/.test(verb))
  )
    return 'plan';
  if (modalOf(clause) === 'would' && !/ (?:rather|prefer) |from now on|going forward/.test(words))
    return 'plan';
  if (verb === 'plan' && isProgressive(clause)) return 'plan';
  if (tense === 'future') return personal || becomes || verb === 'go' ? 'plan' : 'state';
  if (tense === 'present')
    return becomes &&
      (isProgressive(clause) || clause.rest.some((token) => is(token, 'DATE'))) &&
      personal &&
      !/ going with /.test(words)
      ? 'plan'
      : 'state';
  if (
    tense === 'perfect' &&
    (isProgressive(clause) ||
      (verb === 'be' && !says(clause.rest[0], 'to')) ||
      / (?:since|for|never|always|so far) ?/.test(words))
  )
    return 'state';
  return becomes ? 'state' : 'event';
}

function analyse(claim: string, speakers: string[]): Frame {
  const marked = markOwner(tokenize(claim, { said: LEAP_DAY }), speakers);
  const [first = [], ...others] = sentences(marked.tokens).map((sentence) =>
    tag(sentence.slice(0, MAX_TOKENS)),
  );
  const core = coreOf(first);
  const words = wording(core);
  const parsed = plainClause(core);
  const { rest, former, changed } = transitionOf(parsed);
  const clause = { ...parsed, rest };
  const verb = verbOf(clause);

  // "Is over in Winnipeg" tells where someone is.
  const dislike = rest.some((token, index) => says(token, 'over off') && is(rest[index + 1], 'PREP'))
    ? undefined
    : matchVerb(clause, DISLIKES);
  const cannotBear =
    /^(?:stand|bear|abide|stomach|handle|face)$/.test(verb) &&
    modalOf(clause) === 'can' &&
    clause.verbs.some((token) => is(token, 'NOT'))
      ? { after: rest }
      : undefined;
  const attitude = dislike ?? cannotBear ?? matchVerb(clause, LIKES);
  const ending = changed || attitude ? undefined : endingOf(clause, former);
  const ended =
    Boolean(ending ?? clause.ended) || /\b(?:no longer|any ?more)\b|^(?:no more|enough with) /.test(words);

  const denials = [...clause.verbs, ...clause.subject.slice(0, 1), ...rest.slice(0, 2)].filter(
    (token) =>
      (is(token, 'NOT') && !former.includes(token)) ||
      (says(token, 'against') && verb === 'decide') ||
      says(token, 'no nobody') ||
      (says(token, 'enough') && clause.verbs.length === 0),
  );
  const reversals = [
    denials.length > 0,
    dislike ?? cannotBear,
    ending ?? clause.ended,
    [...clause.verbs, ...rest.slice(0, 2)].some(({ word }) => FORBIDDING.has(word)),
  ].filter(Boolean).length;
  const negated = cannotBear ? true : reversals % 2 === 1;

  const decided = Boolean(
    clause.decided ??
      (matchVerb(clause, DECIDES) &&
        !negated &&
        !(verb === 'go' && !/ (?:is|are|will) .*go/.test(words) && !words.includes('team'))),
  );
  const begins = ONSET_VERBS.has(verb) || decided;
  const subject = clause.subject.filter((token) => !former.includes(token));
  const content = [
    ...clause.lead,
    ...subject,
    ...(attitude?.after ?? ending ?? [...(changed ? [] : clause.verbs), ...rest]),
  ];
  const terms = [
    ...termsOf([...(ended ? content.filter((token) => !is(token, 'DATE')) : content), ...others.flat()]),
    ...(attitude ? ['like'] : []),
  ];

  const settles =
    says(rest.at(-1), 'instead') ||
    matchVerb(clause, SETTLES) !== undefined ||
    (attitude !== undefined && /^(?:go|get|lose|fall)$/.test(verb));
  const tentative = timeOf(clause, words, Boolean(changed ?? ending) || begins || settles);
  const slots =
    tentative === 'plan' && !rest.some((token) => is(token, 'DATE'))
      ? []
      : slotsOf({ ...clause, subject }, { changed, attitude: attitude?.after, time: tentative, words });
  // "Went vegan" and "joined Acme" tell how things stand; "went hiking" and "took a photo" don't.
  const merelyHappened =
    tentative === 'state' &&
    begins &&
    !decided &&
    !changed &&
    !ending &&
    !settles &&
    /^(?:past|perfect)$/.test(tenseOf(clause)) &&
    !clause.begun &&
    !/ (?:since|for|been|never) /.test(words) &&
    !slots.some(({ attribute }) => attribute) &&
    !/^(?:start|begin|join|become)$/.test(verb);
  const time = merelyHappened ? 'event' : tentative;

  const isAttribute =
    verb === 'be' &&
    slots.some(
      ({ type, head }) => type === 'name' && head !== undefined && isCompanion(supplied(head, 'NOUN')),
    );
  const roles = clause.subject
    .filter(isCompanion)
    .filter(
      (token, _, all) =>
        !(isAttribute && token === all.at(-1)) &&
        !(
          says(token, 'manager client') &&
          clause.subject.some(({ word }) => WORK.has(word) && word !== token.word)
        ),
    );
  return {
    tokens: [...first, ...others.flat()],
    clause,
    owner: marked.owner,
    roles: roles.map(({ word }) => conceptOf(word)),
    names: termsOf(
      subject.filter(
        (token, index) =>
          (isNameLike(token) &&
            !WORK.has(singular(token.word)) &&
            (is(token, 'NAME', 'CODE') || isCompanion(subject[index - 1]))) ||
          (is(token, 'NUM') && index > 0),
      ),
    ),
    terms: [...new Set(terms)],
    slots:
      time === 'state'
        ? slots
        : slots.map((slot) => ({
            ...slot,
            takes: time === 'plan' && slot.type === 'date' ? 'several' : 'many',
          })),
    former: termsOf(former),
    transition: changed,
    time,
    negated,
    deniesInside: [...clause.lead, ...subject, ...rest, ...others.flat()].some(
      (token) => is(token, 'NOT') && !denials.includes(token),
    ),
    ended,
    object: termsOf(ending?.slice(0, endOfNounPhrase(ending)) ?? []),
    attitude: Boolean(attitude),
    changed:
      Boolean(changed) ||
      ended ||
      decided ||
      former.length > 0 ||
      (time === 'state' && (RECENCY.test(words) || ((begins || settles) && tenseOf(clause) !== 'present'))),
    additional: ADDITION.test(words),
    decided,
    undecided: UNDECIDED.test(words),
    hedged: Boolean(clause.hedged) || HEDGES.test(words),
    atWork: tokensOf(clause).some(
      ({ word, tag }) => WORK.has(singular(word)) || (tag === 'CODE' && !word.includes('@')),
    ),
  };
}

/** A memory is compared many times, and each candidate with many memories. */
const cache = new LRUCache<string, Frame>({ max: 2_000 });

/** Analyses a claim. `speakers` are the names that stand in it where someone said "I". */
export function frameOf(claim: string, speakers: string[] = []): Frame {
  const named = speakers.filter(
    (speaker) =>
      claim.toLowerCase().includes(speaker.toLowerCase()) && speaker.toLowerCase() !== UNNAMED_USER,
  );
  const key = JSON.stringify([claim, ...new Set(named)]);
  const frame = cache.get(key) ?? analyse(claim, named);
  cache.set(key, frame);
  return frame;
}
