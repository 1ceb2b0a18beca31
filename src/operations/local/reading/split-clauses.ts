import { type Clause, finiteOf, modalOf, parseClause, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { formOf } from '../english/inflect.js';
import { canBe } from '../english/lexicon.js';
import { endOfNounPhrase } from '../english/noun-phrase.js';
import { is, isNominal, says, type Token, wording } from '../english/token.js';
import { STANDING } from '../vocabulary/discourse.js';
import { HABIT_VERBS, SELF_VERBS, TASK_VERBS } from '../vocabulary/verbs.js';
import { trimFillers } from './fillers.js';
import { type Mood, moodOf, startsCondition } from './mood.js';

/** One clause of a sentence, with what it does and how it was introduced. */
export interface Utterance {
  clause: Clause;
  mood: Mood;
  /** The conjunctions, marks and fillers before it. */
  opening: string[];
  hedged: boolean;
}

const SEPARATORS = ', ; : - -- – — ( ) and but so because although though whereas plus btw lol';
const REASONS = 'because since as';

/** Whether a clause may start here. Chat often marks the place with nothing at all. */
function isBoundary(tokens: Token[], index: number): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (says(token, 'so'))
    return (
      (!is(next, 'ADJ', 'ADV') || is(tokens[index + 2], 'DET', 'POSS') || says(next, 'just only always')) &&
      !says(next, 'that much many far')
    );
  if (says(token, SEPARATORS)) return !(says(token, '- –') && token?.glued && next?.glued);
  if (says(token, 'since as'))
    return (
      says(next, 'i we') &&
      formOf(tokens[index + 2]?.word ?? '') !== 'past' &&
      !says(previous, 'long soon far much well')
    );
  const afterWord = isNominal(previous) || is(previous, 'DATE', 'ADJ') || says(previous, 'now anymore');
  if (!afterWord) return false;
  if (says(token, 'i we')) return is(previous, 'NAME', 'NUM') || says(previous, 'now anymore');
  if (says(token, 'maybe perhaps')) return is(next, 'DET', 'VERB');
  if (says(token, 'can could would')) return says(next, 'you i');
  if (says(token, 'any')) return says(next, 'tips ideas advice suggestions recommendations thoughts');
  return says(token, 'what how') ? is(next, 'AUX') : says(token, 'please') && is(next, 'VERB');
}

function cut(sentence: Token[]): Token[][] {
  const pieces: Token[][] = [[]];
  for (const [index, token] of sentence.entries()) {
    if (index > 0 && isBoundary(sentence, index)) pieces.push([]);
    pieces.at(-1)?.push(token);
  }
  return pieces;
}

function utter(piece: Token[], guess: boolean): Utterance | undefined {
  const joined =
    says(piece[0], `${REASONS} although whereas`) && !says(piece[1], 'a an of') && !is(piece[1], 'DATE')
      ? 1
      : 0;
  const { tokens, opening, hedged } = trimFillers(piece.slice(joined));
  if (tokens.length === 0) return undefined;
  const relative = says(piece[0], ', (') && says(tokens[0], 'who') && !says(piece.at(-1), '?');
  if (relative) tokens[0] = { ...(tokens[0] as Token), tag: 'PRON' };
  const clause = parseClause(tokens, guess || is(tokens[0], 'POSS') || says(tokens[0], 'the'));
  return { clause, mood: moodOf(clause), opening: [piece[0]?.word ?? '', ...opening], hedged };
}

/** Whether a piece with a verb and no subject is a clause, and not just an item of a list. */
function hasOwnVerb({ clause, opening }: Utterance, previous: Utterance): boolean {
  const verb = finiteOf(clause) as Token;
  const form = formOf(verb.word);
  if (form === 'ing' || (clause.rest.length === 0 && clause.verbs.length === 1))
    return (
      opening.includes('so') ||
      (form === 'ing' && /\b(?:now|these days|nowadays|from .* on)$/.test(wording(clause.rest)))
    );
  if (previous.mood === 'command' && clause.verbs.some((token) => is(token, 'NOT')))
    return clause.rest.length > 0;
  const follows = previous.mood === 'statement' || previous.mood === 'ellipsis';
  const governed = previous.clause.rest.some(
    (token, index, rest) => says(token, 'to') && is(rest[index + 1], 'VERB'),
  );
  // ", caused by a full disk" and ", finished in 1:56" say more of what came before.
  if (
    follows &&
    opening[0] === ',' &&
    form === 'past' &&
    clause.verbs.length === 1 &&
    is(clause.rest[0], 'PREP') &&
    !clause.rest.slice(0, 3).some((token) => says(token, 'to') || is(token, 'NAME'))
  )
    return false;
  if (!opening.includes('and'))
    return (
      (follows &&
        !governed &&
        form === 'base' &&
        (clause.rest.length > 1 || TASK_VERBS.has(verb.word)) &&
        !is(clause.rest[0], 'CONJ')) ||
      clause.verbs.length > 1 ||
      is(clause.rest[0], 'DET', 'POSS', 'PRON', 'PREP', 'ADV', 'CODE') ||
      !canBe(verb.word, 'NOUN')
    );
  // "and" continues an infinitive or a command, and so does a verb that leans on what came before.
  if (!follows) return STANDING.test(wording(clause.verbs));
  if (says(clause.rest[0], 'me us') || says(verb, 'let')) return true;
  if (
    form === 'base' &&
    !is(verb, 'AUX') &&
    (governed || modalOf(previous.clause) || tenseOf(previous.clause) === 'past')
  )
    return false;
  const standsAlone =
    clause.rest.some((token) => is(token, 'NOUN', 'NAME', 'CODE', 'ADJ')) &&
    !clause.rest.some((token) => says(token, 'it them'));
  return (
    standsAlone &&
    (form !== 'base' ||
      is(verb, 'AUX') ||
      is(clause.rest[0], 'DET', 'POSS', 'PREP', 'NAME', 'NUM') ||
      SELF_VERBS.has(verbOf(clause)) ||
      HABIT_VERBS.has(verbOf(clause)))
  );
}

/** Whether the piece belongs to the clause before it. */
function continues(next: Utterance, previous: Utterance): boolean {
  const tokens = tokensOf(next.clause);
  const before = tokensOf(previous.clause);
  if (previous.mood === 'condition') return next.mood !== 'question';
  if (says(tokens[0], 'having') && next.opening[0] === ',') return true;
  if (previous.mood === 'fragment') {
    if (says(before[0], 'as') && says(before[1], 'a an')) return false;
    if (is(before[0], 'PREP', 'DATE', 'ADV') || says(before[1], 'days') || says(before[0], 'every'))
      return next.mood !== 'question' && (next.mood !== 'fragment' || !says(before[0], 'into'));
    const isSubject =
      (endOfNounPhrase(before) > 0 &&
        before.length <= 7 &&
        !(
          next.opening[0] === 'and' &&
          next.clause.subject.length > 0 &&
          (before.length > 3 || endOfNounPhrase(before) < before.length)
        )) ||
      says(before[0], 'me');
    const apposed = next.mood === 'fragment' || (next.mood === 'ellipsis' && says(before[0], 'my our the'));
    return (
      isSubject &&
      (next.opening[0] === 'and' ? next.mood !== 'question' : apposed && next.opening.length === 1)
    );
  }
  if (STANDING.test(wording(before)) && before.length <= 3 && next.mood === 'command') return true;
  if (says(tokens[0], 'which where'))
    return (
      says(tokens[1], 'includes include i we') ||
      (says(tokens[1], 'is') && is(tokens[2], 'NAME', 'CODE', 'NUM'))
    );
  // "... Pepper and Pixie are" was cut inside its subject.
  const [only, ...others] = next.clause.subject;
  if (
    next.opening[0] === 'and' &&
    is(only, 'NAME') &&
    others.length === 0 &&
    says(finiteOf(next.clause), 'are were have')
  )
    return true;
  // A reason stays with what it explains, unless it is news of the speaker's own.
  if (REASONS.split(' ').includes(next.opening[0] ?? ''))
    return previous.mood !== 'question' && !says(tokens[0], 'i my we our');
  if (next.mood === 'fragment' && says(tokens[0], 'no') && verbOf(previous.clause) === 'prefer') return true;
  if (next.mood === 'fragment')
    return (
      next.opening.length <= 2 &&
      !next.opening.some((word) => /^(?:so|thanks|thank|but|though|yet)$/.test(word)) &&
      !says(tokens[0], 'no just like what maybe perhaps') &&
      !(says(tokens.at(-1), 'now') && next.opening[0] === ',' && !is(tokens[0], 'NOT')) &&
      (is(tokens[0], 'PREP') || !tokens.some((token) => is(token, 'VERB') && formOf(token.word) === 'base'))
    );
  if (
    next.mood === 'condition' ||
    (startsCondition(tokens) && next.clause.subject.length === 0 && next.mood !== 'command')
  )
    return true;
  return (next.mood === 'command' || next.mood === 'ellipsis') && !hasOwnVerb(next, previous);
}

/** Splits a tagged sentence into the clauses that could each be a memory. */
export function splitClauses(sentence: Token[]): Utterance[] {
  const utterances: Utterance[] = [];
  let open: Token[] = [];
  let skipped: string[] = [];
  const pieces = cut(sentence);

  for (const piece of pieces) {
    const previous = utterances.at(-1);
    const next = utter(piece, !previous || previous.mood === 'fragment' || !says(piece[0], ', and ('));
    if (!next) {
      skipped.push(...piece.map(({ word }) => word));
      continue;
    }
    const asks = says(piece.at(-1), '?') && (next.mood !== 'fragment' || !says(piece[0], 'and'));
    if (asks && previous?.mood !== 'condition') next.mood = 'question';
    // In ", and with that in mind, ..." the phrase opens the next clause.
    const opensNext =
      skipped.includes(',') &&
      says(piece[0], 'and') &&
      is(piece[1], 'PREP', 'ADV') &&
      next.mood === 'fragment';
    if (previous && !asks && !opensNext && continues(next, previous)) {
      open = [...open, ...piece];
      const whole = utter(open, true) ?? previous;
      utterances[utterances.length - 1] = {
        ...whole,
        opening: previous.opening,
        mood: previous.mood === 'question' ? 'question' : whole.mood,
      };
    } else {
      open = piece;
      utterances.push({
        ...next,
        opening: [...next.opening, ...skipped],
        mood: asks ? 'question' : next.mood,
      });
    }
    skipped = [];
  }
  return utterances;
}
