import { singular } from '../../../english/inflect.js';
import { is, isOwner, render, says, type Token, takeUntil, until, wording } from '../../../english/token.js';
import { ATTRIBUTES } from '../../../english/vocabulary/attributes.js';
import { PERSONAL_CATEGORIES } from '../../../english/vocabulary/categories.js';
import { FOR_LIFE } from '../../../english/vocabulary/concepts.js';
import { type Cue, SMALL_TALK } from '../../../english/vocabulary/discourse.js';
import { isCompanion, isHealthWord } from '../../../english/word-classes.js';
import type { Draft } from '../../../memory/records/statement.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import { attributeOf } from './describing/attribute-of.js';
import { kindOf } from './describing/kind-of.js';
import { valenceOf } from './describing/valence-of.js';
import { weigh } from './describing/weigh.js';
import type { Frame } from './frame.js';
import { LONGEST_NAME, mentionsOf } from './mentions.js';
import { isSpeaker } from './speaker.js';
import { hasTerms } from './terms.js';

/** Marks a claim that its speaker gave as a correction of what they had just said. */
export const CORRECTION_TAG = 'correction';

/** A concept is a short key word, and a claim has few. */
const CONCEPTS = { most: 6, longest: 40 };

/** The structure of a claim, as the ledger stores it. `cues` are what its speaker said around it. */
export function describe(claim: string, frame: Frame, cues: ReadonlySet<Cue> = new Set()): Draft {
  const kind = kindOf(frame, cues);
  const speaker = speakerOf(frame)?.slice(0, LONGEST_NAME);
  const isNamed = speaker !== undefined && frame.owner !== undefined && frame.owner !== UNNAMED_USER;
  return {
    kind,
    claim,
    entity: namedSubjectOf(frame)?.slice(0, LONGEST_NAME) ?? speaker,
    ...attributeOf(frame),
    negated: frame.negated,
    marksChange: frame.changed || cues.has('correction') || cues.has('decision'),
    personal: isAboutOwnLife(frame),
    ...weigh(frame, kind),
    valence: valenceOf(frame),
    tags: tagsOf(frame, cues),
    concepts: keyNounsOf(frame),
    mentions: [
      ...(isNamed ? [{ name: speaker, type: 'person' as const, aliases: [] }] : []),
      ...mentionsOf(frame),
    ],
  };
}

function speakerOf({ owner, tokens }: Frame): string | undefined {
  return owner === UNNAMED_USER ? owner : tokens.find(isOwner)?.text;
}

function namedSubjectOf({ clause: { subject } }: Frame): string | undefined {
  const isName = (token: Token): boolean => is(token, 'NAME') && !isOwner(token);
  const name = takeUntil(subject, (token) => !isName(token) && !is(token, 'NUM'), until(subject, isName));
  return name.length > 0 && !isSpeaker(subject) ? render(name) : undefined;
}

/** It is surely about the speaker as a person. A bare preference may be about one project's code, so it doesn't count. */
function isAboutOwnLife({ owner, clause, tokens, slots }: Frame): boolean {
  if (owner === undefined || says(clause.subject.at(-1), 'team')) return false;
  return (
    slots.some(
      ({ attribute = '', category = '' }) => attribute in ATTRIBUTES || PERSONAL_CATEGORIES.has(category),
    ) ||
    tokens.some((token) => isHealthWord(token) || isCompanion(token)) ||
    FOR_LIFE.test(wording(tokens))
  );
}

function tagsOf({ tokens, atWork, time }: Frame, cues: ReadonlySet<Cue>): string[] {
  return [
    tokens.some(isHealthWord) && 'health',
    tokens.some(isCompanion) && 'people',
    atWork && 'work',
    time === 'plan' && 'plan',
    cues.has('correction') && CORRECTION_TAG,
  ].filter((name) => name !== false);
}

function keyNounsOf({ tokens }: Frame): string[] {
  const nouns = tokens
    .filter((token) => is(token, 'NOUN') && hasTerms(token))
    .map(({ word }) => singular(word));
  return [...new Set(nouns)]
    .filter((noun) => !SMALL_TALK.has(noun) && noun.length <= CONCEPTS.longest)
    .slice(0, CONCEPTS.most);
}
