import type { ToolName } from '../consolidate/agent/tool-schemas.js';
import { readAdded } from '../formats/messages/read-added.js';
import { UNCLOSED_SPAN } from '../formats/messages/read-message.js';
import { requireDestination, requireOneDocument } from '../formats/schemas.js';
import { asOwner, visibleScopes } from '../ledger/binding.js';
import { addSignal, separate } from '../ledger/curate.js';
import {
  listEntities,
  mergeEntity,
  readEntityDetails,
  requireEntity,
  unmergeEntity,
} from '../ledger/entities.js';
import { addEpisodes } from '../ledger/episodes/add-episodes.js';
import { listDocuments } from '../ledger/episodes/documents.js';
import { loadEpisodes, loadTurnsAround } from '../ledger/episodes/read-episodes.js';
import { readFeed } from '../ledger/feed.js';
import { readHistory, readTimeline } from '../ledger/history.js';
import { listMemories, listMessages } from '../ledger/listings.js';
import { requireMemory } from '../ledger/memories.js';
import { definePredicate, listPredicates } from '../ledger/predicates.js';
import { readStatus } from '../ledger/status.js';
import { cancelJob, requireJob } from '../ledger/work/jobs.js';
import { SedimentError } from '../memory/errors.js';
import type { Memory } from '../memory/records/memory.js';
import { nothingRemoved, removalNotices } from '../memory/text/clean-text.js';
import { toMs } from '../memory/time.js';
import type { Intent, SignalType } from '../memory/vocabulary.js';
import { readUsage } from '../models/usage-meter.js';
import { buildContext } from '../recall/context.js';
import { readSurface } from '../recall/read-surface.js';
import { recall } from '../recall/recall.js';
import type { Workspace } from '../workspace.js';
import type { CallGate } from './call-gate.js';
import { type InputOf, parseArguments } from './methods/method.js';
import type { AddOptions, AddResult, ChangeOptions } from './methods/writing.js';
import { type Methods, methodList, type SubjectMemory } from './subject-memory.js';

/**
 * Builds a subject's methods. Each checks the caller and the arguments against its declaration, then runs its handler.
 */
export function subjectMemory(workspace: Workspace, gate: CallGate): SubjectMemory {
  const methods: Record<string, unknown> = {};
  for (const [name, method] of methodList) {
    methods[name] = (...args: unknown[]) =>
      gate.run<unknown>(() => {
        if (method.personOnly && workspace.writer === 'agent')
          throw new SedimentError('forbidden', `Only a person or a trusted agent may ${method.personOnly}.`);
        return handlers[name](workspace, parseArguments(method, args) as never);
      });
  }
  return methods as unknown as SubjectMemory;
}

type Handler<Name extends keyof Methods> = (
  workspace: Workspace,
  input: InputOf<Methods[Name], Parameters<SubjectMemory[Name]>[0]>,
) => ReturnType<SubjectMemory[Name]>;

/** What each method does with its checked input. Heavy modules load on first use. */
const handlers: { [Name in keyof Methods]: Handler<Name> } = {
  // Writing
  add,
  remember: async (workspace, { text, options }) =>
    (await import('../consolidate/explicit-writes.js')).remember(workspace, text, options),
  consolidate: async (workspace, { options }) =>
    (await import('../consolidate/consolidate.js')).consolidate(workspace, options),
  correct: amending('revise'),
  retract: amending('retract'),
  resolve: amending('resolve'),
  reopen: amending('reopen'),
  confirm: (workspace, { id }) => recordSignal(workspace, id, 'confirmed'),
  feedback: (workspace, { id, verdict }) => recordSignal(workspace, id, verdict),
  async separate(workspace, { id, options }) {
    await separate(workspace, id, options.from);
    return requireMemory(workspace, id);
  },
  erase: async (workspace, { options }) => (await import('./erasure.js')).erase(workspace, options),

  // Reading
  recall: (workspace, { query, options }) => recall(workspace, query, options),
  context: (workspace, { query = '', options }) => buildContext(workspace, query, options),
  ask: async (workspace, { question, options }) =>
    (await import('../recall/ask/ask.js')).ask(workspace, question, options),
  profile: async (workspace, { options }) =>
    (await import('../recall/profile/read-profile.js')).readProfile(workspace, options),
  list: (workspace, { options: { asOf, knownAt, now, ...filter } }) =>
    listMemories(workspace, { ...filter, asOf: toMs(asOf), knownAt: toMs(knownAt), now: toMs(now) }),
  show: (workspace, { id, options }) => requireMemory(workspace, id, options.changeId),
  history: (workspace, { id, options }) => readHistory(workspace, id, options),
  messages: (workspace, { options }) => listMessages(workspace, options),
  async episodes(workspace, { id, options: { around } }) {
    const [episode] = await loadEpisodes(workspace, [id]);
    if (!episode) throw new SedimentError('not_found', `There is no episode ${JSON.stringify(id)}.`);
    if (episode.conversation === null) return { items: [episode] };
    const turns = await loadTurnsAround(workspace, episode, { before: around, after: around });
    return { items: turns.map((turn) => (turn.position === episode.position ? episode : turn)) };
  },
  changes: (workspace, { options }) =>
    readFeed(workspace.storage, options, {
      subjects: [workspace.subject],
      prefixes: [],
      scopes: visibleScopes(workspace),
    }),
  async sessions(workspace, { options }) {
    const { listSessions } = await import('../sessions/hand-off.js');
    return { items: await listSessions(workspace, options.limit) };
  },
  status: (workspace) => readStatus(workspace),

  // Staging
  async surface(workspace) {
    const { points, ...surface } = await readSurface(workspace);
    return { ...surface, points: points.map(({ memories: _memories, ...point }) => point) };
  },
  candidates: async (workspace, { options }) =>
    (await import('../consolidate/review.js')).listReviewItems(workspace, options),
  candidate: async (workspace, { id }) =>
    (await import('../consolidate/review.js')).readReviewItem(workspace, id),
  decide: async (workspace, { id, decision }) =>
    (await import('../consolidate/review.js')).decideInReview(workspace, id, decision),
  async settle(workspace, { id, options }) {
    const { settleDispute } = await import('../consolidate/review.js');
    return { results: await settleDispute(workspace, id, options.reason) };
  },
  propose: async (workspace, { id, options }) =>
    (await import('../consolidate/amend.js')).propose(workspace, id, options),
  startJob: async (workspace, { options }) =>
    (await import('../consolidate/agent/jobs.js')).startJob(workspace, { runner: 'caller', ...options }),
  job: (workspace, { id }) => requireJob(workspace, id),
  cancelJob: (workspace, { id }) => cancelJob(workspace, id),
  callTool: async (workspace, { name, input = {} }) =>
    (await import('../consolidate/agent/call-tool.js')).callTool({ workspace }, name as ToolName, input),

  // Upkeep
  timeline: (workspace, { options: { after, before, ...filter } }) =>
    readTimeline(workspace, { ...filter, after: toMs(after), before: toMs(before) }),
  entities: (workspace, { options }) => listEntities(workspace, options),
  entity: (workspace, { name }) => readEntityDetails(workspace, name),
  async merge(workspace, { name, into }) {
    await mergeEntity(workspace, name, into);
    return requireEntity(workspace, into);
  },
  unmerge: async (workspace, { name }) =>
    requireEntity(asOwner(workspace), await unmergeEntity(workspace, name)),
  async move(workspace, { id, to }) {
    await (await import('../consolidate/move.js')).move(workspace, id, to);
    return requireMemory(asOwner(workspace), id);
  },
  upkeep: async (workspace, { options }) =>
    (await import('../consolidate/upkeep/upkeep.js')).upkeep(workspace, options),
  reread: async (workspace, { options }) =>
    (await import('../consolidate/reread-messages.js')).rereadMessages(workspace, options),
  predicates: async (workspace) => ({ items: await listPredicates(workspace) }),
  async definePredicate(workspace, { options: predicate }) {
    await definePredicate(workspace, predicate);
    return predicate;
  },

  // Transfer
  async import(workspace, { file, options }) {
    const inputs = Array.isArray(file) ? file : [file];
    if (inputs.length === 0) throw new SedimentError('invalid_input', 'input: give at least one file.');
    requireOneDocument(options, inputs);
    const { importFiles } = await import('../formats/import/import-files.js');
    const { ImportedSession } = await import('../sessions/imported-session.js');
    return importFiles(workspace, inputs, options, (client, file) => new ImportedSession(client, file));
  },
  documents: (workspace, { options }) => listDocuments(workspace, options),
  async export(workspace, { file, options }) {
    requireDestination(file);
    return (await import('../formats/export/export-subject.js')).exportSubject(workspace, file, options);
  },
  extractionPrompt: async (workspace) =>
    (await import('../consolidate/extraction/external.js')).externalPrompt(workspace),
  applyExtraction: async (workspace, { reply, options }) =>
    (await import('../consolidate/extraction/external.js')).applyReply(workspace, reply, options),
  usage: (workspace, { options }) => readUsage(workspace, options.days),
};

async function add(
  workspace: Workspace,
  input: { messages: unknown; options: AddOptions },
): Promise<AddResult> {
  const { speaker, sharePersonal } = workspace;
  const { messages, notices } = readAdded(input.messages);
  const removed = nothingRemoved();
  const { added, skipped, episodeIds, exposed } = await addEpisodes(workspace, messages, {
    removed,
    ...input.options,
    speaker,
    sharePersonal,
  });
  notices.push(...removalNotices(removed));
  if (removed.unclosed > 0) notices.push(`${UNCLOSED_SPAN}.`);
  if (exposed.length > 0)
    notices.push(
      `An edit keeps the earlier text, with any words that are private now. To remove it, erase ${exposed.join(', ')}.`,
    );
  return { added, skipped, episodeIds, ...(notices.length > 0 && { notices }) };
}

function amending(intent: Intent) {
  return async (
    workspace: Workspace,
    { id, text, options }: { id: string; text?: string; options: ChangeOptions },
  ) => (await import('../consolidate/amend.js')).amend(workspace, id, { intent, text, ...options });
}

async function recordSignal(workspace: Workspace, id: string, type: SignalType): Promise<Memory> {
  await addSignal(workspace, id, type);
  return requireMemory(workspace, id);
}
