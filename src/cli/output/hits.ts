import type { EpisodeHit, Hit } from '../../recall/recall-schemas.js';
import { day, renderMemory } from './memories.js';
import { details, indent, oneLine, paragraphs, style } from './terminal.js';

/** A signal that adds less than this would print as nothing. */
const LEAST_SHOWN = 0.0005;

export function renderHits(hits: Hit[]): string[] {
  return paragraphs(
    hits.map((hit) => [
      ...(hit.type === 'memory' ? renderMemory(hit.memory) : renderEpisodeHit(hit)),
      ...indent(renderExplanation(hit)),
    ]),
  );
}

function renderEpisodeHit({ text, outdated, episode }: EpisodeHit): string[] {
  const { speaker, role, at, conversation, id } = episode;
  const source = details(oneLine(speaker ?? role), at && day(at), conversation && oneLine(conversation), id);
  return [
    `${style.dim('›')} ${style.cyan(`“${oneLine(text)}”`)}`,
    ...indent([details(outdated && style.yellow('outdated'), style.dim(source))]),
  ];
}

function renderExplanation({ score, explanation }: Hit): string[] {
  if (!explanation) return [];
  const parts = Object.entries(explanation)
    .filter(([, part]) => Math.abs(part) >= LEAST_SHOWN)
    .sort(([, a], [, b]) => b - a)
    .map(([signal, part]) => `${signal} ${part.toFixed(3)}`);
  return [`score ${score.toFixed(3)} ${style.dim(`= ${parts.join(', ')}`)}`];
}
