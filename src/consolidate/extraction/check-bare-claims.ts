import { z } from 'zod';
import { describe } from '../../engine/local/meaning/describe.js';
import { frameOf } from '../../engine/local/meaning/frame.js';
import type { ExtractedMemory } from '../../engine/operations.js';
import { loadRegistry } from '../../ledger/predicates.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';
import { type Briefing, isFirstHand, wholePassage } from './contract/briefing.js';
import { type Checked, checkItems } from './contract/checks/check-items.js';
import { Checker } from './contract/checks/checker.js';
import { holdCorrected } from './contract/checks/corrections.js';
import { findQuote } from './contract/checks/evidence.js';
import { Rejection } from './contract/checks/rejection.js';
import { groundTime } from './contract/checks/valid-time.js';
import { enrichDraft } from './enrich-draft.js';
import type { Batch } from './extractor.js';

/** A claim must share this much of its wording with a sentence to be taken as drawn from it. */
const LEAST_SUPPORT = 0.3;

/** A person's own words are preferred to an assistant's retelling of them, which is often the closer match. */
const FIRST_HAND_BONUS = 0.5;

/** A tuned model's EXTRACT cites nothing. Each claim's source is found here, and it meets the checks of a general model's. */
export async function checkBareClaims(
  workspace: Workspace,
  { episodes, context }: Batch,
  memories: ExtractedMemory[],
  signal?: AbortSignal,
): Promise<Checked> {
  const briefing: Briefing = {
    passages: new Map(episodes.map((episode) => [episode.id, wholePassage(episode)])),
    context: context.map(wholePassage),
    memories: new Map(),
    entities: new Map(),
    registry: await loadRegistry(workspace),
  };
  const checker = new Checker(workspace, briefing, signal);
  const { operations } = workspace.engine;

  async function check({ content: claim, type }: ExtractedMemory): Promise<NewCandidate> {
    const evidence = checker.evidence(claim, [sourceOf(claim, briefing)]);
    // The model gives only the claim, so its kind and attribute are read from its grammar.
    const read = describe(claim, frameOf(claim, checker.speakers));
    const draft = await enrichDraft(
      operations,
      { ...read, importance: undefined, tags: undefined, mentions: undefined },
      signal,
    );
    const today = evidence.stated[0].passage.episode.at?.slice(0, 10);
    if (type !== 'episodic' || !today) return checker.candidate(draft, evidence);

    const event = { id: 'f1', text: claim };
    const { event_date: date } = await operations.temporal({ today, event, known: [] }, { signal });
    const time = date && date <= today ? await groundTime(date, claim, evidence) : undefined;
    return checker.candidate({ ...draft, ...time }, evidence);
  }
  const { candidates, rejected } = await checkItems('EXTRACT', memories, z.custom<ExtractedMemory>(), check);
  return { candidates: await holdCorrected(checker, candidates), rejected };
}

function sourceOf(claim: string, { passages }: Briefing): string {
  const ranked = [...passages].flatMap(([id, passage]) => {
    const support = findQuote(claim, passage)?.support ?? 0;
    return support < LEAST_SUPPORT
      ? []
      : { id, rank: support + (isFirstHand(passage) ? FIRST_HAND_BONUS : 0) };
  });
  const [best] = ranked.sort((a, b) => b.rank - a.rank);
  if (!best) throw new Rejection('no message says it');
  return best.id;
}
