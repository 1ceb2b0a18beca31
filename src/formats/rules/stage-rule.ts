import { chooseDecision } from '../../consolidate/decide.js';
import { applyPlaced } from '../../consolidate/decide-batch.js';
import { stageCandidate } from '../../ledger/staging.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Workspace } from '../../workspace.js';

/** A rule holds until its file changes. It ranks below what was learned, which is written down nowhere else. */
const RULE = { kind: 'rule', permanence: 'permanent', importance: 0.3 } as const;

/** Makes a rule of an episode, unless a person or the host's `accept` has a say in what is kept. */
export async function stageRule(workspace: Workspace, { id, text }: EpisodeRow): Promise<void> {
  const candidate = await stageCandidate(workspace, {
    producer: 'importer',
    draft: { ...RULE, claim: text },
    evidence: [{ episodeId: id, start: 0, end: text.length }],
  });
  if (workspace.settings.decider === 'person' || workspace.settings.accept) return;
  await applyPlaced(workspace, candidate, (placement, placed) =>
    chooseDecision(placed, candidate, placement),
  );
}
