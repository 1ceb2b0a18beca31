import type { Identified } from '../formats/import/identify.js';
import type { SessionRecorder } from '../formats/import/import-files.js';
import { fields, text } from '../formats/messages/fields.js';
import { findRepository } from '../formats/repository.js';
import { readJsonRecords } from '../formats/text/json-records.js';
import type { TextFile } from '../formats/text/text-file.js';
import type { Metadata } from '../memory/records/episode.js';
import type { CodingClient } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';
import { recordSession } from './record-session.js';
import type { SessionLog, Step } from './transcript.js';
import { ClaudeCodeLog } from './transcripts/claude-code-log.js';
import { CodexLog } from './transcripts/codex-log.js';
import { geminiSteps } from './transcripts/gemini-session.js';

/**
 * A transcript that is being imported. After its messages, it stores the work state and lessons that hooks would have.
 */
export class ImportedSession implements SessionRecorder {
  #first: Identified | undefined;
  #last: Identified | undefined;

  constructor(
    private readonly client: CodingClient,
    private readonly file: TextFile,
  ) {}

  /** Yields the entries unchanged, and records the session's first and last. */
  async *follow(entries: AsyncIterable<Identified>): AsyncGenerator<Identified> {
    for await (const entry of entries) {
      if (entry.conversation !== this.#first?.conversation) this.#first = entry;
      this.#last = entry;
      yield entry;
    }
  }

  /** Stores the session's work state, and the lessons from its failed commands. */
  async recordSteps(workspace: Workspace, metadata: Metadata | undefined): Promise<void> {
    if (!this.#last || this.#last.isHeadless) return;
    const { conversation, scope } = this.#last;
    const folder = text(this.#first?.metadata?.cwd);
    const events = await (this.client === 'gemini-cli' ? geminiSteps(this.file) : this.#loggedSteps());
    await recordSession(
      scope === undefined ? workspace : { ...workspace, scope },
      { client: this.client, events },
      {
        conversation,
        folder,
        // The folder is read only if the import derived a scope from it, which it does only where reading is allowed.
        root: scope && folder && findRepository(folder)?.root,
        branch: text(this.#last.metadata?.branch),
        metadata,
      },
    );
  }

  async #loggedSteps(): Promise<Step[]> {
    let log: SessionLog | undefined;
    let place = 0;
    for await (const { value } of readJsonRecords(this.file)) {
      log ??= this.client === 'codex' ? new CodexLog(fields(value)) : new ClaudeCodeLog();
      log.read(fields(value), place++);
    }
    const logged = log?.finish().sort((one, other) => one.offset - other.offset) ?? [];
    return logged.flatMap(({ event }) => (event.type === 'entry' ? [] : event));
  }
}
