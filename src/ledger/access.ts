import { createHash, randomBytes } from 'node:crypto';
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { z } from 'zod';
import { SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { nameSchema } from '../memory/records/episode.js';
import { toIso } from '../memory/time.js';
import { inChunks } from '../storage/in-chunks.js';
import type { AccessKeyRow, Tables } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { newId } from './keys.js';

const MAX_ENTRIES = 100;

export const grantSchema = z.object({
  access: z.enum(['read', 'write']).describe('Writing includes reading.'),
  subjects: z.array(nameSchema).max(MAX_ENTRIES).describe('Subjects by their whole names.'),
  prefixes: z
    .array(z.union([z.literal(''), nameSchema]))
    .max(MAX_ENTRIES)
    .describe('Subjects by the start of their names. The empty prefix covers all.'),
});

/** What a caller may do, and to which subjects. */
export type Grant = z.infer<typeof grantSchema>;
export type Access = Grant['access'];
export type Coverage = Pick<Grant, 'subjects' | 'prefixes'>;

export const FULL_GRANT: Grant = { access: 'write', subjects: [], prefixes: [''] };

export function covers({ subjects, prefixes }: Coverage, subject: string): boolean {
  return subjects.includes(subject) || prefixes.some((prefix) => subject.startsWith(prefix));
}

export function coversAll({ prefixes }: Coverage): boolean {
  return prefixes.includes('');
}

/** Whether `wider` covers every subject that the second argument can cover. */
export function coversAllOf(wider: Coverage, { subjects, prefixes }: Coverage): boolean {
  return (
    subjects.every((subject) => covers(wider, subject)) &&
    prefixes.every((prefix) => wider.prefixes.some((start) => prefix.startsWith(start)))
  );
}

/** Sorts after every other character, so that a prefix becomes a range and needs no LIKE pattern. */
export const LAST_CHARACTER = '\u{10FFFF}';

/** The SQL equivalent of `covers`, for a row's `subject` column. */
export function coveredBy(coverage: Coverage): Expression<SqlBool> {
  const row = expressionBuilder<Tables, 'subjects'>();
  if (coversAll(coverage)) return row.lit(true);
  return row.or([
    ...coverage.subjects.map((subject) => row('subject', '=', subject)),
    ...coverage.prefixes.map((start) => row.between('subject', start, start + LAST_CHARACTER)),
  ]);
}

export const KEY_PREFIX = 'sediment_';

type Host = Pick<Binding, 'storage' | 'clock'>;

export interface AccessKey extends Grant {
  id: string;
  name: string | null;
  createdAt: string;
  revokedAt: string | null;
}

const newKeySchema = grantSchema
  .extend({ name: nameSchema.optional() })
  .refine(({ subjects, prefixes }) => subjects.length + prefixes.length > 0, 'must cover a subject');

/** Creates a key. Only a hash of the secret is stored, so this is the only time that it is returned. */
export async function createKey(
  host: Host,
  wanted: Grant & { name?: string },
): Promise<AccessKey & { secret: string }> {
  const { name = null, access, subjects, prefixes } = parseInput(newKeySchema, wanted, 'key');
  const secret = KEY_PREFIX + randomBytes(32).toString('hex');
  const row: AccessKeyRow = {
    id: newId('key'),
    hash: hashOf(secret),
    name,
    access,
    subjects: JSON.stringify(subjects),
    prefixes: JSON.stringify(prefixes),
    createdAt: nowMs(host),
    revokedAt: null,
  };
  await host.storage.database
    .transaction()
    .execute((transaction) => transaction.insertInto('accessKeys').values(row).execute());
  return { ...toKey(row), secret };
}

/** The key with this secret, unless it has been revoked. */
export async function findKey({ storage }: Host, secret: string): Promise<AccessKey | undefined> {
  const row = await storage.database
    .selectFrom('accessKeys')
    .selectAll()
    .where('hash', '=', hashOf(secret))
    .where('revokedAt', 'is', null)
    .executeTakeFirst();
  return row && toKey(row);
}

export async function listKeys({ storage }: Host): Promise<AccessKey[]> {
  return (await storage.database.selectFrom('accessKeys').selectAll().orderBy('id').execute()).map(toKey);
}

/** The keys that list a subject by its whole name, revoked ones too. */
export async function keysNaming({ database, subject }: Binding): Promise<AccessKey[]> {
  const rows = await database.selectFrom('accessKeys').selectAll().orderBy('id').execute();
  return rows.map(toKey).filter(({ subjects }) => subjects.includes(subject));
}

/** Deletes keys. A revoked key would still hold the names of its subjects. */
export async function deleteKeys({ database }: Binding, ids: string[]): Promise<void> {
  await inChunks(ids, (chunk) => database.deleteFrom('accessKeys').where('id', 'in', chunk));
}

export async function revokeKey(host: Host, id: string): Promise<AccessKey> {
  const row = await host.storage.database.transaction().execute((transaction) =>
    transaction
      .updateTable('accessKeys')
      .set(({ fn, val }) => ({ revokedAt: fn.coalesce('revokedAt', val(nowMs(host))) }))
      .where('id', '=', parseInput(nameSchema, id, 'id'))
      .returningAll()
      .executeTakeFirst(),
  );
  // The message omits the id, in case the caller passed a secret by mistake.
  if (!row) throw new SedimentError('not_found', 'No key has that id. Ids begin with "key_".');
  return toKey(row);
}

/** A secret is 256 random bits, so a slow password hash would add nothing. */
function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

function toKey({ id, name, access, subjects, prefixes, createdAt, revokedAt }: AccessKeyRow): AccessKey {
  return {
    id,
    name,
    access,
    subjects: JSON.parse(subjects),
    prefixes: JSON.parse(prefixes),
    createdAt: toIso(createdAt),
    revokedAt: toIso(revokedAt),
  };
}
