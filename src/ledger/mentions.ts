import type { EntityRef } from '../memory/records/entity.js';
import { type Mention, nameKey, type Statement } from '../memory/records/statement.js';
import { UNNAMED_USER } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import type { EntityNameRow, EntityRow, MentionRow } from '../storage/tables.js';
import type { Binding } from './binding.js';
import {
  bequeathMerges,
  dropAliases,
  findEntities,
  loadEntityRefs,
  type Merges,
  readMerges,
} from './entity-names.js';
import { newId } from './keys.js';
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

  /** Records whom and what a memory mentions. A correction `replaces` what its earlier words did. */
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
        // A name that another entity bears stays that one's.
        if (await this.#named.get(key)) continue;
        this.#named.set(key, entity);
        this.#names.push({ subject, key, entityId: entity.id, name: known });
      }
      this.#mentions.push({ subject, entityId: entity.id, memoryId });
      this.#corrected.get(memoryId)?.push(entity.id);
    }
  }

  async flush(): Promise<void> {
    const { database, subject } = this.#binding;
    await inChunks(this.#entities, (rows) => database.insertInto('entities').values(rows));
    await inChunks(this.#names, (rows) => database.insertInto('entityNames').values(rows));
    await inChunks(this.#mentions, (rows) =>
      database
        .insertInto('mentions')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing()),
    );
    for (const [memoryId, entityIds] of this.#corrected) {
      const removed = await database
        .deleteFrom('mentions')
        .where('subject', '=', subject)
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

/** Forgets what these memories mention, the aliases that they gave, and every entity that nothing else mentions. */
export async function unlinkEntities(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { database, subject } = binding;
  const removed = await inChunks(records, (chunk) =>
    database
      .deleteFrom('mentions')
      .where('subject', '=', subject)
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
  const { database, subject } = binding;
  const mentioned = database.selectFrom('mentions').select('entityId').where('subject', '=', subject);
  const orphans = await inChunks([...new Set(removed.map(({ entityId }) => entityId))], (ids) =>
    database
      .selectFrom('entities')
      .select('id')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .where('id', 'not in', mentioned.where('entityId', 'in', ids)),
  );
  const orphanIds = orphans.map(({ id }) => id);
  await bequeathMerges(binding, orphanIds);
  await inChunks(orphanIds, (ids) =>
    database.deleteFrom('entities').where('subject', '=', subject).where('id', 'in', ids),
  );
  await inChunks(orphanIds, (ids) =>
    database.deleteFrom('entityNames').where('subject', '=', subject).where('entityId', 'in', ids),
  );
}
