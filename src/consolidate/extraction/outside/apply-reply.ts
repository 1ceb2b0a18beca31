import { loadEpisodeRows } from '../../../ledger/episodes/read-episodes.js';
import { acquireLease } from '../../../ledger/work/lease.js';
import { SedimentError } from '../../../memory/errors.js';
import { parseInput } from '../../../memory/parse-input.js';
import type { LongRunning } from '../../../memory/reports/progress.js';
import type { ConsolidationReport } from '../../../memory/reports/status.js';
import { findJson } from '../../../models/language/find-json.js';
import type { Batch, Extraction } from '../../../roles.js';
import type { Workspace } from '../../../workspace.js';
import { Tally } from '../../tally.js';
import { workTurn } from '../../work-turn.js';
import { checkReply } from '../contract/check-reply.js';
import { Checker } from '../contract/checks/checker.js';
import { joinRelations } from '../contract/join-relations.js';
import { type Reply, replySchema } from '../contract/reply.js';
import { completeBatch, readBatch } from '../read-batch.js';
import { briefingFor, idsIn } from './briefing-for.js';

/** Takes a reply that was written elsewhere through the checks and decisions that a model's own goes through. */
export async function applyReply(
  unscoped: Workspace,
  given: string | object,
  { episodeIds, ...longRunning }: { episodeIds?: string[] } & LongRunning,
): Promise<ConsolidationReport> {
  const reply = readReply(given);
  const { scope, ids } = await findEpisodes(unscoped, reply, episodeIds);
  const workspace = { ...unscoped, scope };
  const tally = new Tally();
  const lease = await acquireLease(workspace, longRunning.signal);
  try {
    const batch = await readBatch(workspace, ids);
    const options = { isAllRead: episodeIds !== undefined, signal: longRunning.signal };
    const { read, extraction } = await extractFrom(workspace, batch, reply, options);
    await lease.fenced(workspace, (workspace) => completeBatch(workspace, read, extraction, tally));
  } catch (error) {
    await lease.release({ unfinished: true });
    throw error;
  }
  return workTurn(workspace, { ...longRunning, lease, tally, maxBatches: 0 });
}

async function extractFrom(
  workspace: Workspace,
  batch: Batch,
  reply: Reply,
  { isAllRead, signal }: { isAllRead: boolean; signal?: AbortSignal },
): Promise<{ read: Batch; extraction: Extraction }> {
  const checker = new Checker(workspace, await briefingFor(workspace, batch, reply), signal);
  const checked = await checkReply(checker, reply);

  // Without a list of what the writer was shown, only a message that yielded something is known to have been read.
  const used = new Set(
    checked.candidates.flatMap(({ evidence }) => evidence.map(({ episodeId }) => episodeId)),
  );
  const isRead = ({ id }: { id: string }): boolean => isAllRead || used.has(id);
  const read: Batch = {
    episodes: batch.episodes.filter(isRead),
    context: [...batch.context, ...batch.episodes.filter((episode) => !isRead(episode))],
  };
  return { read, extraction: await joinRelations(checker, read, reply, checked) };
}

function readReply(given: string | object): Reply {
  if (typeof given !== 'string') return parseInput(replySchema, given, 'reply');
  const found = findJson(given, replySchema);
  if (found.problem === undefined) return found.value;
  throw new SedimentError('invalid_input', `The reply ${found.problem}. Nothing was changed.`);
}

/** The messages that were listed, or else those that the reply cites, in the order of their arrival. */
async function findEpisodes(
  workspace: Workspace,
  reply: Reply,
  listed: string[] | undefined,
): Promise<{ scope: string; ids: string[] }> {
  const wanted = [...new Set(listed ?? idsIn(reply, 'evidence_episode_ids'))].sort();
  const rows = (await loadEpisodeRows(workspace, wanted)).filter(({ withdrawnAt }) => withdrawnAt === null);
  const ids = rows.map(({ id }) => id);
  const missing = listed?.find((id) => !ids.includes(id));
  if (missing !== undefined)
    throw new SedimentError('not_found', `There is no episode ${JSON.stringify(missing)}.`);

  const [scope = workspace.scope, other] = new Set(rows.map(({ scope }) => scope));
  if (other !== undefined) {
    throw new SedimentError(
      'invalid_input',
      `A reply covers one scope, and these episodes are from ${JSON.stringify(scope)} and ${JSON.stringify(other)}.`,
    );
  }
  return { scope, ids };
}
