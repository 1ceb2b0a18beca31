import type { EntityRef } from '../memory/records/entity.js';
import { type Mention, nameKey, type Statement } from '../memory/records/statement.js';
import { UNNAMED_USER } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import type { EntityNameRow, EntityRow, MentionRow } from '../storage/tables.js';
import type { Binding } from './binding.js';
import {
  dropAliases,
  findEntities,
  loadEntityRefs,
  type Merges,
  readMerges,
  reparentMerges,
} from './entity-names.js';
import { newId } from './keys.js';
import { deleteFrom, insertMissing, insertRows, selectFrom } from './queries.js';
import type { MemoryRecord } from './records.js';
import { RowCache } from './row-cache.js';

/** The entities that some statements mention, with those that are new kept in memory until `flush`. */
export class EntityChanges {
  readonly #binding: Binding;
  /** By `nameKey`. */
  readonly #named: RowCache<EntityRef>;
  readonly #byId: RowCache<EntityRef>;
  #merges: Promise<Merges> | undefined;
  readonly #entities: EntityRow[] = [];
  readonly #names: EntityNameRow[] = [];
  readonly #mentions: MentionRow[] = [];
  /** For each memory that was corrected, the only entities that it still mentions. */
  readonly #corrected = new Map<string, string[]>();

  constructor(binding: Binding) {
    this.#binding = binding;
    this.#named = new RowCache((keys) => findEntities(binding, keys));
    this.#byId = new RowCache((ids) => loadEntityRefs(binding, ids));
  }

  /** Looks up every name in these statements at once. */
  async load(statements: Statement[]): Promise<void> {
    const names = statements.flatMap(mentionsOf).flatMap(({ name, aliases }) => [name, ...aliases]);
    await this.#named.getAll(names.map(nameKey));
  }

  /** For each mentioned name that is an alias or belongs to a merged entity, the name that the entity goes by. */
  async mainNames(statements: Statement[]): Promise<Map<string, string>> {
    await this.load(statements);
    const main = new Map<string, string>();
    for (const { name } of statements.flatMap(({ mentions }) => mentions)) {
      const entity = await this.#named.get(nameKey(name));
      if (!entity) continue;
      this.#merges ??= readMerges(this.#binding);
      const rootId = (await this.#merges).rootOf(entity.id);
      const root = rootId === entity.id ? entity : await this.#byId.get(rootId);
      if (root && nameKey(root.name) !== nameKey(name)) main.set(name, root.name);
    }
    return main;
  }

  /** Records the entities that a memory mentions. With `replaces`, its earlier mentions are removed. */
  async link(memoryId: string, statement: Statement, { replaces = false } = {}): Promise<void> {
    const { subject } = this.#binding;
    await this.load([statement]);
    if (replaces) this.#corrected.set(memoryId, []);
    for (const { name, type, aliases } of mentionsOf(statement)) {
      let entity = await this.#named.get(nameKey(name));
      if (!entity) {
        entity = { id: newId('n'), name, type };
        this.#entities.push({ subject, ...entity, mergedInto: null });
      }
      for (const known of [name, ...aliases]) {
        const key = nameKey(known);
        // Skip a name that an entity already has.
        if (await this.#named.get(key)) continue;
        this.#named.set(key, entity);
        this.#names.push({ subject, key, entityId: entity.id, name: known });
      }
      this.#mentions.push({ subject, entityId: entity.id, memoryId });
      this.#corrected.get(memoryId)?.push(entity.id);
    }
  }

  async flush(): Promise<void> {
    await insertRows(this.#binding, 'entities', this.#entities);
    await insertRows(this.#binding, 'entityNames', this.#names);
    await insertMissing(this.#binding, 'mentions', this.#mentions);
    for (const [memoryId, entityIds] of this.#corrected) {
      const removed = await deleteFrom(this.#binding, 'mentions')
        .where('memoryId', '=', memoryId)
        .$if(entityIds.length > 0, (query) => query.where('entityId', 'not in', entityIds))
        .returning('entityId')
        .execute();
      await dropUnmentioned(this.#binding, removed);
    }
  }
}

function mentionsOf({ entity, objectEntity, mentions }: Statement): Mention[] {
  const named = [entity, objectEntity].flatMap((name): Mention[] =>
    name === undefined ? [] : [{ name, type: name === UNNAMED_USER ? 'person' : 'other', aliases: [] }],
  );
  return [...new Map([...named, ...mentions].map((mention) => [nameKey(mention.name), mention])).values()];
}

/** Records whom and what a memory's statement mentions, creating entities that are new. */
export async function linkEntities(binding: Binding, memoryId: string, statement: Statement): Promise<void> {
  const entities = new EntityChanges(binding);
  await entities.link(memoryId, statement);
  await entities.flush();
}

/** Deletes these memories' mentions, the aliases that they added, and every entity that nothing else mentions. */
export async function unlinkEntities(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const removed = await inChunks(records, (chunk) =>
    deleteFrom(binding, 'mentions')
      .where(
        'memoryId',
        'in',
        chunk.map(({ row }) => row.id),
      )
      .returning('entityId'),
  );
  await dropUnmentioned(binding, removed);
  const statements = records.flatMap(({ changes }) => changes.map(({ statement }) => statement));
  await dropAliases(
    binding,
    statements.flatMap(({ mentions }) => mentions.flatMap(({ aliases }) => aliases)),
  );
}

async function dropUnmentioned(binding: Binding, removed: { entityId: string }[]): Promise<void> {
  const mentioned = selectFrom(binding, 'mentions').select('entityId');
  const orphans = await inChunks([...new Set(removed.map(({ entityId }) => entityId))], (ids) =>
    selectFrom(binding, 'entities')
      .select('id')
      .where('id', 'in', ids)
      .where('id', 'not in', mentioned.where('entityId', 'in', ids)),
  );
  const orphanIds = orphans.map(({ id }) => id);
  await reparentMerges(binding, orphanIds);
  await inChunks(orphanIds, (ids) => deleteFrom(binding, 'entities').where('id', 'in', ids));
  await inChunks(orphanIds, (ids) => deleteFrom(binding, 'entityNames').where('entityId', 'in', ids));
}
