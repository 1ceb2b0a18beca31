import type { NewCandidate } from '../../../memory/records/candidate.js';
import type { Episode } from '../../../memory/records/episode.js';
import type { Extraction } from '../../../roles.js';
import type { Checked } from './checks/check-items.js';

/** Joins what was found in a batch, with the candidates in the order in which they were said. */
export function joinExtractions(episodes: Episode[], parts: (Checked & Partial<Extraction>)[]): Extraction {
  const order = new Map(episodes.map(({ id }, index) => [id, index]));
  const turn = ({ evidence: [span] }: NewCandidate): number => order.get(span?.episodeId ?? '') ?? 0;
  const offset = ({ evidence: [span] }: NewCandidate): number => span?.start ?? 0;
  return {
    candidates: parts
      .flatMap(({ candidates }) => candidates)
      .sort((a, b) => turn(a) - turn(b) || offset(a) - offset(b)),
    rejected: parts.flatMap(({ rejected }) => rejected),
    notices: parts.flatMap(({ notices = [] }) => notices),
  };
}
