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
import { deleteFrom, insertMissing, insertRows, selectFrom, upsertRows } from './queries.js';
import { type Change, type MemoryRecord, type MemoryRows, readMemoryRows, toRecord } from './records.js';
import { RowCache } from './row-cache.js';
import { rankMemories } from './surfaces.js';
import { recounting } from './totals.js';

/** Tables in which a duplicate row is ignored. */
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
 * An in-memory copy of the part of a subject's ledger that some decisions touch. Each row is read once, reads see the
 * unit's own changes, and `flush` writes them with one statement for each table. For a dry run, don't flush.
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
    this.binding = binding;
    this.entities = new EntityChanges(binding);
    this.candidates = RowCache.by('id', (ids) => loadCandidates(binding, ids));
    this.episodes = RowCache.by('id', (ids) => loadEpisodeRows(asOwner(binding), ids));
    const resolutions = selectFrom(binding, 'resolutions').selectAll();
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
  loadedRows(): MemoryRow[] {
    return [...this.#rows.memories.values()];
  }

  /** The memories that were derived from any of these, which the unit must hold. */
  async derivedFrom(sourceIds: string[]): Promise<string[]> {
    if (sourceIds.some((id) => !this.#dependentsRead.has(id))) {
      // Read the dependents of every loaded memory, to save later candidates a query.
      const unread = [...this.#rows.memories.keys()].filter((id) => !this.#dependentsRead.has(id));
      const links = selectFrom(this.binding, 'links')
        .select(['fromId', 'toId'])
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

  /** Makes new evidence visible to the unit's reads. The caller inserts its rows. */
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

  /** Makes `flush` raise this scope's revision. */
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
      const insert = SETS.includes(table) ? insertMissing : insertRows;
      await insert(binding, table as 'links', rows as LinkRow[]);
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
    const rows = this.loadedRows().filter(({ id }) => this.#changedRows.has(id));
    await upsertRows(this.binding, 'memories', ['id'], rows);
  }

  async #writeStatuses(): Promise<void> {
    const { subject } = this.binding;
    const resolved = [...this.#statuses].flatMap(([id, { status }]) => (status === 'resolved' ? id : []));
    const waiting = [...this.#statuses].flatMap(([candidateId, { status, holdReason: reason }]) =>
      status === 'resolved' ? [] : { subject, candidateId, status, reason },
    );
    await inChunks(resolved, (ids) =>
      deleteFrom(this.binding, 'pendingCandidates').where('candidateId', 'in', ids),
    );
    await upsertRows(this.binding, 'pendingCandidates', ['candidateId'], waiting);
  }

  #noteDependent({ fromId, toId }: Pick<LinkRow, 'fromId' | 'toId'>): void {
    this.#dependents.set(toId, (this.#dependents.get(toId) ?? new Set<string>()).add(fromId));
  }
}

/** Merges rows as a table would: sorted by key, and ignoring an added row whose key exists. */
function merged<Row>(held: Row[] = [], added: Row[], key: readonly (keyof Row)[]): Row[] {
  const compare = (a: Row, b: Row): number => {
    const column = key.find((column) => a[column] !== b[column]);
    return column === undefined ? 0 : a[column] < b[column] ? -1 : 1;
  };
  return [...held, ...added]
    .sort(compare)
    .filter((row, index, rows) => index === 0 || compare(rows[index - 1] as Row, row) !== 0);
}
