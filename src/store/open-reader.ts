import { parseInput } from '../memory/parse-input.js';
import { nameSchema } from '../memory/records/episode.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { openEncoders } from '../models/open-encoders.js';
import {
  type Session,
  type SessionContext,
  sessionContext,
  type Trigger,
} from '../sessions/session-context.js';
import { openStorage } from '../storage/storage.js';
import type { Workspace } from '../workspace.js';
import { CallGate } from './call-gate.js';
import { composeEngine } from './compose-engine.js';
import { defaultDatabase } from './default-database.js';
import type { StoreOptions } from './store-options.js';

export interface SessionReader {
  /** The context that a hook adds to a coding agent's session. */
  sessionContext(session: Session, trigger: Trigger): Promise<SessionContext>;
  close(): Promise<void>;
}

/**
 * A minimal store for hooks, which only builds one subject's session context. Loading the full store would take longer
 * than the search. It uses no language model or reranker, and downloads nothing.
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
    sessionContext: (session, trigger) => gate.run(() => sessionContext(workspace, session, trigger)),
    close: () => gate.close().then(async () => void (await Promise.all([encoders.close(), storage.close()]))),
  };
}
