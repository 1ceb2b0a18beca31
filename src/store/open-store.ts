import { readFeed } from '../ledger/feed.js';
import { listSubjects } from '../ledger/listings.js';
import { SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { nameSchema } from '../memory/records/episode.js';
import type { FeedPage } from '../memory/records/feed.js';
import type { Page } from '../memory/records/memory.js';
import { fieldsOf } from '../memory/records/profile.js';
import type { DeleteSubjectOptions, DeletionReport } from '../memory/reports/erasure.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Diagnosis } from '../memory/reports/status.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { openEncoders } from '../models/open-encoders.js';
import { finishScrubs } from '../storage/scrubs.js';
import { openStorage, type Storage } from '../storage/storage.js';
import { VERSION } from '../version.js';
import type { Workspace } from '../workspace.js';
import { CallGate } from './call-gate.js';
import { composeEngine } from './compose-engine.js';
import { defaultDatabase } from './default-database.js';
import { subjectMemory } from './handlers.js';
import { hookFolder } from './hook-files.js';
import { type ChangesOptions, changesOptionsSchema } from './methods/reading.js';
import {
  type DoctorOptions,
  type RebuildOptions,
  type SubjectOptions,
  type SubjectSummary,
  type SubjectsOptions,
  subjectOptionsSchema,
  subjectsOptionsSchema,
} from './schemas.js';
import { type StoreOptions, storeOptionsSchema } from './store-options.js';
import type { SubjectMemory } from './subject-memory.js';

export interface Store {
  /**
   * The memory of one person, team or agent. The subject is created by its first write.
   *
   * @example
   * const { text } = await store.subject('ada', { alsoRead: ['team'] }).context('plan the release');
   */
  subject(id: string, options?: SubjectOptions): SubjectMemory;
  subjects(options?: SubjectsOptions): Promise<Page<SubjectSummary>>;
  /**
   * The change feed of every subject and scope, oldest first.
   *
   * @example
   * const { items, nextCursor } = await store.changes({ after: savedCursor });
   */
  changes(options?: ChangesOptions): Promise<FeedPage>;
  /**
   * Removes a subject beyond recovery: all that it holds, its id and the keys that name it.
   *
   * @example
   * await store.deleteSubject('ada', { alsoErase: { speaker: 'Ada', subjects: ['team'] } });
   */
  deleteSubject(id: string, options?: DeleteSubjectOptions & LongRunning): Promise<DeletionReport>;
  /** Copies a SQLite store, every subject of it, to a new file. It is safe while others write. */
  backup(path: string, options?: LongRunning): Promise<{ path: string; bytes: number }>;
  /** Checks the database and the models, and verifies every subject's records. It changes nothing. */
  doctor(options?: DoctorOptions & LongRunning): Promise<Diagnosis>;
  /** Rebuilds the indexes from the records, one subject at a time. The next consolidation rebuilds the vectors. */
  rebuild(options?: RebuildOptions & LongRunning): Promise<{ subjects: number }>;
  /** Waits for running calls, then closes the database and frees the models. */
  close(): Promise<void>;
}

/** What the command, the server and the worker need beyond the public methods. The package doesn't export it. */
export interface StoreInternals {
  readonly storage: Storage;
  readonly gate: CallGate;
  readonly clock: () => Date;
  workspace(subject: string, options?: SubjectOptions): Workspace;
  /** Throws if the database doesn't answer. */
  ping(): Promise<unknown>;
}

const internals = new WeakMap<Store, StoreInternals>();

export function internalsOf(store: Store): StoreInternals {
  const found = internals.get(store);
  if (!found) throw new SedimentError('invalid_input', 'store: not one that openStore gave.');
  return found;
}

/**
 * Opens a store, and creates or upgrades it if necessary. Close it when you are done.
 *
 * @example
 * const store = await openStore({ database: 'memory.db' });
 * await store.subject('maya').remember('I prefer aisle seats.');
 * await store.close();
 */
export async function openStore(options: StoreOptions = {}): Promise<Store> {
  parseInput(storeOptionsSchema, options, 'options');
  const {
    database = defaultDatabase(),
    language,
    instructions,
    accept,
    batch,
    decider = 'policy',
    doubtful,
    clock = () => new Date(),
  } = options;
  const encoders = openEncoders(options);
  const engineFor = await composeEngine(options, encoders);
  if (decider === 'agent' && (options.model === undefined || options.card !== undefined)) {
    throw new SedimentError(
      'invalid_input',
      'options.decider: "agent" needs a general language model. Set model too.',
    );
  }
  const profile = {
    fields: fieldsOf(options.profile),
    models: JSON.stringify([VERSION, options.reader, options.embedder === false]),
  };
  const storage = await openStorage(database);
  const scrubs = await finishScrubs(storage);
  const gate = new CallGate(storage.dialect.explain);
  const settings = {
    language,
    instructions,
    accept,
    batch,
    decider,
    profile,
    doubtful,
    hookFolder: hookFolder(database),
  };

  function workspace(id: string, subjectOptions: SubjectOptions = {}): Workspace {
    const {
      scope = GLOBAL_SCOPE,
      alsoRead,
      speaker,
      writer = 'person',
      sharePersonal = false,
    } = parseInput(subjectOptionsSchema, subjectOptions, 'options');
    const binding = {
      storage,
      database: storage.database,
      subject: parseInput(nameSchema, id, 'subject'),
      scope,
      clock,
    };
    return {
      ...binding,
      encoders,
      engine: engineFor(binding),
      settings,
      namesScope: subjectOptions.scope !== undefined,
      alsoRead,
      speaker,
      writer,
      sharePersonal,
    };
  }

  let closing: Promise<void> | undefined;
  const store: Store = {
    subject: (id, subjectOptions) => subjectMemory(workspace(id, subjectOptions), gate),
    subjects: (filter = {}) =>
      gate.run(() => listSubjects(storage, parseInput(subjectsOptionsSchema, filter, 'options'))),
    changes: (page = {}) =>
      gate.run(() => readFeed(storage, parseInput(changesOptionsSchema, page, 'options'))),
    deleteSubject: (id, request = {}) =>
      gate.run(async () => (await import('./erasure.js')).deleteSubject({ workspace }, id, request)),
    backup: (path, longRunning) =>
      gate.run(async () => (await import('../storage/sqlite/backup.js')).backUp(storage, path, longRunning)),
    doctor: (request = {}) =>
      gate.run(async () =>
        (await import('./doctor/diagnose.js')).diagnose(
          { storage, clock, encoders, options, openStore },
          request,
        ),
      ),
    rebuild: (request = {}) =>
      gate.run(async () => (await import('./doctor/diagnose.js')).rebuild({ storage, clock }, request)),
    close: () => {
      closing ??= gate
        .close()
        .then(scrubs.stop)
        .then(async () => void (await Promise.all([encoders.close(), storage.close()])));
      return closing;
    },
  };
  const ping = () =>
    gate.run(() => storage.database.selectFrom('subjects').select('revision').limit(1).execute());
  internals.set(store, { storage, gate, clock, workspace, ping });
  return store;
}
