import { namesAlternative } from '../../../../english/categorized.js';
import { hasModal, isProgressive, modalOf, tenseOf, verbOf } from '../../../../english/clause.js';
import { capitalized } from '../../../../english/sentences.js';
import { anyIs, isOwner, render, type Token, wording } from '../../../../english/token.js';
import { ROUTINE } from '../../../../english/vocabulary/discourse.js';
import { THE_USER } from '../../../../english/vocabulary/grammar.js';
import { isCompanion, isHealthWord, isNameLike } from '../../../../english/word-classes.js';
import type { LocalTools } from '../../local-operation.js';
import type { Frame } from '../../meaning/frame.js';
import { isSpeaker } from '../../meaning/speaker.js';
import { LASTING_MODEL } from './lasting-model.js';

/**
 * A claim is dropped under this chance of being worth keeping. A short statement of how things stand gets the
 * benefit of the doubt, since facts are mostly told that way. What is told to an assistant is often just the task in hand.
 */
const MIN_CHANCE = { plain: 0.12, amongPeople: 0.38, other: 0.55 };
const MOST_PLAIN_TERMS = 6;

/**
 * Tells which claims last, where grammar can't: "is learning Korean" does, and "is grabbing lunch" doesn't.
 * It is a logistic regression on one embedder's vectors, so with any other embedder every claim passes.
 */
export async function judgeLasting(
  frames: Frame[],
  amongPeople: boolean,
  { encoders, signal }: LocalTools,
): Promise<boolean[]> {
  // To an assistant, "must" states a requirement. Between people it mostly guesses: "that must be fun".
  const isRequirement = ({ clause }: Frame): boolean => !amongPeople && hasModal(clause, 'must');
  const doubtful = frames.filter((frame) => !isEssential(frame) && !isRequirement(frame));
  const embedder = doubtful.length > 0 ? (await encoders.embedder({ signal })).model : undefined;
  if (embedder?.id !== LASTING_MODEL.embedder) return frames.map(() => true);

  const embeddings = await embedder.embed(doubtful.map(anonymous), 'document', { signal });
  const usual = amongPeople ? MIN_CHANCE.amongPeople : MIN_CHANCE.other;
  const dropped = new Set(
    doubtful.filter((frame, index) => {
      const chance = chanceOf([...(embeddings[index]?.vector ?? []), ...traitsOf(frame)]);
      return chance < (isPlain(frame) ? MIN_CHANCE.plain : usual);
    }),
  );
  return frames.map((frame) => !dropped.has(frame));
}

function chanceOf(inputs: number[]): number {
  const { weights, bias } = LASTING_MODEL;
  const odds = inputs.reduce((sum, input, at) => sum + input * (weights[at] ?? 0), bias);
  return 1 / (1 + Math.exp(-odds));
}

/** A claim as the judge sees it. Whoever spoke is "the user", so that a name sways nothing. */
export function anonymous({ tokens }: Frame): string {
  return render(
    tokens.map((token, index) =>
      isOwner(token) ? { ...token, text: index === 0 ? capitalized(THE_USER) : THE_USER } : token,
    ),
  );
}

/** What the grammar shows and an embedding blurs. The weights are in this order. */
export function traitsOf({ tokens, clause, slots, terms, attitude, time }: Frame): number[] {
  return [
    tokens.some(namesAnother),
    anyIs(tokens, 'NUM'),
    anyIs(tokens, 'DATE'),
    tokens.some(isCompanion),
    namesAlternative(tokens),
    tokens.some(isOwner),
    isSpeaker(clause.subject),
    isProgressive(clause),
    tenseOf(clause) === 'past',
    slots.some(({ takes }) => takes === 'one'),
    attitude,
    time === 'plan',
    time === 'state' && tenseOf(clause) === 'present' && !isProgressive(clause) && !modalOf(clause),
    terms.length <= 1,
  ].map(Number);
}

function namesAnother(token: Token): boolean {
  return isNameLike(token) && !isOwner(token);
}

/** A short statement of how things stand, for the speaker or their work. */
function isPlain({ time, clause, terms, tokens, slots, owner, atWork, changed }: Frame): boolean {
  const isNamed = tokens.some(namesAnother) || ROUTINE.test(wording(tokens));
  const holds =
    changed || (tenseOf(clause) === 'present' && !modalOf(clause) && (!isProgressive(clause) || isNamed));
  const isAnchored =
    owner !== undefined ||
    (atWork && (slots.length > 0 || verbOf(clause) !== 'be')) ||
    changed ||
    slots.some(({ type }) => type !== 'name' && type !== 'kind');
  return time === 'state' && holds && isAnchored && terms.length <= MOST_PLAIN_TERMS;
}

/** Losing one of these costs more than a little junk, so they are never judged. */
function isEssential({ slots, tokens, ended, transition, clause, decided, changed }: Frame): boolean {
  return (
    (changed && slots.some(({ takes }) => takes === 'one')) ||
    decided ||
    ((ended || transition !== undefined) && !isProgressive(clause)) ||
    slots.some(({ personal, type, doubtful }) => personal && type === 'name' && !doubtful) ||
    tokens.some(isHealthWord)
  );
}
