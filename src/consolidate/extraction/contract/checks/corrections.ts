import type { Checker, Proposed } from './checker.js';
import { findQuote, type Quote } from './evidence.js';

/** A correction comes soon. Looking further would compare every claim with every message. */
const NEAR_TURNS = 6;

/** Doubts a claim whose value the batch goes on to correct, where the reply passed over that correction. */
export async function doubtCorrected(checker: Checker, proposed: Proposed[]): Promise<Proposed[]> {
  const passages = [...checker.briefing.passages.values()];
  const cited = new Set(
    proposed.flatMap(({ candidate }) => candidate.evidence.map(({ episodeId }) => episodeId)),
  );

  async function correctionOf({ candidate: { draft }, evidence }: Proposed): Promise<Quote | undefined> {
    const { passage: source } = evidence.stated[0];
    for (const passage of passages.slice(passages.indexOf(source) + 1)) {
      const isNear = passage.episode.position - source.episode.position <= NEAR_TURNS;
      const later = isNear && !cited.has(passage.episode.id) ? findQuote(draft.claim, passage) : undefined;
      const pairs = (later ? await checker.readings(later) : []).map((statement) => ({
        earlier: { id: 'f1', text: draft.claim },
        later: { id: 'f2', text: statement.claim, statement },
      }));
      const comparisons = await checker.workspace.engine.local.compare(pairs, { signal: checker.signal });
      if (comparisons.some(({ verdict }) => verdict === 'supersedes')) return later;
    }
    return undefined;
  }

  const checked: Proposed[] = [];
  for (const item of proposed) {
    const later = item.doubt?.holds || item.candidate.confirms ? undefined : await correctionOf(item);
    const evidence = { ...item.evidence, context: [...item.evidence.context, ...(later ? [later] : [])] };
    checked.push(
      later ? { ...item, evidence, doubt: { reason: 'A later message corrects it.', holds: true } } : item,
    );
  }
  return checked;
}
