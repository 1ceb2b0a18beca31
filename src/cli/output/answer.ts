import type { AskResult } from '../../recall/ask/ask-schemas.js';
import { renderHits } from './hits.js';
import { renderQuote } from './memories.js';
import { indent, oneLine, paragraphs, safe, style } from './terminal.js';

export function renderAnswer(result: AskResult): string[] {
  return paragraphs([renderVerdict(result), renderHits(result.hits ?? [])]);
}

/** The answer and the words behind it, or why there is none. */
function renderVerdict({ answer, value, abstain, citations, rationale }: AskResult): string[] {
  if (abstain)
    return [style.yellow(safe(answer)), ...indent(rationale ? [style.dim(oneLine(rationale))] : [])];
  return [
    style.bold(safe(value === undefined ? answer : JSON.stringify(value))),
    ...indent(citations.map(renderQuote)),
  ];
}
