import { type Expression, type SqlBool, sql } from 'kysely';
import {
  type Condition,
  type Filters,
  filtersMessages,
  type MessageFilter,
  type Where,
} from '../memory/records/filters.js';
import { type Binding, visibleScopes } from './binding.js';
import { memoriesMentioning } from './entity-names.js';
import { metadataValueKey } from './keys.js';
import type { View } from './memories.js';
import { selectFrom } from './queries.js';

const OPERATORS = { gt: '>', gte: '>=', lt: '<', lte: '<=' } as const;

/** The scopes that a filter leaves in view, or undefined for all. */
export function scopesPassing(binding: Binding, { onlyScope }: MessageFilter): string[] | undefined {
  const scopes = visibleScopes(binding);
  if (onlyScope === undefined) return scopes;
  return !scopes || scopes.includes(onlyScope) ? [onlyScope] : [];
}

/** A query for the subject's episodes of a conversation and with some metadata, in any scope. */
export function episodesPassing(binding: Binding, { where = {}, conversation }: MessageFilter) {
  return selectFrom(binding, 'episodes')
    .$if(conversation !== undefined, (query) => query.where('conversation', '=', conversation ?? ''))
    .where(({ and }) =>
      and(conditionsOf(where).flatMap(([key, condition]) => conditionsSql(binding, key, condition))),
    );
}

/**
 * A query for the subject's memories, in any scope, that may pass the filters. The caller must still apply
 * `passesFilters`, since some filters need the loaded memory and the index rows describe only the present.
 */
export async function memoriesPassing(binding: Binding, filters: Filters & View) {
  const { where = {}, entity, kinds = [], tags = [], disputed, asOf, knownAt } = filters;
  let query = selectFrom(binding, 'memories');
  if (entity !== undefined) query = query.where('id', 'in', await memoriesMentioning(binding, entity));
  if (filtersMessages(filters)) {
    // With `not`, ignore context quotes. The question before an excluded answer usually lacks the key, and would pass.
    const excludes = conditionsOf(where).some(([, { not }]) => not !== undefined);
    const citing = selectFrom(binding, 'evidence')
      .select('memoryId')
      .where('episodeId', 'in', episodesPassing(binding, filters).select('id'))
      .$if(excludes, (evidence) => evidence.where('role', '!=', 'context'));
    query = query.where('id', 'in', citing);
  }
  if (asOf !== undefined || knownAt !== undefined) return query;
  if (kinds.length > 0) query = query.where('kind', 'in', kinds);
  if (disputed) query = query.where('disputed', '=', 1);
  if (tags.length === 0) return query;
  const tagged = selectFrom(binding, 'changes')
    .select('id')
    .where(({ or }) => or(tags.map((tag) => sql<SqlBool>`statement like ${patternOf(tag)} escape '!'`)));
  return query.where('changeId', 'in', tagged);
}

/** A LIKE pattern that finds a string in a JSON text. */
function patternOf(text: string): string {
  return `%${JSON.stringify(text).replace(/[!%_]/g, '!$&')}%`;
}

function conditionsOf(where: Where): [key: string, condition: Condition][] {
  return Object.entries(where).map(([key, value]) => [
    key,
    typeof value === 'object' && value !== null ? value : { in: [value] },
  ]);
}

/** Values are looked up by their hashes. A range reads the metadata of the episodes that have its key. */
function conditionsSql(binding: Binding, key: string, condition: Condition): Expression<SqlBool>[] {
  const { storage } = binding;
  const withKey = selectFrom(binding, 'episodeMetadata').select('episodeId').where('key', '=', key);
  const hasAny = (values: unknown[]): Expression<SqlBool> =>
    values.length === 0
      ? sql`false`
      : sql`id in ${withKey.where('value', 'in', values.map(metadataValueKey))}`;

  const ranges = Object.entries(OPERATORS).flatMap(([name, operator]) => {
    const bound = condition[name as keyof typeof OPERATORS];
    return bound === undefined ? [] : storage.dialect.compareJson(sql.ref('metadata'), key, operator, bound);
  });
  return [
    ...(condition.in === undefined ? [] : [hasAny(condition.in)]),
    ...(condition.not === undefined ? [] : [sql<SqlBool>`not (${hasAny([condition.not].flat())})`]),
    ...(ranges.length === 0 ? [] : [sql<SqlBool>`id in ${withKey}`, ...ranges]),
  ];
}
