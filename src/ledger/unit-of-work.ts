import type { Insertable } from 'kysely';
import type { Candidate } from '../memory/records/candidate.js';
import type { Registry } from '../memory/records/predicate.js';
import type { LinkType } from '../memory/vocabulary.js';
import { chunks, inChunks } from '../storage/in-chunks.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { EpisodeRow, LinkRow, MemoryRow, ResolutionRow, Tables } from '../storage/tables.js';
import { asOwner, type Binding, bumpRevision, canSee, nowMs, transact } from './binding.js';
import { loadCandidates } from './candidates.js';
import type { Citation } from './citations.js';
import { loadEpisodeRows, peopleOf } from './episodes/read-episodes.js';
import { appendToFeed, type NewFeedItem } from './feed.js';
import { linkRows, removeLinks } from './links.js';
import { EntityChanges } from './mentions.js';
import { loadRegistry } from './predicates.js';
import { rankMemories } from './prominence.js';
import { type Change, type MemoryRecord, type MemoryRows, readMemoryRows, toRecord } from './records.js';
import { RowCache } from './row-cache.js';
import { recounting } from './totals.js';

/** In these a row says that something is so, and a second one would add nothing. */
const SETS: (keyof Tables)[] = ['evidence', 'links', 'candidateTargets'];

/** Runs `work` on a new unit under the subject's lock, and writes what it changed in the same transaction. */
export function withUnit<Bound extends Binding, Result>(
  binding: Bound,
  work: (unit: UnitOfWork<Bound>) => Promise<Result>,
): Promise<Result> {
  return transact(binding, async (binding) => {
    const unit = new UnitOfWork(binding);
    const result = await work(unit);
    await unit.flush();
    return result;
  });
}

/**
 * The part of a subject's ledger that some decisions touch, held in memory. Each row is read once, a read sees the
 * unit's own changes, and `flush` writes them with one statement a table. A unit that is never flushed is a dry run.
 */
export class UnitOfWork<Bound extends Binding = Binding> {
  readonly binding: Bound;
  /** Only those that the binding may see. */
  readonly candidates: RowCache<Candidate>;
  readonly episodes: RowCache<EpisodeRow>;
  /** By request id. */
  readonly resolutions: RowCache<ResolutionRow>;
  readonly entities: EntityChanges;
  /** The memories whose index rows were worked out again. */
  readonly refreshed: Set<string> = new Set();

  readonly #rows: MemoryRows = {
    memories: new Map(),
    changes: new Map(),
    links: new Map(),
    citations: new Map(),
  };
  readonly #sought = new Set<string>();
  /** For a memory, those that were derived from it. */
  readonly #dependents = new Map<string, Set<string>>();
  readonly #dependentsRead = new Set<string>();
  #registry: Promise<Registry> | undefined;
  #people: Promise<string[]> | undefined;

  readonly #inserts = new Map<keyof Tables, unknown[]>();
  readonly #unlinks: { id: string; types: LinkType[]; others: string[] }[] = [];
  readonly #changedRows = new Set<string>();
  readonly #changedScopes = new Set<string>();
  readonly #claims = new Map<string, IndexedMemory>();
  readonly #feed: NewFeedItem[] = [];
  readonly #statuses = new Map<string, Pick<Candidate, 'status' | 'holdReason'>>();

  constructor(binding: Bound) {
    const { database, subject } = binding;
    this.binding = binding;
    this.entities = new EntityChanges(binding);
    this.candidates = RowCache.by('id', (ids) => loadCandidates(binding, ids));
    this.episodes = RowCache.by('id', (ids) => loadEpisodeRows(asOwner(binding), ids));
    const resolutions = database.selectFrom('resolutions').selectAll().where('subject', '=', subject);
    this.resolutions = RowCache.by('requestId', (ids) =>
      inChunks(ids, (chunk) => resolutions.where('requestId', 'in', chunk)),
    );
  }

  registry(): Promise<Registry> {
    this.#registry ??= loadRegistry(this.binding);
    return this.#registry;
  }

  people(): Promise<string[]> {
    this.#people ??= peopleOf(this.binding);
    return this.#people;
  }

  /** Reads those of these memories that the unit doesn't hold yet. */
  async load(memoryIds: string[]): Promise<void> {
    for (const missing of chunks(memoryIds.filter((id) => !this.#sought.has(id)))) {
      const read = await readMemoryRows(asOwner(this.binding), missing);
      for (const id of missing) this.#sought.add(id);
      for (const table of ['memories', 'changes', 'links', 'citations'] as const) {
        const held: Map<string, unknown> = this.#rows[table];
        for (const [id, rows] of read[table]) if (!held.has(id)) held.set(id, rows);
      }
    }
  }

  /** Memories of any scope, in the order of `ids`. */
  async records(ids: string[]): Promise<MemoryRecord[]> {
    await this.load(ids);
    const now = nowMs(this.binding);
    const records: MemoryRecord[] = [];
    for (const chunk of chunks(ids)) {
      await shareEventLoop();
      records.push(...chunk.flatMap((id) => toRecord(this.#rows, id, { now }) ?? []));
    }
    return records;
  }

  /** A memory, if the binding may see it. */
  async visibleRecord(id: string | undefined): Promise<MemoryRecord | undefined> {
    const [record] = await this.records(id === undefined ? [] : [id]);
    return record && canSee(this.binding, record.row.scope) ? record : undefined;
  }

  /** The index rows of every memory that the unit has read or made. */
  heldRows(): MemoryRow[] {
    return [...this.#rows.memories.values()];
  }

  /** The memories that were derived from any of these, which the unit must hold. */
  async derivedFrom(sourceIds: string[]): Promise<string[]> {
    if (sourceIds.some((id) => !this.#dependentsRead.has(id))) {
      // Asked for all that are held, so that the next candidate need not ask again.
      const unread = [...this.#rows.memories.keys()].filter((id) => !this.#dependentsRead.has(id));
      const links = this.binding.database
        .selectFrom('links')
        .select(['fromId', 'toId'])
        .where('subject', '=', this.binding.subject)
        .where('type', '=', 'derived_from');
      for (const link of await inChunks(unread, (ids) => links.where('toId', 'in', ids)))
        this.#noteDependent(link);
      for (const id of unread) this.#dependentsRead.add(id);
    }
    return [...new Set(sourceIds.flatMap((id) => [...(this.#dependents.get(id) ?? [])]))];
  }

  insert<Table extends keyof Tables>(table: Table, rows: Insertable<Tables[Table]>[]): void {
    const queued = this.#inserts.get(table) ?? [];
    for (const row of rows) queued.push(row);
    this.#inserts.set(table, queued);
  }

  createMemory(row: MemoryRow): void {
    this.#sought.add(row.id);
    this.#dependentsRead.add(row.id);
    this.saveRow(row);
  }

  saveRow(row: MemoryRow): void {
    this.#rows.memories.set(row.id, { ...row, awaitsUpkeep: 1 });
    this.#changedRows.add(row.id);
  }

  addChange(change: Change): void {
    const { memoryId, statement, derivedFrom } = change;
    this.#rows.changes.set(memoryId, [...(this.#rows.changes.get(memoryId) ?? []), change]);
    this.insert('changes', [
      { ...change, statement: JSON.stringify(statement), derivedFrom: JSON.stringify(derivedFrom) },
    ]);
  }

  /** Shows new evidence to the unit's reads. Its rows are the caller's to insert. */
  addCitations(memoryId: string, citations: Citation[]): void {
    const key = ['episodeId', 'spanStart', 'changeNumber'] as const;
    this.#rows.citations.set(memoryId, merged(this.#rows.citations.get(memoryId), citations, key));
  }

  async addLinks(fromId: string, type: LinkType, toIds: string[]): Promise<void> {
    await this.load([fromId, ...toIds]);
    const rows = linkRows(this.binding, fromId, type, toIds);
    for (const row of rows) {
      this.#rows.links.set(row.fromId, merged(this.#rows.links.get(row.fromId), [row], ['type', 'toId']));
      if (type === 'derived_from') this.#noteDependent(row);
    }
    this.insert('links', rows);
  }

  /** Removes links of these types, in both directions, between a memory and some others. */
  async removeLinks(id: string, types: LinkType[], others: string[]): Promise<void> {
    await this.load([id, ...others]);
    const stays = ({ fromId, type, toId }: LinkRow): boolean =>
      !types.includes(type) ||
      !((fromId === id && others.includes(toId)) || (toId === id && others.includes(fromId)));
    for (const end of [id, ...others])
      this.#rows.links.set(end, this.#rows.links.get(end)?.filter(stays) ?? []);
    this.#inserts.set('links', ((this.#inserts.get('links') ?? []) as LinkRow[]).filter(stays));
    this.#unlinks.push({ id, types, others });
  }

  /** Makes a memory searchable under these words. */
  indexClaim(memory: IndexedMemory): void {
    this.#claims.set(memory.id, memory);
  }

  appendToFeed(...items: NewFeedItem[]): void {
    this.#feed.push(...items);
  }

  /** Has the flush raise the revision of this scope. */
  touchScope(scope: string): void {
    this.#changedScopes.add(scope);
  }

  setStatus(candidate: Candidate, status: Candidate['status'], holdReason: string | null = null): void {
    this.candidates.set(candidate.id, { ...candidate, status, holdReason });
    this.#statuses.set(candidate.id, { status, holdReason });
  }

  /** Writes the changes. Call it once, inside the transaction in which the unit was made. */
  async flush(): Promise<void> {
    const { binding } = this;
    const { database, subject, storage } = binding;
    for (const { id, types, others } of this.#unlinks) await removeLinks(binding, [id], types, others);
    for (const [table, rows] of this.#inserts) {
      await inChunks(rows as LinkRow[], (chunk) =>
        database
          .insertInto(table as 'links')
          .values(chunk)
          .$call((insert) =>
            SETS.includes(table) ? insert.onConflict((conflict) => conflict.doNothing()) : insert,
          ),
      );
    }
    await this.#writeStatuses();
    await recounting(binding, [...this.#changedRows], async () => {
      await this.#writeRows();
      await this.entities.flush();
    });
    await storage.search.putMemories(database, subject, [...this.#claims.values()]);
    for (const ids of chunks([...this.refreshed])) await rankMemories(binding, await this.records(ids));
    await appendToFeed(binding, this.#feed);
    await bumpRevision(binding, [...this.#changedScopes]);
  }

  async #writeRows(): Promise<void> {
    const rows = this.heldRows().filter(({ id }) => this.#changedRows.has(id));
    const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== 'subject' && column !== 'id');
    await inChunks(rows, (chunk) =>
      this.binding.database
        .insertInto('memories')
        .values(chunk)
        .onConflict((conflict) =>
          conflict
            .columns(['subject', 'id'])
            .doUpdateSet(({ ref }) =>
              Object.fromEntries(columns.map((column) => [column, ref(`excluded.${column as 'scope'}`)])),
            ),
        ),
    );
  }

  async #writeStatuses(): Promise<void> {
    const { database, subject } = this.binding;
    const resolved = [...this.#statuses].flatMap(([id, { status }]) => (status === 'resolved' ? id : []));
    const waiting = [...this.#statuses].flatMap(([candidateId, { status, holdReason: reason }]) =>
      status === 'resolved' ? [] : { subject, candidateId, status, reason },
    );
    await inChunks(resolved, (ids) =>
      database.deleteFrom('pendingCandidates').where('subject', '=', subject).where('candidateId', 'in', ids),
    );
    await inChunks(waiting, (rows) =>
      database
        .insertInto('pendingCandidates')
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .columns(['subject', 'candidateId'])
            .doUpdateSet(({ ref }) => ({ status: ref('excluded.status'), reason: ref('excluded.reason') })),
        ),
    );
  }

  #noteDependent({ fromId, toId }: Pick<LinkRow, 'fromId' | 'toId'>): void {
    this.#dependents.set(toId, (this.#dependents.get(toId) ?? new Set<string>()).add(fromId));
  }
}

/** As a table would hold them: in the order of its key, and without a new row whose key is taken. */
function merged<Row>(held: Row[] = [], added: Row[], key: readonly (keyof Row)[]): Row[] {
  const compare = (a: Row, b: Row): number => {
    const column = key.find((column) => a[column] !== b[column]);
    return column === undefined ? 0 : a[column] < b[column] ? -1 : 1;
  };
  return [...held, ...added]
    .sort(compare)
    .filter((row, index, rows) => index === 0 || compare(rows[index - 1] as Row, row) !== 0);
}
