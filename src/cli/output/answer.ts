import type { AskResult } from '../../recall/ask/ask-schemas.js';
import { renderQuote } from './memories.js';
import { indent, oneLine, safe, style } from './terminal.js';

/** The answer and the words behind it, or why there is none. */
export function renderAnswer({ answer, abstain, citations, rationale }: AskResult): string[] {
  if (abstain)
    return [style.yellow(safe(answer)), ...indent(rationale ? [style.dim(oneLine(rationale))] : [])];
  return [style.bold(safe(answer)), ...indent(citations.map(renderQuote))];
}
