import type { Episode } from '../../../memory/records/episode.js';
import { estimateTokens } from '../../../memory/text/tokens.js';
import { headOf, packByTokens, piecesOf } from '../../../models/language/fit-text.js';
import { isFirstHand, type Passage } from './briefing.js';

/** An assistant's turn seldom holds a memory, and a tool's is there for the thread. Their middles aren't worth paying for. */
const TOKENS_SHOWN = { model: 400, other: 120, context: 120 };

/** Cuts a batch into what one call can read. Only a very long message makes more than one window. */
export function windowsOf(episodes: Episode[], tokens: number): Passage[][] {
  const passages = episodes.flatMap((episode) => {
    if (isFirstHand({ episode })) return split({ episode, start: 0, text: episode.text }, tokens);
    return endsOf(episode, Math.min(tokens, TOKENS_SHOWN[episode.origin === 'model' ? 'model' : 'other']));
  });
  return packByTokens(passages, tokens, ({ text }) => estimateTokens(text) - 1);
}

export function split({ episode, start, text }: Passage, tokens: number): Passage[] {
  let next = start;
  return piecesOf(text, tokens).map((piece) => {
    next += piece.length;
    return { episode, start: next - piece.length, text: piece };
  });
}

/** The end of a turn, which is what the next one answers. */
export function closingOf({ episode, start, text }: Passage, tokens: number = TOKENS_SHOWN.context): Passage {
  const kept = headOf([...text.slice(-tokens * 4)].reverse().join(''), tokens).length;
  const tail = text.slice(text.length - kept).replace(/^[\udc00-\udfff]/, '');
  return { episode, start: start + text.length - tail.length, text: tail };
}

function endsOf(episode: Episode, tokens: number): Passage[] {
  const whole = { episode, start: 0, text: episode.text };
  if (estimateTokens(episode.text) <= tokens) return [whole];
  const head = headOf(episode.text, tokens / 2);
  const rest = { episode, start: head.length, text: episode.text.slice(head.length) };
  return [{ ...whole, text: head }, closingOf(rest, Math.floor(tokens / 2))];
}
