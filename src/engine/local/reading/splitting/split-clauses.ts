import { parseClause } from '../../../../english/parsing/parse-clause.js';
import { is, says, type Token } from '../../../../english/token.js';
import { continues } from './continues.js';
import { cut } from './cut.js';
import { trimFillers } from './fillers.js';
import { moodOf } from './mood.js';
import type { Utterance } from './utterance.js';

/** Splits a tagged sentence into the clauses that could each be a memory: it cuts too often, and joins again. */
export function splitClauses(sentence: Token[]): Utterance[] {
  const utterances: Utterance[] = [];
  /** The tokens of the last utterance, and the words of the pieces since that were only fillers. */
  let open: Token[] = [];
  let fillers: string[] = [];

  for (const piece of cut(sentence)) {
    const previous = utterances.at(-1);
    const mayBeItem = previous !== undefined && previous.mood !== 'fragment' && says(piece[0], ', and (');
    const next = utter(piece, !mayBeItem);
    if (!next) {
      fillers.push(...piece.map(({ word }) => word));
      continue;
    }
    const isFragmentAfterAnd = next.mood === 'fragment' && says(piece[0], 'and');
    const asks = says(piece.at(-1), '?') && !isFragmentAfterAnd;
    // In ", and with that in mind, ..." the phrase opens the next clause.
    const opensNext = isFragmentAfterAnd && fillers.includes(',') && is(piece[1], 'PREP', 'ADV');

    if (previous && !asks && !opensNext && continues(next, previous)) {
      open = [...open, ...piece];
      const whole = utter(open, true) ?? previous;
      const mood = previous.mood === 'question' ? 'question' : whole.mood;
      utterances[utterances.length - 1] = { ...whole, opening: previous.opening, mood };
    } else {
      open = piece;
      utterances.push({
        ...next,
        opening: [...next.opening, ...fillers],
        mood: asks ? 'question' : next.mood,
      });
    }
    fillers = [];
  }
  return utterances;
}

function utter(piece: Token[], guess: boolean): Utterance | undefined {
  const [first, second] = piece;
  const isJoined =
    says(first, 'because since as although whereas') && !says(second, 'a an of') && !is(second, 'DATE');
  const { tokens, opening, hedged } = trimFillers(piece.slice(isJoined ? 1 : 0));
  const [start] = tokens;
  if (!start) return undefined;
  const isRelative = says(first, ', (') && says(start, 'who') && !says(piece.at(-1), '?');
  if (isRelative) tokens[0] = { ...start, tag: 'PRON' };
  const clause = parseClause(tokens, guess || is(start, 'POSS') || says(start, 'the'));
  return { clause, mood: moodOf(clause), opening: [first?.word ?? '', ...opening], hedged };
}
