import type { Hit } from '../../src/index.js';
import { mean } from '../shared/report.js';

/** How much of one question's evidence a system found. */
export interface Outcome {
  category: string;
  /** From a conversation that the ranking weights were chosen on. */
  tuned: boolean;
  share: number;
}

/** The distinct messages behind some hits, in order. A memory stands for its evidence, and each piece takes a place. */
export function messageIds(hits: Hit[]): string[] {
  const ids = hits.flatMap((hit) =>
    (hit.type === 'episode' ? [hit.episode] : hit.memory.evidence).flatMap(
      ({ externalId }) => externalId ?? [],
    ),
  );
  return [...new Set(ids)];
}

export function shareFound(evidence: string[], found: string[]): number {
  return evidence.filter((id) => found.includes(id)).length / evidence.length;
}

export function summarise(outcomes: Outcome[]): Record<string, number> {
  const over = (keep: (outcome: Outcome) => boolean): number =>
    mean(outcomes.filter(keep).map(({ share }) => share));
  return {
    recall: over(() => true),
    'tuned half': over(({ tuned }) => tuned),
    'other half': over(({ tuned }) => !tuned),
    any: mean(outcomes.map(({ share }) => Number(share > 0))),
    all: mean(outcomes.map(({ share }) => Number(share === 1))),
  };
}

export function byCategory(outcomes: Outcome[]): Record<string, number> {
  const categories = [...new Set(outcomes.map(({ category }) => category))].sort();
  return Object.fromEntries(
    categories.map((name) => [
      name,
      mean(outcomes.filter(({ category }) => category === name).map(({ share }) => share)),
    ]),
  );
}
