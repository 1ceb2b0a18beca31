import { selectEach } from '../storage/in-chunks.js';
import type { ProfileRow } from '../storage/tables.js';
import { type Binding, nowMs, transact, visibleScopes } from './binding.js';
import { deleteFrom, selectFrom, upsertRows } from './queries.js';
import { readRecords } from './records.js';

/** One value of a field, and the memories that give it. */
export interface FieldValue {
  value: string;
  memoryIds: string[];
}

export interface StoredField {
  /** A hash of the field's description, the engine and the person. */
  definitionKey: string;
  /** A hash of `definitionKey` and the memories read. Null if the result was degraded, so that it is computed again. */
  sourcesKey: string | null;
  values: FieldValue[];
}

/** A cached profile for one scope and person. It can always be rebuilt from the memories. */
export interface StoredProfile extends Omit<ProfileRow, 'subject' | 'content'> {
  fields: StoredField[];
  notices: string[];
}

export async function readProfiles(
  { database, subject }: Binding,
  only?: Pick<StoredProfile, 'scope' | 'person'>,
): Promise<StoredProfile[]> {
  const rows = await database
    .selectFrom('profiles')
    .select(['scope', 'person', 'revision', 'expiresAt', 'content'])
    .where((row) => row.and({ subject, ...only }))
    .execute();
  return rows.map(({ content, ...row }) => ({ ...row, ...JSON.parse(content) }));
}

/** Stores a profile, unless memory has changed since it was read. This keeps erased text from coming back. */
export function saveProfile(binding: Binding, { fields, notices, ...row }: StoredProfile): Promise<void> {
  return transact(binding, async (binding) => {
    if ((await readVisibleRevision(binding)) !== row.revision) return;
    // Revisions restart when a subject is deleted, so also check that the cited memories exist.
    const cited = citedBy(fields);
    if ((await readRecords(binding, cited)).length < cited.length) return;
    const stored = { ...row, subject: binding.subject, content: JSON.stringify({ fields, notices }) };
    await upsertRows(binding, 'profiles', ['scope', 'person'], [stored]);
  });
}

export async function dropProfiles(binding: Binding): Promise<void> {
  await deleteFrom(binding, 'profiles').execute();
}

export function citedBy(fields: Pick<StoredField, 'values'>[]): string[] {
  return [...new Set(fields.flatMap(({ values }) => values.flatMap(({ memoryIds }) => memoryIds)))];
}

/** Rises whenever a memory that the binding sees changes. It is 0 while there has been none. */
export async function readVisibleRevision(binding: Binding): Promise<number> {
  const scopes = visibleScopes(binding);
  const rows = await selectFrom(binding, 'scopes')
    .select('revision')
    .$if(scopes !== undefined, (query) => query.where('scope', 'in', scopes ?? []))
    .execute();
  return rows.reduce((latest, { revision }) => Math.max(latest, revision), 0);
}

/** The next time at which the current memories change without a write, as when an announced move takes effect. */
export async function nextChangeByTime(binding: Binding): Promise<number> {
  const now = nowMs(binding);
  const current = selectFrom(binding, 'memories').where('currentUntil', '>', now).limit(1);
  const times = await selectEach(binding.database, [
    current.select('currentUntil as time').orderBy('currentUntil'),
    current.select('heldFrom as time').where('heldFrom', '>', now).orderBy('heldFrom'),
  ]);
  return Math.min(Number.MAX_SAFE_INTEGER, ...times.map(({ time }) => time));
}
