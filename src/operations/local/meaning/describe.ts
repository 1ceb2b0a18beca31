import { predicateKey, predicateSchema, registryOf } from '../../../memory/predicate.js';
import { seedPredicates } from '../../../memory/seed-predicates.js';
import type { Draft } from '../../../memory/statement.js';
import { type Kind, type Permanence, UNNAMED_USER } from '../../../memory/vocabulary.js';
import { modalOf, tenseOf, verbOf } from '../english/clause.js';
import { baseOf, singular } from '../english/inflect.js';
import { isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, OWNER, render, says, type Token, until, wording } from '../english/token.js';
import { ATTRIBUTES, LIST_ATTRIBUTES } from '../vocabulary/attributes.js';
import { PERSONAL_CATEGORIES } from '../vocabulary/categories.js';
import { CUES, type Cue, SMALL_TALK } from '../vocabulary/discourse.js';
import { HEALTH, VALENCE } from '../vocabulary/nouns.js';
import { OBLIGING } from '../vocabulary/verbs.js';
import type { Frame } from './frame.js';
import { mentionsOf } from './mentions.js';
import { isSpeaker } from './slot.js';
import { termsOf } from './terms.js';

/** How much each kind matters before its content is looked at, and how long it usually holds. */
const BY_KIND: Partial<Record<Kind, { importance: number; permanence: Permanence }>> = {
  rule: { importance: 0.8, permanence: 'stable' },
  constraint: { importance: 0.8, permanence: 'stable' },
  decision: { importance: 0.7, permanence: 'stable' },
  lesson: { importance: 0.7, permanence: 'stable' },
  relation: { importance: 0.7, permanence: 'stable' },
  preference: { importance: 0.6, permanence: 'stable' },
  open_question: { importance: 0.5, permanence: 'volatile' },
  working_assumption: { importance: 0.4, permanence: 'volatile' },
  event: { importance: 0.3, permanence: 'volatile' },
};
const PLAIN_FACT = { importance: 0.5, permanence: 'standard' } as const;

const SEEDED = registryOf(seedPredicates.map((predicate) => predicateSchema.parse(predicate)));

const MILESTONE =
  /\b(?:born|died|passed away|married|engaged|divorced|graduated|retired|promoted|adopted|diagnosed|launched|bought (?:a|their) (?:house|home|flat))\b/;
const FOR_LIFE = /\b(?:allerg\w+|birthday|born|blood type|grew up|anniversary|died|passed away)\b/;
const PASSING = /\b(?:right now|at the moment|for now|in the week of|trying to|looking for|working on)\b/;

function kindOf(frame: Frame, words: string, cues: ReadonlySet<Cue>): Kind {
  const { clause, tokens } = frame;
  const obliges =
    tokens.some(({ word }) => OBLIGING.has(word)) ||
    /\b(?:ha(?:s|ve) to|needs? (?:to|at least))\b/.test(words);
  if (frame.undecided || cues.has('question')) return 'open_question';
  if (cues.has('assumption') && words.includes('assum')) return 'working_assumption';
  const isOwnNews = isSpeaker(clause.subject) && !frame.atWork && !/\blearn/.test(words);
  if ((cues.has('lesson') || CUES.lesson.test(words)) && !isOwnNews && !clause.subject.some(isCompanion))
    return 'lesson';
  if (frame.decided || cues.has('decision')) return 'decision';
  if (
    (clause.subject.length === 0 && clause.verbs.length > 0) ||
    words.startsWith('the assistant') ||
    cues.has('rules')
  )
    return 'rule';
  if (frame.attitude || /\bfavou?rite\b/.test(words)) return 'preference';
  if (frame.atWork && /\b(?:always|never|convention)\b/.test(words)) return 'rule';
  if (
    obliges ||
    /\b(?:allerg\w+|intoleran\w+|deadline|budget|limit|due)\b/.test(words) ||
    (modalOf(clause) === 'can' && frame.negated)
  )
    return 'constraint';
  if ((frame.hedged && frame.atWork) || cues.has('assumption')) return 'working_assumption';
  const isDated = tokens.some((token) => is(token, 'DATE'));
  if (
    frame.time === 'event' ||
    (isDated && (frame.time === 'plan' || /\b(?:died|passed away)\b/.test(words)))
  )
    return 'event';
  if (
    verbOf(clause) === 'be' &&
    isCompanion(clause.subject.at(-1)) &&
    clause.rest.some(isNameLike) &&
    !is(clause.rest[0], 'PREP', 'DET')
  )
    return 'relation';
  return tenseOf(clause) === 'past' && isDated && frame.slots.length === 0 && !frame.ended ? 'event' : 'fact';
}

function weigh(frame: Frame, kind: Kind, words: string): { importance: number; permanence: Permanence } {
  const usual = BY_KIND[kind] ?? PLAIN_FACT;
  const concernsHealth = frame.tokens.some(({ word }) => HEALTH.has(word));
  if (FOR_LIFE.test(words)) return { importance: concernsHealth ? 0.9 : 0.8, permanence: 'permanent' };
  if (concernsHealth) return { importance: 0.85, permanence: kind === 'event' ? 'standard' : 'stable' };
  if (MILESTONE.test(words) || (frame.time === 'state' && frame.slots.some(({ personal }) => personal)))
    return { importance: 0.8, permanence: 'stable' };
  if (kind === 'fact' && (frame.time === 'plan' || PASSING.test(words)))
    return { importance: 0.4, permanence: 'volatile' };
  const isVague = !frame.tokens.some(
    (token) => token.word !== OWNER && (isNameLike(token) || is(token, 'NUM', 'DATE') || isCompanion(token)),
  );
  return isVague && (kind === 'fact' || kind === 'event')
    ? { ...usual, importance: usual.importance - 0.1 }
    : usual;
}

function valenceOf({ tokens, attitude, negated }: Frame): number {
  if (attitude) return negated ? -0.5 : 0.5;
  const feelings = tokens.map(({ word }) => VALENCE.get(word) ?? VALENCE.get(baseOf(word)));
  const balance =
    feelings.filter((feeling) => feeling === 'pleasant').length -
    feelings.filter((feeling) => feeling === 'unpleasant').length;
  return balance === 0 ? 0 : Math.sign(negated ? -balance : balance) * Math.min(0.8, 0.4 * Math.abs(balance));
}

/** Whose attribute the claim gives: someone named in its subject, else its speaker, else the thing itself. */
function entityOf({ clause: { subject }, owner, tokens }: Frame): string | undefined {
  const isName = (token: Token): boolean => is(token, 'NAME') && token.word !== OWNER;
  const start = until(subject, isName);
  if (start < subject.length && !isSpeaker(subject))
    return render(
      subject.slice(
        start,
        until(subject, (token) => !isName(token) && !is(token, 'NUM'), start),
      ),
    );
  const speaker = owner === UNNAMED_USER ? owner : tokens.find(({ word }) => word === OWNER)?.text;
  return speaker;
}

function attributeOf(frame: Frame, words: string): Pick<Draft, 'predicate' | 'value' | 'cardinality'> {
  // In "is training for a race in April", the time is no value.
  const slots = frame.slots.filter(
    ({ type, takes }) => takes === 'one' || type === 'name' || type === 'kind',
  );
  const slot =
    slots.find(({ personal }) => personal) ?? slots.find(({ takes }) => takes === 'one') ?? slots[0];
  const listed =
    Object.keys(LIST_ATTRIBUTES).find((name) => LIST_ATTRIBUTES[name]?.test(words)) ??
    (frame.attitude ? 'likes' : undefined);
  const whose = frame.names.length > 0 ? [] : frame.roles;
  const name = (...parts: string[]): string => predicateKey([...whose, ...parts].join(' ')).slice(0, 80);
  if (listed && slot?.takes !== 'one') {
    const value = frame.clause.rest.filter(
      (token) => termsOf([token]).length > 0 && !LIST_ATTRIBUTES[listed]?.test(token.word),
    );
    return {
      predicate: name(listed),
      value: render(value.map((token) => ({ ...token, glued: false }))) || undefined,
      cardinality: 'many',
    };
  }
  if (!slot || frame.time !== 'state') return {};
  const label = slot.label
    .split(' ')
    .filter((word) => !frame.clause.subject.some((token) => is(token, 'NAME') && token.text === word));
  const predicate = slot.personal
    ? name(slot.attribute ?? '')
    : predicateKey(
        [...label, ...(slot.attribute && !label.includes(slot.attribute) ? [slot.attribute] : [])].join(' '),
      ).slice(0, 80);
  // A noun that happens to spell a registered predicate ("event") doesn't take on its rules.
  return predicate && !SEEDED(predicate)?.temporal
    ? { predicate, value: slot.text, cardinality: slot.takes === 'one' && !frame.additional ? 'one' : 'many' }
    : {};
}

/** The structure of a claim, as the ledger stores it. `cues` are what its speaker said around it. */
export function describe(claim: string, frame: Frame, cues: ReadonlySet<Cue> = new Set()): Draft {
  const words = wording(frame.tokens);
  const kind = kindOf(frame, words, cues);
  const speaker =
    frame.owner === UNNAMED_USER ? undefined : frame.tokens.find(({ word }) => word === OWNER)?.text;
  const mentions = [
    ...(frame.owner && speaker ? [{ name: speaker.slice(0, 80), type: 'person' as const, aliases: [] }] : []),
    ...mentionsOf(frame),
  ];
  const attribute = attributeOf(frame, words);
  const concernsHealth = frame.tokens.some(({ word }) => HEALTH.has(word));
  const isOwn = frame.owner !== undefined && !says(frame.clause.subject.at(-1), 'team');
  const ofLife = frame.slots.some(
    (slot) =>
      (slot.attribute && slot.attribute in ATTRIBUTES) || PERSONAL_CATEGORIES.has(slot.category ?? ''),
  );
  const personal =
    isOwn &&
    (concernsHealth ||
      ofLife ||
      frame.tokens.some(isCompanion) ||
      FOR_LIFE.test(words) ||
      (frame.attitude && !frame.atWork && !frame.slots.some(({ category }) => category)));
  const nouns = frame.tokens
    .filter((token) => is(token, 'NOUN') && termsOf([token]).length > 0)
    .map(({ word }) => singular(word));
  const topics = [
    concernsHealth && 'health',
    frame.tokens.some(isCompanion) && 'people',
    frame.atWork && 'work',
    frame.time === 'plan' && 'plan',
    cues.has('correction') && CORRECTION_TAG,
  ];
  return {
    kind,
    claim,
    entity: entityOf(frame)?.slice(0, 80),
    ...attribute,
    negated: frame.negated,
    marksChange: frame.changed || cues.has('correction') || cues.has('decision'),
    personal,
    ...weigh(frame, kind, words),
    valence: valenceOf(frame),
    tags: topics.filter((topic) => topic !== false),
    concepts: [...new Set(nouns)].filter((noun) => !SMALL_TALK.has(noun) && noun.length <= 40).slice(0, 6),
    mentions,
  };
}

/** Marks a claim that its speaker gave as a correction of what they had just said. */
export const CORRECTION_TAG = 'correction';
