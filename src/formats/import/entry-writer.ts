import { existsSync } from 'node:fs';
import { isAbsolute, win32 } from 'node:path';
import { transact } from '../../ledger/binding.js';
import { addEpisodes } from '../../ledger/episodes/add-episodes.js';
import { droppedSections, retireVersion } from '../../ledger/episodes/documents.js';
import { previewMessages } from '../../ledger/episodes/match-messages.js';
import { loadEpisodeRows } from '../../ledger/episodes/read-episodes.js';
import { stageCandidate } from '../../ledger/staging.js';
import { hasCode } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { Message } from '../../memory/records/episode.js';
import { isFromCodingAgent } from '../../memory/rules/trust.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Workspace } from '../../workspace.js';
import { fitName } from '../names.js';
import { repositoryScope } from '../repository.js';
import { type Identified, isOlderCopy, withUniqueId } from './identify.js';
import type { FileTally } from './tally.js';

/**
 * The size of one transaction: large enough to spread the cost of the commit, and small enough not to block other
 * writers.
 */
const BATCH = { entries: 1_000, characters: 2_000_000 };

/** Entries that one call can add. */
interface Run {
  conversation: string;
  scope: string | undefined;
  origin: Identified['origin'];
  readyMade: boolean;
  extract: boolean;
  entries: Identified[];
}

/** Writes entries in batches, each of which is durable and searchable at once. A dry run only counts them. */
export class EntryWriter {
  /** The estimated tokens of the new text that is queued for extraction. */
  tokens = 0;
  constructor(
    private readonly workspace: Workspace,
    private readonly dryRun: boolean,
  ) {}

  async write(entries: AsyncIterable<Identified>, tally: FileTally, onBatch: () => void): Promise<void> {
    for await (const batch of batches(entries)) {
      const writeRuns = async (workspace: Workspace): Promise<void> => {
        for (const run of runsOf(batch)) await this.#writeRun(inScope(workspace, run), run, tally);
      };
      await (this.dryRun ? writeRuns(this.workspace) : transact(this.workspace, writeRuns));
      onBatch();
    }
  }

  /** Replaces a document's earlier version in one transaction. Returns how many sections were removed. */
  replace(document: string, sections: Identified[], tally: FileTally): Promise<number> {
    const replaceIn = async (workspace: Workspace): Promise<number> => {
      const removed = this.dryRun
        ? (await droppedSections(workspace, document, sections)).length
        : await retireVersion(workspace, document, sections);
      for (const run of runsOf(sections)) await this.#writeRun(workspace, run, tally);
      return removed;
    };
    return this.dryRun ? replaceIn(this.workspace) : transact(this.workspace, replaceIn);
  }

  async #writeRun(workspace: Workspace, run: Run, tally: FileTally): Promise<void> {
    const { conversation, origin, readyMade, extract } = run;
    const entries = await selectNew(workspace, run, tally);
    if (entries.length === 0) return;
    tally.add(entries.length);
    if (readyMade) tally.addMemories(entries.length);
    if (extract) this.tokens += entries.reduce((sum, { text }) => sum + estimateTokens(text), 0);
    if (this.dryRun) return;

    const { speaker, sharePersonal } = workspace;
    const options = { conversation, origin, speaker, sharePersonal, extract };
    const added = await addEpisodes(workspace, entries.map(toMessage), {
      ...options,
      missingTime: 'unknown',
    });
    if (!readyMade) return;
    const drafts = new Map(entries.map(({ id, memory }) => [id, memory]));
    for (const episode of await loadEpisodeRows(workspace, added.episodeIds))
      await stageMemory(workspace, episode, drafts.get(episode.externalId ?? ''));
  }
}

/** The workspace for a run's scope. As with hooks, personal facts from a project go to the global scope. */
function inScope(workspace: Workspace, { scope }: Run): Workspace {
  return scope === undefined ? workspace : { ...workspace, scope, sharePersonal: true };
}

/** The entries that the store lacks. One whose id belongs to a different message is checked again with a unique id. */
async function selectNew(workspace: Workspace, run: Run, tally: FileTally): Promise<Identified[]> {
  const preview = (entries: Identified[]): ReturnType<typeof previewMessages> =>
    previewMessages(workspace, run.conversation, entries);
  let { entries } = run;
  let outcomes = await preview(entries);
  const collides = (entry: Identified, index: number): boolean =>
    typeof outcomes[index] === 'object' && !entry.editable;
  if (entries.some(collides)) {
    entries = entries.map((entry, index) => (collides(entry, index) ? withUniqueId(entry) : entry));
    outcomes = await preview(entries);
  }
  return entries.filter((entry, index) => {
    const outcome = outcomes[index];
    const isEdit = typeof outcome === 'object' && entry.editable;
    if (outcome === 'new' || (isEdit && !isOlderCopy(entry, outcome))) return true;
    tally.skip(isEdit ? 'older copy' : outcome === 'erased' ? 'erased' : 'already imported');
    return false;
  });
}

function toMessage({ id, role, name, text, at, metadata }: Identified): Message {
  return { id, role, name, content: text, at: at?.iso, metadata };
}

async function stageMemory(
  workspace: Workspace,
  { id, text }: EpisodeRow,
  details: Identified['memory'],
): Promise<void> {
  const evidence = [{ episodeId: id, start: 0, end: text.length }];
  const stage = (draft: Identified['memory']): Promise<unknown> =>
    stageCandidate(workspace, {
      producer: 'importer',
      draft: { kind: 'fact', ...draft, claim: text },
      evidence,
    });
  try {
    await stage(details);
  } catch (error) {
    // If a field is invalid, such as a name that is too long, keep the memory without its fields.
    if (!hasCode(error, 'invalid_input', 'limit_exceeded')) throw error;
    await stage(undefined);
  }
}

async function* batches(entries: AsyncIterable<Identified>): AsyncGenerator<Identified[]> {
  let batch: Identified[] = [];
  let characters = 0;
  for await (const entry of entries) {
    characters += entry.text.length;
    if (batch.push(entry) < BATCH.entries && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function runsOf(batch: Identified[]): Iterable<Run> {
  const runs = new Map<string, Run>();
  for (const entry of batch) {
    const { conversation, scope, origin } = entry;
    // A memory that is too long for one claim goes through extraction, like a note.
    const readyMade = entry.memory !== undefined && entry.text.length <= limits.claim;
    const extract = !readyMade && !entry.isHeadless;
    const key = JSON.stringify([origin, readyMade, extract, conversation, scope]);
    const run = runs.get(key) ?? { conversation, scope, origin, readyMade, extract, entries: [] };
    runs.set(key, run);
    run.entries.push(entry);
  }
  return runs.values();
}

/** Gives a coding session's entries the scope of the folder in which it started, as its hooks would have. */
export async function* inOwnScope(
  entries: AsyncIterable<Identified>,
  tally: FileTally,
): AsyncGenerator<Identified> {
  const scopes = new Map<string, string | undefined>();
  for await (const entry of entries) {
    const { conversation, metadata = {} } = entry;
    if (!scopes.has(conversation) && isFromCodingAgent(metadata) && typeof metadata.cwd === 'string')
      scopes.set(conversation, scopeOf(metadata.cwd, tally));
    yield { ...entry, scope: entry.scope ?? scopes.get(conversation) };
  }
}

/**
 * A missing folder was probably a project, so its path becomes a scope. In the global scope its rules would apply
 * everywhere.
 */
function scopeOf(folder: string, tally: FileTally): string | undefined {
  if (!win32.isAbsolute(folder)) return undefined;
  const scope = isAbsolute(folder) ? repositoryScope(folder) : undefined;
  if (scope !== undefined || existsSync(folder)) return scope;
  tally.warn(
    `Its folder ${JSON.stringify(folder)} is not here, so that path is its scope. --scope NAME gives it another.`,
  );
  return fitName(folder);
}
