import { selectEach } from '../storage/in-chunks.js';
import type { ProfileRow } from '../storage/tables.js';
import { type Binding, nowMs, transact, visibleScopes } from './binding.js';
import { readRecords } from './records.js';

/** One value of a field, and the memories that give it. */
export interface FieldValue {
  value: string;
  memoryIds: string[];
}

export interface StoredField {
  /** Names the description, the engine and the person that it was filled for. */
  definitionKey: string;
  /** Names that and the memories that the engine read. Null if the reading was degraded, and is worth repeating. */
  sourcesKey: string | null;
  values: FieldValue[];
}

/** A profile as one reader sees it. It is only a cache: the memories can always give it again. */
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

/** Stores a profile, unless memory has changed since it was read. So no erased words can come back in one. */
export function saveProfile(binding: Binding, { fields, notices, ...row }: StoredProfile): Promise<void> {
  return transact(binding, async (binding) => {
    if ((await readVisibleRevision(binding)) !== row.revision) return;
    // A deleted subject's revisions begin again, and may reach the same number.
    const cited = citedBy(fields);
    if ((await readRecords(binding, cited)).length < cited.length) return;
    const columns = { ...row, content: JSON.stringify({ fields, notices }) };
    await binding.database
      .insertInto('profiles')
      .values({ ...columns, subject: binding.subject })
      .onConflict((conflict) => conflict.columns(['subject', 'scope', 'person']).doUpdateSet(columns))
      .execute();
  });
}

export async function dropProfiles({ database, subject }: Binding): Promise<void> {
  await database.deleteFrom('profiles').where('subject', '=', subject).execute();
}

export function citedBy(fields: Pick<StoredField, 'values'>[]): string[] {
  return [...new Set(fields.flatMap(({ values }) => values.flatMap(({ memoryIds }) => memoryIds)))];
}

/** Rises whenever a memory that the binding sees changes. It is 0 while there has been none. */
export async function readVisibleRevision(binding: Binding): Promise<number> {
  const scopes = visibleScopes(binding);
  const rows = await binding.database
    .selectFrom('scopes')
    .select('revision')
    .where('subject', '=', binding.subject)
    .$if(scopes !== undefined, (query) => query.where('scope', 'in', scopes ?? []))
    .execute();
  return rows.reduce((latest, { revision }) => Math.max(latest, revision), 0);
}

/** When time alone next changes which memories hold, as when an announced move takes place. */
export async function nextChangeByTime(binding: Binding): Promise<number> {
  const now = nowMs(binding);
  const current = binding.database
    .selectFrom('memories')
    .where('subject', '=', binding.subject)
    .where('currentUntil', '>', now)
    .limit(1);
  const times = await selectEach(binding.database, [
    current.select('currentUntil as time').orderBy('currentUntil'),
    current.select('heldFrom as time').where('heldFrom', '>', now).orderBy('heldFrom'),
  ]);
  return Math.min(Number.MAX_SAFE_INTEGER, ...times.map(({ time }) => time));
}
