import { describePlace, type Episode } from '../../memory/records/episode.js';
import type { AskResult } from '../../recall/ask/ask-schemas.js';
import type { EpisodeHit, Hit } from '../../recall/recall-schemas.js';
import { day, renderMemory, renderQuote } from './memories.js';
import { details, indent, oneLine, paragraphs, safe, style } from './terminal.js';

/** A smaller contribution to a score would print as 0.000. */
const MIN_SHOWN = 0.0005;

export function renderHits(hits: Hit[]): string[] {
  return paragraphs(
    hits.map((hit) => [
      ...(hit.type === 'memory' ? renderMemory(hit.memory) : renderEpisodeHit(hit)),
      ...indent(hit.subject === undefined ? [] : [style.dim(`from ${oneLine(hit.subject)}`)]),
      ...indent(renderExplanation(hit)),
    ]),
  );
}

/** Who said it, when and where, and its id. */
export function episodeSource({ speaker, role, at, conversation, id, document }: Episode): string {
  if (document) return details(oneLine(describePlace(document)), id);
  return details(oneLine(speaker ?? role), at && day(at), conversation && oneLine(conversation), id);
}

function renderEpisodeHit({ text, outdated, episode }: EpisodeHit): string[] {
  return [
    `${style.dim('›')} ${style.cyan(`“${oneLine(text)}”`)}`,
    ...indent([details(outdated && style.yellow('outdated'), style.dim(episodeSource(episode)))]),
  ];
}

function renderExplanation({ score, explanation }: Hit): string[] {
  if (!explanation) return [];
  const parts = Object.entries(explanation)
    .filter(([, part]) => Math.abs(part) >= MIN_SHOWN)
    .sort(([, a], [, b]) => b - a)
    .map(([signal, part]) => `${signal} ${part.toFixed(3)}`);
  return [`score ${score.toFixed(3)} ${style.dim(`= ${parts.join(', ')}`)}`];
}

export function renderAnswer(result: AskResult): string[] {
  return paragraphs([renderAnswerText(result), renderHits(result.hits ?? [])]);
}

/** The answer and the words behind it, or why there is none. */
function renderAnswerText({ answer, value, abstain, citations, rationale }: AskResult): string[] {
  if (abstain)
    return [style.yellow(safe(answer)), ...indent(rationale ? [style.dim(oneLine(rationale))] : [])];
  return [
    style.bold(safe(value === undefined ? answer : JSON.stringify(value))),
    ...indent(citations.map(renderQuote)),
  ];
}
