import { limits } from '../../memory/limits.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { packByTokens, piecesOf } from '../../models/language/fit-text.js';
import type { OutputOf } from '../operations.js';
import type { PromptedOperation } from './prompter.js';

/** For a speaker and a date. */
const TURN_OVERHEAD_TOKENS = 24;

export const extract: PromptedOperation<'extract'> = async ({ turns }, { prompter, signal }) => {
  const { inputTokens } = prompter;
  // The format can't mark a turn as context, and a memory drawn from one would be a repeat.
  const pieces = turns
    .filter((turn) => !turn.contextOnly)
    .flatMap((turn) =>
      piecesOf(turn.text, inputTokens - TURN_OVERHEAD_TOKENS).map((text) => ({ ...turn, text })),
    );

  const memories: OutputOf<'extract'>['memories'] = [];
  const notices: string[] = [];
  for (const group of packByTokens(
    pieces,
    inputTokens,
    ({ text }) => estimateTokens(text) + TURN_OVERHEAD_TOKENS,
  )) {
    for (const memory of (await prompter.ask('extract', { turns: group }, signal)).memories) {
      const { content, summary } = memory;
      if (content.length > limits.claim) notices.push(`Left out a memory of ${content.length} characters.`);
      else if (content) memories.push({ ...memory, summary: summary.slice(0, limits.claim) || content });
    }
  }
  return { memories, ...(notices.length > 0 && { notices }) };
};
