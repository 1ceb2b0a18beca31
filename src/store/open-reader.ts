import { parseInput } from '../memory/parse-input.js';
import { nameSchema } from '../memory/records/episode.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { openEncoders } from '../models/open-encoders.js';
import { type Cue, type Session, type SessionContext, sessionContext } from '../sessions/session-context.js';
import { openStorage } from '../storage/storage.js';
import type { Workspace } from '../workspace.js';
import { CallGate } from './call-gate.js';
import { composeEngine } from './compose-engine.js';
import { defaultDatabase } from './default-database.js';
import type { StoreOptions } from './store-options.js';

export interface SessionReader {
  /** What a coding agent is told unasked. */
  sessionContext(session: Session, cue: Cue): Promise<SessionContext>;
  close(): Promise<void>;
}

/**
 * One subject's context for a coding session and nothing else, for a process that lives for one search: the rest of the
 * store takes longer to load than that. It calls no language model, reranks nothing and downloads nothing.
 */
export async function openReader(
  options: StoreOptions,
  { subject, scope = GLOBAL_SCOPE }: { subject: string; scope?: string },
): Promise<SessionReader> {
  const { database = defaultDatabase(), language, clock = () => new Date() } = options;
  const names = {
    subject: parseInput(nameSchema, subject, 'subject'),
    scope: parseInput(nameSchema, scope, 'scope'),
  };
  const encoders = openEncoders({ ...options, reranker: false, download: false });
  const engineFor = await composeEngine({}, encoders);
  const storage = await openStorage(database);
  const gate = new CallGate(storage.dialect.explain);
  const binding = { ...names, storage, database: storage.database, clock };
  const workspace: Workspace = {
    ...binding,
    encoders,
    engine: engineFor(binding),
    settings: { language, decider: 'policy' },
    namesScope: true,
    writer: 'agent',
    sharePersonal: false,
  };
  return {
    sessionContext: (session, cue) => gate.run(() => sessionContext(workspace, session, cue)),
    close: () => gate.close().then(async () => void (await Promise.all([encoders.close(), storage.close()]))),
  };
}
