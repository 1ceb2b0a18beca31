import { readAdded } from '../../formats/messages/read-added.js';
import { UNCLOSED_SPAN } from '../../formats/messages/read-message.js';
import type { SdkMessage } from '../../formats/messages/sdk-message.js';
import { addSignal } from '../../ledger/curate/add-signal.js';
import { separate } from '../../ledger/curate/separate.js';
import { addEpisodes } from '../../ledger/episodes/add-episodes.js';
import { requireMemory } from '../../ledger/records/read-memories.js';
import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Outcome } from '../../memory/records/candidate.js';
import { type Message, nameSchema } from '../../memory/records/episode.js';
import type { Memory } from '../../memory/records/memory.js';
import { type EraseReport, type EraseSelector, eraseSelectorSchema } from '../../memory/reports/erasure.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import { nothingRemoved, removalNotices } from '../../memory/text/clean-text.js';
import { ALL_SCOPES, type Intent, type SignalType } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { blankBookmarks } from '../hook-files.js';
import { longRunningShape } from '../schemas/shared-schemas.js';
import {
  type AddOptions,
  type AddResult,
  addOptionsSchema,
  type ChangeOptions,
  changeOptionsSchema,
  consolidateOptionsSchema,
  feedbackSchema,
  type RememberOptions,
  type RememberResult,
  rememberOptionsSchema,
  type SeparateOptions,
  separateOptionsSchema,
  statedTextSchema,
} from '../schemas/writing-schemas.js';
import { requirePerson } from './require-person.js';

export interface WritingMethods {
  /** Stores messages, all or none. They are searchable at once; `consolidate` turns them into memories. */
  add(
    messages: string | Message | SdkMessage | readonly (Message | SdkMessage)[],
    options?: AddOptions,
  ): Promise<AddResult>;
  /** Does all pending work: reads new messages, decides candidates and makes vectors. */
  consolidate(options?: { retry?: boolean; batched?: boolean } & LongRunning): Promise<ConsolidationReport>;
  /** Keeps a statement, whatever an engine would make of it. */
  remember(text: string, options?: RememberOptions): Promise<RememberResult>;
  /** Gives a memory new words. The old ones stay in its history. */
  correct(id: string, text: string, options?: ChangeOptions): Promise<Outcome>;
  /** Marks a memory as no longer true, for good. Its history stays. */
  retract(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Marks a question, an assumption or the like as settled. */
  resolve(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Makes a resolved memory active again. */
  reopen(id: string, options?: ChangeOptions): Promise<Outcome>;
  /** Says that a memory still holds, which restarts its decay. */
  confirm(id: string): Promise<Memory>;
  /** Says how following a memory turned out. Rules mature on this. */
  feedback(id: string, verdict: 'helpful' | 'harmful'): Promise<Memory>;
  /** Takes a memory out of a series or a dispute that it doesn't belong in. */
  separate(id: string, options?: SeparateOptions): Promise<Memory>;
  /** Removes text everywhere, beyond recovery. */
  erase(selector: EraseSelector): Promise<EraseReport>;
}

export function writingMethods(workspace: Workspace): WritingMethods {
  async function change(
    intent: Intent,
    id: string,
    options: ChangeOptions = {},
    text?: string,
  ): Promise<Outcome> {
    const amendment = { intent, text, ...parseInput(changeOptionsSchema, options, 'options') };
    const { amend } = await import('../../consolidate/deliberate/amend.js');
    return amend(workspace, parseInput(nameSchema, id, 'id'), amendment);
  }

  async function signal(id: string, type: SignalType): Promise<Memory> {
    await addSignal(workspace, parseInput(nameSchema, id, 'id'), type);
    return requireMemory(workspace, id);
  }

  async function consolidate(options = {}): Promise<ConsolidationReport> {
    const parsed = parseInput(consolidateOptionsSchema.extend(longRunningShape), options, 'options');
    return (await import('../../consolidate/consolidate.js')).consolidate(workspace, parsed);
  }

  return {
    async add(messages, options = {}) {
      const { speaker, sharePersonal } = workspace;
      const { messages: list, notices } = readAdded(messages);
      const parsed = parseInput(addOptionsSchema, options, 'options');
      const removed = nothingRemoved();
      const { added, skipped, episodeIds, exposed } = await addEpisodes(workspace, list, {
        removed,
        ...parsed,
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
    },
    consolidate,
    async remember(text, options = {}) {
      const { remember } = await import('../../consolidate/deliberate/remember.js');
      return remember(
        workspace,
        parseInput(statedTextSchema, text, 'text'),
        parseInput(rememberOptionsSchema, options, 'options'),
      );
    },
    correct: async (id, text, options) =>
      change('revise', id, options, parseInput(statedTextSchema, text, 'text')),
    retract: (id, options) => change('retract', id, options),
    resolve: (id, options) => change('resolve', id, options),
    reopen: (id, options) => change('reopen', id, options),
    confirm: (id) => signal(id, 'confirmed'),
    feedback: async (id, verdict) => signal(id, parseInput(feedbackSchema, verdict, 'verdict')),
    async separate(id, options = {}) {
      requirePerson(workspace, 'separate memories');
      await separate(
        workspace,
        parseInput(nameSchema, id, 'id'),
        parseInput(separateOptionsSchema, options, 'options').from,
      );
      return requireMemory(workspace, id);
    },
    async erase(selector) {
      requirePerson(workspace, 'erase');
      const parsed = parseInput(eraseSelectorSchema, selector, 'selector');
      // Memories can only be kept once they have been drawn from the text.
      if (parsed.keep && !parsed.dryRun) {
        const { pending, paused, failedBatches } = await consolidate();
        if (pending > 0 && (paused || failedBatches.length > 0)) {
          throw new SedimentError(
            'model_unavailable',
            `${pending} messages could not be read for memories yet, so nothing was erased.`,
          );
        }
      }
      const reach = workspace.namesScope ? workspace.scope : ALL_SCOPES;
      const report = await (await import('../../ledger/erase/erase.js')).erase(workspace, parsed, reach);
      const { dryRun, everything, conversation, externalId, speaker } = parsed;
      const { hookFolder } = workspace.settings;
      if (!hookFolder || dryRun || externalId !== undefined || !(everything || conversation || speaker))
        return report;
      blankBookmarks(
        hookFolder,
        ({ subject, scope, ...bookmark }) =>
          subject === workspace.subject &&
          [ALL_SCOPES, scope].includes(reach) &&
          (conversation === undefined || conversation === bookmark.session) &&
          (speaker === undefined || speaker === bookmark.speaker),
      );
      return report;
    },
  };
}
