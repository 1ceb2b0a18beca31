import type { Encoders } from '../../../models/encoder-interfaces.js';
import { isProgressive, modalOf, tenseOf, verbOf } from '../english/clause.js';
import { categorized, isCompanion, isNameLike } from '../english/noun-phrase.js';
import { is, OWNER, render, type Token, wording } from '../english/token.js';
import type { Frame } from '../meaning/frame.js';
import { isSpeaker } from '../meaning/slot.js';
import { ROUTINE } from '../vocabulary/discourse.js';
import { HEALTH } from '../vocabulary/nouns.js';
import { LASTING_MODEL as model } from './lasting-model.js';

/**
 * A claim is dropped under this chance of being worth keeping. A short statement of how things stand gets the
 * benefit of the doubt, since facts are mostly told that way. What is told to an assistant is often just the task in hand.
 */
const MIN_CHANCE = { plain: 0.12, amongPeople: 0.38, other: 0.55 };
const MOST_PLAIN_TERMS = 6;

/** A claim as the judge sees it. Whoever spoke is "the user", so that a name sways nothing. */
export function anonymous({ tokens }: Frame): string {
  return render(
    tokens.map((token, index) =>
      token.word === OWNER ? { ...token, text: index === 0 ? 'The user' : 'the user' } : token,
    ),
  );
}

/** What the grammar shows and an embedding blurs. */
export function traitsOf({ tokens, clause, slots, terms, attitude, time }: Frame): number[] {
  const has = (test: (token: Token) => boolean): boolean =>
    tokens.some((token) => token.word !== OWNER && test(token));
  return [
    has(isNameLike),
    has((token) => is(token, 'NUM')),
    has((token) => is(token, 'DATE')),
    has(isCompanion),
    categorized(tokens).length > 0,
    tokens.some(({ word }) => word === OWNER),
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

function isPlain({ time, clause, terms, tokens, slots, owner, atWork, changed }: Frame): boolean {
  const isNamed =
    tokens.some((token) => token.word !== OWNER && isNameLike(token)) || ROUTINE.test(wording(tokens));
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
    tokens.some(({ word }) => HEALTH.has(word))
  );
}

/**
 * Tells which claims last, where grammar can't: "is learning Korean" does, and "is grabbing lunch" doesn't.
 * It is a logistic regression on one embedder's vectors, so with any other embedder every claim passes.
 */
export async function judgeLasting(
  frames: Frame[],
  amongPeople: boolean,
  { encoders, signal }: { encoders: Encoders; signal?: AbortSignal },
): Promise<boolean[]> {
  const doubtful = frames.filter((frame) => !isEssential(frame));
  const embedder = doubtful.length > 0 ? (await encoders.embedder({ signal })).model : undefined;
  if (embedder?.id !== model.embedder) return frames.map(() => true);

  const embeddings = await embedder.embed(doubtful.map(anonymous), 'document', { signal });
  const dropped = doubtful.filter((frame, index) => {
    const inputs = [...(embeddings[index]?.vector ?? []), ...traitsOf(frame)];
    const odds = inputs.reduce((sum, input, at) => sum + input * (model.weights[at] ?? 0), model.bias);
    return (
      1 / (1 + Math.exp(-odds)) < MIN_CHANCE[isPlain(frame) ? 'plain' : amongPeople ? 'amongPeople' : 'other']
    );
  });
  return frames.map((frame) => !dropped.includes(frame));
}
