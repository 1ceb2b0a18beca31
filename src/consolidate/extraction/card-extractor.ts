import { z } from 'zod';
import { loadRegistry } from '../../ledger/predicates.js';
import { limits } from '../../memory/limits.js';
import type { Draft } from '../../memory/records/statement.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Batch, ExtractedMemory, Extraction, Operations } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { Checker, type Proposed } from './checks/checker.js';
import { findEvidence, findQuote } from './checks/evidence.js';
import { type Checked, checkItems, Rejection } from './checks/rejection.js';
import { doubtCorrected, settleDoubts } from './checks/settle-doubts.js';
import { checkTime } from './checks/valid-time.js';
import { type ExtractionInput, isFirstHand, wholePassage } from './input.js';
import { conversationsOf } from './local-extractor.js';

/** A claim must share this much of its wording with a sentence to be taken as drawn from it. */
const LEAST_SUPPORT = 0.3;

/** Added to a person's message, so that it outranks an assistant's repetition, which often matches the claim better. */
const FIRST_HAND_BONUS = 0.5;

/** Extracts with a tuned model's EXTRACT, then completes each claim with its CLASSIFY, ENTITIES and TEMPORAL. */
export async function extractBareClaims(
  workspace: Workspace,
  batch: Batch,
  operations: Operations,
  { signal }: LongRunning = {},
): Promise<Extraction> {
  const extraction: Extraction = { candidates: [], rejected: [], notices: [] };
  for (const conversation of conversationsOf(batch)) {
    const { memories, notices = [] } = await operations.extract({ turns: conversation.turns }, { signal });
    const { candidates, rejected } = await checkBareClaims(
      workspace,
      conversation,
      { memories, operations },
      signal,
    );
    extraction.candidates.push(...candidates);
    extraction.rejected.push(...rejected);
    extraction.notices.push(...notices);
  }
  return extraction;
}

/** A tuned model's EXTRACT cites nothing, so code finds each claim's source, and then checks it as for a general model. */
async function checkBareClaims(
  workspace: Workspace,
  { episodes, context }: Batch,
  { memories, operations }: { memories: ExtractedMemory[]; operations: Operations },
  signal?: AbortSignal,
): Promise<Checked> {
  const input: ExtractionInput = {
    passages: new Map(episodes.map((episode) => [episode.id, wholePassage(episode)])),
    context: context.map(wholePassage),
    memories: new Map(),
    entities: new Map(),
    registry: await loadRegistry(workspace),
    predicates: [],
  };
  const checker = new Checker(workspace, input, signal);

  async function check(_: Checker, { content: claim, type }: ExtractedMemory): Promise<Proposed> {
    const evidence = findEvidence(input, claim, { evidence_episode_ids: [sourceOf(claim, input)] });
    const draft = await enriched(await checker.draftOf(claim, evidence), operations, signal);
    const today = evidence.stated[0].passage.episode.at?.slice(0, 10);
    if (type !== 'episodic' || !today) return checker.propose(draft, evidence);

    const event = { id: 'f1', text: claim };
    const { event_date: date } = await operations.temporal({ today, event, known: [] }, { signal });
    const { time, objection } = date && date <= today ? await checkTime(date, claim, evidence) : {};
    return checker.propose({ ...draft, ...(!objection && time) }, evidence);
  }
  const { proposed, rejected } = await checkItems(
    checker,
    'EXTRACT',
    memories,
    z.custom<ExtractedMemory>(),
    check,
  );
  return settleDoubts(checker, { proposed: await doubtCorrected(checker, proposed), rejected });
}

async function enriched(draft: Draft, operations: Operations, signal?: AbortSignal): Promise<Draft> {
  const text = draft.claim;
  const classified = await operations.classify({ text }, { signal });
  const { entities } = await operations.entities({ text }, { signal });
  return {
    ...draft,
    importance: classified.importance,
    valence: classified.emotional_valence,
    tags: classified.tags.slice(0, limits.tags),
    concepts: classified.concepts.slice(0, limits.tags),
    mentions: entities.slice(0, limits.mentions),
  };
}

function sourceOf(claim: string, { passages }: ExtractionInput): string {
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
