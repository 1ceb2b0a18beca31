import type { Placement } from '../../ledger/apply/decision.js';
import { claimKeyOf } from '../../ledger/keys.js';
import { isCurrent, readRecords } from '../../ledger/records/read-records.js';
import { readRevision } from '../../ledger/revision.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';

/** A file's items hold side by side, however alike they sound, so only the same words are a repeat. */
export async function placeRuleItem(workspace: Workspace, { draft, scope }: Candidate): Promise<Placement> {
  const revision = await readRevision(workspace);
  const alike = await workspace.database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', workspace.subject)
    .where('scope', '=', scope)
    .where('claimKey', '=', claimKeyOf(draft.claim))
    .execute();
  const records = await readRecords(
    workspace,
    alike.map(({ id }) => id),
  );
  const same = records.find((record) => isCurrent(record) && record.head.statement.claim === draft.claim);
  const repeats = same && { memoryId: same.row.id, changeId: same.head.id };
  return { revision, repeats, supersedes: [], contradicts: [] };
}
