import type { Binding } from '../binding.js';
import { pages, rowsOf } from '../pages.js';
import type { Faults } from './fault.js';
import { brokenReferences, type Reference } from './references.js';

const REFERENCES: Reference[] = [
  ['memories.id', 'evidence.memoryId', 'memory with no evidence'],
  ['evidence.memoryId', 'memories.id', 'evidence for a missing memory'],
  ['evidence.episodeId', 'episodes.id', 'missing episode that a memory cites'],
  ['candidateEvidence.candidateId', 'candidates.id', 'evidence for a missing candidate'],
  ['candidateEvidence.episodeId', 'episodes.id', 'missing episode that a candidate cites'],
];

/** Every memory has evidence, and every quote is what its episode says at that place. */
export async function* verifyEvidence(binding: Binding): Faults {
  yield* brokenReferences(binding, REFERENCES);
  for await (const page of pages(binding, 'episodes', 'id')) {
    const ofMemories = await rowsOf(binding, page, 'evidence', 'episodeId');
    const ofCandidates = await rowsOf(binding, page, 'candidateEvidence', 'episodeId');
    for (const episode of page) {
      const spans = [...ofMemories(episode), ...ofCandidates(episode)];
      if (spans.some(({ spanStart, spanEnd, quote }) => episode.text.slice(spanStart, spanEnd) !== quote)) {
        yield { problem: 'episode that is misquoted', id: episode.id };
      }
    }
  }
}
