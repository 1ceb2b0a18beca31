import { chooseDecision } from '../../consolidate/policy/choose-decision.js';
import { applyCandidate } from '../../ledger/apply/apply-candidate.js';
import type { Placement } from '../../ledger/apply/decision.js';
import { claimKeyOf } from '../../ledger/keys.js';
import { isCurrent, readRecords } from '../../ledger/records/read-records.js';
import { readRevision } from '../../ledger/revision.js';
import { stageCandidate } from '../../ledger/staging/stage-candidate.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Workspace } from '../../workspace.js';

/** A rule holds until its file changes. It ranks below what was learned, which is written down nowhere else. */
const RULE = { kind: 'rule', permanence: 'permanent', importance: 0.3 } as const;

/**
 * Makes a rule of an episode, unless the host has a say in what is kept. A file's items hold side by side, however
 * alike they sound, so none replaces another memory and only the same words are a repeat.
 */
export async function stageRule(workspace: Workspace, { id, text, scope }: EpisodeRow): Promise<void> {
  const { database, subject, settings } = workspace;
  const candidate = await stageCandidate(workspace, {
    producer: 'importer',
    draft: { ...RULE, claim: text },
    evidence: [{ episodeId: id, start: 0, end: text.length }],
  });
  if (settings.decider !== 'policy' || settings.accept) return;

  const alike = await database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', subject)
    .where('scope', '=', scope)
    .where('claimKey', '=', claimKeyOf(text))
    .execute();
  const records = await readRecords(
    workspace,
    alike.map((row) => row.id),
  );
  const same = records.find((record) => isCurrent(record) && record.head.statement.claim === text);
  const placement: Placement = {
    revision: await readRevision(workspace),
    repeats: same && { memoryId: same.row.id, changeId: same.head.id },
    supersedes: [],
    contradicts: [],
  };
  await applyCandidate(workspace, await chooseDecision(workspace, candidate, placement), placement);
}
