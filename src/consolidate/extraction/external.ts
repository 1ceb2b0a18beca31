import { loadEpisodeRows } from '../../ledger/episodes/read-episodes.js';
import { selectFrom } from '../../ledger/queries.js';
import { isCurrent, readRecords } from '../../ledger/records.js';
import { peekBatch } from '../../ledger/work/batches.js';
import { acquireLease } from '../../ledger/work/lease.js';
import { stagedByEarlierAttempts } from '../../ledger/work/rereads.js';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import { findJson, portableSchema } from '../../models/language/json.js';
import type { Batch, Extraction } from '../../roles.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Workspace } from '../../workspace.js';
import { workTurn } from '../consolidate.js';
import { Tally } from '../tally.js';
import { completeBatch, readBatch } from './batch.js';
import { Checker } from './checks/checker.js';
import { gatherInput, relevantMemories } from './gather-input.js';
import { type ExtractionInput, speakersOf, wholePassage } from './input.js';
import { withoutRepeats } from './local-fallback.js';
import { BATCH_TOKENS, checkReply, joinRelations, MEMORY_TOKENS } from './model-extractor.js';
import { extractionPrompt, renderExtractionInput } from './prompt.js';
import { type Reply, replySchema, requestedReplySchema } from './reply.js';

export interface ExternalPrompt {
  episodeIds: string[];
  system: string;
  user: string;
  schema: Record<string, unknown>;
}

/** The prompt for the next unread batch, under the store's own ids, for a model that the caller runs. */
export async function externalPrompt(unscoped: Workspace): Promise<ExternalPrompt | null> {
  const next = await peekBatch(unscoped, BATCH_TOKENS);
  if (!next) return null;
  const workspace = { ...unscoped, scope: next.scope };
  const batch = await readBatch(workspace, next.episodeIds);
  const window = { passages: batch.episodes.map(wholePassage), context: batch.context.map(wholePassage) };
  const memories = await relevantMemories(workspace, window.passages, { tokens: MEMORY_TOKENS });
  const input = await gatherInput(workspace, window, { memories, ids: 'stored' });
  return {
    episodeIds: next.episodeIds,
    system: extractionPrompt(workspace.settings, input),
    user: renderExtractionInput(input),
    schema: { ...portableSchema(requestedReplySchema, 'reply') },
  };
}

/** Checks and applies a reply that the caller got from their own model, as if the store's model had written it. */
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
    const fresh = withoutRepeats(extraction, read, await stagedByEarlierAttempts(workspace, ids));
    await lease.fenced(workspace, (workspace) => completeBatch(workspace, read, fresh, tally));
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
  const checker = new Checker(workspace, await inputFor(workspace, batch, reply), signal);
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

/**
 * The input against which an external reply is checked. Its writer may have looked anything up, so it may name any
 * entity, and any current memory that the scope can see.
 */
async function inputFor(workspace: Workspace, batch: Batch, reply: Reply): Promise<ExtractionInput> {
  const named = new Set([
    ...idsIn(reply, 'target_id'),
    ...idsIn(reply, 'replaces'),
    ...(reply.confirmations ?? []).filter(isId),
  ]);
  const memories = (await readRecords(workspace, [...named]))
    .filter((record) => isCurrent(record) && record.head.basis !== 'derived')
    .map(({ row, head }) => ({ id: row.id, statement: head.statement }));
  const window = { passages: batch.episodes.map(wholePassage), context: batch.context.map(wholePassage) };
  const input = await gatherInput(workspace, window, { memories, ids: 'stored' });

  const entities = await inChunks(
    [...idsIn(reply, 'entity_id'), ...idsIn(reply, 'object_entity_id')],
    (ids) => selectFrom(workspace, 'entities').select(['id', 'name', 'type']).where('id', 'in', ids),
  );
  // A speaker who had no entity when the prompt was written was shown under their name.
  const speakers = speakersOf(window.passages).map((name) => ({ id: name, name, type: 'person' as const }));
  for (const entity of [...entities, ...speakers]) {
    if (!input.entities.has(entity.id)) input.entities.set(entity.id, entity);
  }
  return input;
}

/** The ids under one key of a reply's items, which have not been checked yet. */
function idsIn({ new_facts, updated_facts, new_rules, relations }: Reply, key: string): string[] {
  const items = [new_facts, updated_facts, new_rules, relations].flatMap((list) => list ?? []);
  return [...new Set(items.flatMap((item) => (item as Record<string, unknown> | null)?.[key]).filter(isId))];
}

function isId(value: unknown): value is string {
  return typeof value === 'string' && /^[\w-]{1,64}$/.test(value);
}
