import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database, Dialect } from '../dialect.js';
import { keyedQueue } from '../keyed-queue.js';
import { preparedQuery } from '../prepared-query.js';
import type { SearchShelfRow } from '../tables.js';
import { decodeBlock, type StoredBlock } from './block.js';
import { PassageCache } from './passage-cache.js';
import { Shelf, type ShelfKind } from './segment.js';
import { forgetWords } from './words.js';

/** Shelves of all subjects together. Past this, the least recently read are dropped. */
const MOST_BYTES = 256 * 2 ** 20;

/** An idle shelf is dropped too, so what another process erased can't linger here. */
const LONGEST_IDLE_MS = 5 * 60_000;

/** More changed blocks than this are read page by page, and the event loop gets a turn after each page. */
const MOST_BLOCKS_AT_ONCE = 128;
const BLOCKS_PER_PAGE = 32;

/** A shelf is loaded afresh once it has this many blanks, and more blanks than entries. */
const MOST_BLANKS = 4_096;

const KINDS: ShelfKind[] = ['episode', 'memory'];

type Head = Pick<SearchShelfRow, 'generation' | 'version' | 'removals'>;
type Resident = Head & { shelf: Shelf };

/** Keeps recently read shelves in memory, and brings one up to date with the database whenever it is read. */
export class ResidentShelves {
  readonly passages: PassageCache;
  readonly #residents: LRUCache<string, Resident>;
  readonly #dialect: Dialect;
  readonly #mostBytes: number;
  readonly #inTurn = keyedQueue();
  /** Updates that have not begun. Whoever comes meanwhile shares one, and still sees all that was committed before. */
  readonly #waiting = new Map<string, Promise<Shelf[]>>();

  constructor(dialect: Dialect, mostBytes: number = MOST_BYTES) {
    this.#dialect = dialect;
    this.#mostBytes = mostBytes;
    this.passages = new PassageCache(dialect);
    this.#residents = new LRUCache({
      maxSize: mostBytes,
      ttl: LONGEST_IDLE_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose: ({ shelf }, _, reason) => reason === 'set' || this.passages.close(shelf),
    });
  }

  /** A shelf for each of `kinds`. */
  read(database: Database, subject: string, kinds: ShelfKind[]): Promise<Shelf[]> {
    if (database.isTransaction) return this.#update(database, subject, kinds);
    const key = `${kinds}:${subject}`;
    const update =
      this.#waiting.get(key) ??
      this.#inTurn(subject, () => {
        this.#waiting.delete(key);
        return this.#update(database, subject, kinds);
      });
    this.#waiting.set(key, update);
    return update;
  }

  /** Takes what has just been removed out of whatever is held of a subject. */
  async purge(database: Database, subject: string): Promise<void> {
    const keys = KINDS.map((kind) => `${kind}:${subject}`);
    await this.#inTurn(subject, async () => {
      const held = KINDS.filter((kind) => this.#residents.has(`${kind}:${subject}`));
      if (held.length > 0) await this.#update(database, subject, held);
    }).catch(() => {
      // The removal is committed, so its caller must not see it fail. The next search loads the subject again.
      for (const key of keys) this.#residents.delete(key);
    });
  }

  clear(): void {
    this.#residents.clear();
  }

  async #update(database: Database, subject: string, kinds: ShelfKind[]): Promise<Shelf[]> {
    // A transaction may yet roll back, so what it sees is never kept.
    const keeps = !database.isTransaction;
    const residents = new Map(kinds.map((kind) => [kind, keeps ? this.#usable(subject, kind) : undefined]));
    for (let isPaged = true; isPaged; ) {
      const [first, second] = [residents.get(kinds[0] as ShelfKind), residents.get(kinds[1] as ShelfKind)];
      const rows = await changedBlocks(database, this.#dialect, {
        subject,
        firstKind: kinds[0] as ShelfKind,
        lastKind: kinds.at(-1) as ShelfKind,
        firstGeneration: first?.generation ?? '',
        firstVersion: first?.version ?? 0,
        lastGeneration: second?.generation ?? '',
        lastVersion: second?.version ?? 0,
      });
      isPaged = rows.length > MOST_BLOCKS_AT_ONCE;
      for (const kind of kinds) {
        const own = rows.filter((row) => row.kind === kind);
        const [head] = own;
        // Among too many rows this kind's may have been cut off, and the next round reads them.
        if (!head && isPaged) continue;
        const known = residents.get(kind);
        const isSame = known !== undefined && known.generation === head?.generation;
        if (isSame && known.version === head.version) continue;
        if (known && (!isSame || known.removals !== head.removals)) forgetWords();
        if (keeps && !isSame) this.#residents.delete(`${kind}:${subject}`);
        if (!head) {
          residents.set(kind, undefined);
          continue;
        }

        const { shelf, version: since } = isSame ? known : { shelf: new Shelf(kind), version: 0 };
        if (isPaged) await this.#absorbPages(shelf, pagesOfBlocks(database, subject, kind, since));
        else this.#absorb(shelf, own.filter((row) => row.number !== null) as StoredBlock[]);
        const resident = {
          shelf,
          generation: head.generation,
          version: head.version,
          removals: head.removals,
        };
        residents.set(kind, resident);
        if (!keeps) continue;
        this.passages.open(shelf);
        // A subject larger than the budget must not be loaded for every read, so each of its two shelves counts as half.
        this.#residents.set(`${kind}:${subject}`, resident, {
          size: Math.min(shelf.bytes, Math.floor(this.#mostBytes / 2)),
        });
      }
    }
    return kinds.map((kind) => residents.get(kind)?.shelf ?? new Shelf(kind));
  }

  #usable(subject: string, kind: ShelfKind): Resident | undefined {
    const resident = this.#residents.get(`${kind}:${subject}`);
    const { entries = [], count = 0 } = resident?.shelf ?? {};
    return entries.length - count > Math.max(MOST_BLANKS, count) ? undefined : resident;
  }

  async #absorbPages(shelf: Shelf, pages: AsyncIterable<StoredBlock[]>): Promise<void> {
    for await (const page of pages) {
      this.#absorb(shelf, page);
      await nextTurn();
    }
  }

  #absorb(shelf: Shelf, rows: StoredBlock[]): void {
    const blocks = rows.sort((a, b) => a.number - b.number).map(decodeBlock);
    this.passages.drop(shelf, shelf.absorb(...blocks));
  }
}

const BLOCK_COLUMNS = ['number', 'model', 'entries', 'postings', 'signs', 'owners'] as const;

/** One statement, so that the shelves' versions and their blocks are from the same moment. */
const changedBlocks = preparedQuery(
  (
    database,
    given: {
      subject: string;
      firstKind: ShelfKind;
      firstGeneration: string;
      firstVersion: number;
      lastKind: ShelfKind;
      lastGeneration: string;
      lastVersion: number;
    },
  ) =>
    database
      .selectFrom('searchShelves as shelf')
      .leftJoin('searchBlocks as block', (join) =>
        join
          .onRef('block.subject', '=', 'shelf.subject')
          .onRef('block.kind', '=', 'shelf.kind')
          .on(
            'block.version',
            '>',
            sql<number>`case shelf.generation
              when ${given.firstGeneration} then cast(${given.firstVersion} as bigint)
              when ${given.lastGeneration} then cast(${given.lastVersion} as bigint) else 0 end`,
          ),
      )
      .select(['shelf.kind', 'generation', 'shelf.version', 'removals', ...BLOCK_COLUMNS])
      .where('shelf.subject', '=', given.subject)
      .where('shelf.kind', 'in', [given.firstKind, given.lastKind])
      .limit(sql.lit(MOST_BLOCKS_AT_ONCE + 1)),
);

async function* pagesOfBlocks(
  database: Database,
  subject: string,
  kind: ShelfKind,
  sinceVersion: number,
): AsyncGenerator<StoredBlock[]> {
  for (let after: number | undefined = -1; after !== undefined; ) {
    const page: StoredBlock[] = await database
      .selectFrom('searchBlocks')
      .select(BLOCK_COLUMNS)
      .where('subject', '=', subject)
      .where('kind', '=', kind)
      .where('number', '>', after)
      // The sum keeps the planner on the primary key, which has the order. The index of versions would need a sort.
      .where(sql`version + 0`, '>', sinceVersion)
      .orderBy('number')
      .limit(BLOCKS_PER_PAGE)
      .execute();
    after = page[BLOCKS_PER_PAGE - 1]?.number;
    yield page;
  }
}
