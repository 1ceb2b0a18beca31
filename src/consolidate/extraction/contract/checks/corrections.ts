import type { NewCandidate } from '../../../../memory/records/candidate.js';
import type { Checker } from './checker.js';
import { findQuote } from './evidence.js';

/** Holds a claim whose value the batch goes on to correct, where the reply passed over that correction. */
export async function holdCorrected(checker: Checker, candidates: NewCandidate[]): Promise<NewCandidate[]> {
  const passages = [...checker.briefing.passages.values()];
  const cited = new Set(candidates.flatMap(({ evidence }) => evidence.map(({ episodeId }) => episodeId)));

  async function isCorrected({ draft: { claim }, evidence: [span] }: NewCandidate): Promise<boolean> {
    const index = passages.findIndex(({ episode }) => episode.id === span?.episodeId);
    const source = passages[index];
    const quote = source && findQuote(claim, source);
    if (!quote) return false;
    for (const passage of passages.slice(index + 1)) {
      const later = cited.has(passage.episode.id) ? undefined : findQuote(claim, passage);
      const readings = later ? await checker.readings(later) : [];
      if (await checker.isReplaced(claim, readings)) return true;
    }
    return false;
  }

  const checked: NewCandidate[] = [];
  for (const candidate of candidates) {
    const isHeld = !candidate.hold && (await isCorrected(candidate));
    checked.push(isHeld ? { ...candidate, hold: 'A later message corrects it.' } : candidate);
  }
  return checked;
}
