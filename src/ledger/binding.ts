import { randomBytes } from 'node:crypto';
import { ALL_SCOPES, GLOBAL_SCOPE } from '../memory/vocabulary.js';
import type { Database } from '../storage/dialect.js';
import type { Storage } from '../storage/storage.js';
import { selectFrom, updateTable } from './queries.js';

/** Access to one subject's part of the store. Only the host creates one, so a model can't choose the subject. */
export interface Binding {
  readonly storage: Storage;
  /** The connection, or inside `transact` the transaction. */
  readonly database: Database;
  readonly subject: string;
  readonly scope: string;
  readonly clock: () => Date;
}

/**
 * Runs `work` atomically, as the subject's only writer. Inside a transaction it joins that one. `prepare` is for slow
 * work that comes first and needs no database: later writes of the subject can't overtake it.
 */
export async function transact<Bound extends Binding, Result>(
  binding: Bound,
  work: (binding: Bound) => Promise<Result>,
  prepare?: () => Promise<void>,
): Promise<Result> {
  if (!binding.database.isTransaction)
    return binding.storage.write(binding.subject, (database) => work({ ...binding, database }), prepare);
  if (prepare) await prepare();
  return work(binding);
}

/** Like `transact`, but undoes the work afterwards. It can't join a transaction. */
export async function rolledBack<Bound extends Binding, Result>(
  binding: Bound,
  work: (binding: Bound) => Promise<Result>,
): Promise<Result> {
  const undo = new Error('A dry run is rolled back.');
  let result: Result | undefined;
  try {
    await binding.storage.write(binding.subject, async (database) => {
      result = await work({ ...binding, database });
      throw undo;
    });
  } catch (error) {
    if (error !== undo) throw error;
  }
  return result as Result;
}

export function nowMs({ clock }: Pick<Binding, 'clock'>): number {
  return clock().getTime();
}

/** The scopes that a binding reads, or undefined for all. */
export function visibleScopes({ scope }: Pick<Binding, 'scope'>): string[] | undefined {
  return scope === ALL_SCOPES ? undefined : [...new Set([GLOBAL_SCOPE, scope])];
}

export function canSee(binding: Pick<Binding, 'scope'>, scope: string): boolean {
  return visibleScopes(binding)?.includes(scope) ?? true;
}

export function writeScope({ scope }: Pick<Binding, 'scope'>): string {
  return scope === ALL_SCOPES ? GLOBAL_SCOPE : scope;
}

/** The same subject, seen across every scope. */
export function asOwner<Bound extends Binding>(binding: Bound): Bound {
  return { ...binding, scope: ALL_SCOPES };
}

/** Undefined until the subject's first write. */
export async function readMarkerKey(binding: Binding): Promise<string | undefined> {
  const row = await selectFrom(binding, 'subjects').select('markerKey').executeTakeFirst();
  return row?.markerKey;
}

/** Creates the subject's row if this is its first write, and gives its marker key. */
export async function ensureSubject(binding: Binding): Promise<string> {
  const { database, subject } = binding;
  const known = await readMarkerKey(binding);
  if (known) return known;
  const markerKey = randomBytes(32).toString('hex');
  await database
    .insertInto('subjects')
    .values({ subject, markerKey, revision: 0, createdAt: nowMs(binding) })
    .execute();
  return markerKey;
}

/** A number that rises whenever a memory of the subject changes. */
export async function readRevision(binding: Binding): Promise<number> {
  const row = await selectFrom(binding, 'subjects').select('revision').executeTakeFirst();
  return row?.revision ?? 0;
}

/** Records that memories of these scopes changed, which also makes their surfaces stale. */
export async function bumpRevision(binding: Binding, scopes: string[]): Promise<void> {
  const { database, subject } = binding;
  if (scopes.length === 0) return;
  const { revision } = await updateTable(binding, 'subjects')
    .set((row) => ({ revision: row('revision', '+', 1) }))
    .returning('revision')
    .executeTakeFirstOrThrow();
  await database
    .insertInto('scopes')
    .values([...new Set(scopes)].map((scope) => ({ subject, scope, revision })))
    .onConflict((conflict) => conflict.columns(['subject', 'scope']).doUpdateSet({ revision }))
    .execute();
}
