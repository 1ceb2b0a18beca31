import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database, Dialect } from '../dialect.js';
import { keyedQueue } from '../keyed-queue.js';
import { type Planning, preparedQuery } from '../prepared-query.js';
import { shareEventLoop } from '../share-event-loop.js';
import type { SearchSegmentRow } from '../tables.js';
import { decodeBlock, type StoredBlock } from './block.js';
import { PassageCache } from './passage-cache.js';
import { Segment, type SegmentKind } from './segment.js';
import { forgetWords } from './words.js';

/** Segments of all subjects together. Past this, the least recently read are dropped. */
const MOST_BYTES = 256 * 2 ** 20;

/** An idle segment is dropped too, so that text which another process erased is not kept here. */
const LONGEST_IDLE_MS = 5 * 60_000;

/** More changed blocks than this are read page by page, and the event loop gets a turn after each page. */
const BLOCKS_PER_PAGE = 16;

/** A segment is loaded afresh once it has this many tombstones, and more tombstones than entries. */
const MOST_TOMBSTONES = 4_096;

/** About 2,000 short texts. Scanning that many rows costs about as much as planning a statement. */
const SMALL_SUBJECT_BYTES = 1.5 * 2 ** 20;

const KINDS: SegmentKind[] = ['episode', 'memory'];

type Head = Pick<SearchSegmentRow, 'generation' | 'version' | 'removals'>;
type Cached = Head & { segment: Segment };

/** Keeps recently read segments in memory, and brings one up to date with the database whenever it is read. */
export class SegmentCache implements Planning {
  readonly dialect: Dialect;
  readonly passages: PassageCache;
  readonly #cache: LRUCache<string, Cached>;
  readonly #mostBytes: number;
  readonly #inTurn = keyedQueue();
  /** Updates that are queued. Readers who arrive before one begins share it, and still see every earlier commit. */
  readonly #waiting = new Map<string, Promise<Segment[]>>();

  constructor(dialect: Dialect, mostBytes: number = MOST_BYTES) {
    this.dialect = dialect;
    this.#mostBytes = mostBytes;
    this.passages = new PassageCache(this);
    this.#cache = new LRUCache({
      maxSize: mostBytes,
      ttl: LONGEST_IDLE_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose: ({ segment }, _, reason) => reason === 'set' || this.passages.close(segment),
    });
  }

  /** A segment for each of `kinds`. */
  read(database: Database, subject: string, kinds: SegmentKind[]): Promise<Segment[]> {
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
      const held = KINDS.filter((kind) => this.#cache.has(`${kind}:${subject}`));
      if (held.length > 0) await this.#update(database, subject, held);
    }).catch(() => {
      // The removal is committed, so its caller must not see it fail. The next search loads the subject again.
      for (const key of keys) this.#cache.delete(key);
    });
  }

  isSmall(subject: string): boolean {
    const [episodes, memories] = KINDS.map((kind) => this.#cache.peek(`${kind}:${subject}`)?.segment.bytes);
    return episodes !== undefined && episodes + (memories ?? 0) <= SMALL_SUBJECT_BYTES;
  }

  clear(): void {
    this.#cache.clear();
  }

  async #update(database: Database, subject: string, kinds: SegmentKind[]): Promise<Segment[]> {
    // A transaction may yet roll back, so what it sees is never kept.
    const keeps = !database.isTransaction;
    const cache = new Map(kinds.map((kind) => [kind, keeps ? this.#usable(subject, kind) : undefined]));
    for (let isPaged = true; isPaged; ) {
      const [first, second] = [cache.get(kinds[0] as SegmentKind), cache.get(kinds[1] as SegmentKind)];
      const rows = await changedBlocks(database, this, {
        subject,
        firstKind: kinds[0] as SegmentKind,
        lastKind: kinds.at(-1) as SegmentKind,
        firstGeneration: first?.generation ?? '',
        firstVersion: first?.version ?? 0,
        lastGeneration: second?.generation ?? '',
        lastVersion: second?.version ?? 0,
      });
      isPaged = rows.length > BLOCKS_PER_PAGE;
      for (const kind of kinds) {
        const own = rows.filter((row) => row.kind === kind);
        const [head] = own;
        // Among too many rows this kind's may have been cut off, and the next round reads them.
        if (!head && isPaged) continue;
        const known = cache.get(kind);
        const isSame = known !== undefined && known.generation === head?.generation;
        if (isSame && known.version === head.version) continue;
        if (known && (!isSame || known.removals !== head.removals)) forgetWords();
        if (keeps && !isSame) this.#cache.delete(`${kind}:${subject}`);
        if (!head) {
          cache.set(kind, undefined);
          continue;
        }

        const { segment, version: since } = isSame ? known : { segment: new Segment(kind), version: 0 };
        if (isPaged) await this.#applyPages(segment, pagesOfBlocks(database, subject, kind, since));
        else this.#applyBlocks(segment, own.filter((row) => row.number !== null) as StoredBlock[]);
        const cached = {
          segment,
          generation: head.generation,
          version: head.version,
          removals: head.removals,
        };
        cache.set(kind, cached);
        if (!keeps) continue;
        this.passages.open(segment);
        // A subject larger than the budget must not be loaded for every read, so each of its two segments counts as half.
        this.#cache.set(`${kind}:${subject}`, cached, {
          size: Math.min(segment.bytes, Math.floor(this.#mostBytes / 2)),
        });
      }
    }
    return kinds.map((kind) => cache.get(kind)?.segment ?? new Segment(kind));
  }

  #usable(subject: string, kind: SegmentKind): Cached | undefined {
    const cached = this.#cache.get(`${kind}:${subject}`);
    const { entries = [], count = 0 } = cached?.segment ?? {};
    return entries.length - count > Math.max(MOST_TOMBSTONES, count) ? undefined : cached;
  }

  async #applyPages(segment: Segment, pages: AsyncIterable<StoredBlock[]>): Promise<void> {
    for await (const page of pages) {
      this.#applyBlocks(segment, page);
      await shareEventLoop();
    }
  }

  #applyBlocks(segment: Segment, rows: StoredBlock[]): void {
    const blocks = rows.sort((a, b) => a.number - b.number).map(decodeBlock);
    this.passages.drop(segment, segment.applyBlocks(...blocks));
  }
}

const BLOCK_COLUMNS = ['number', 'model', 'entries', 'postings', 'signs', 'owners'] as const;

/** One statement, so that the segments' versions and their blocks are from the same moment. */
const changedBlocks = preparedQuery(
  (
    database,
    given: {
      subject: string;
      firstKind: SegmentKind;
      firstGeneration: string;
      firstVersion: number;
      lastKind: SegmentKind;
      lastGeneration: string;
      lastVersion: number;
    },
  ) =>
    database
      .selectFrom('searchShelves as segment')
      .leftJoin('searchBlocks as block', (join) =>
        join
          .onRef('block.subject', '=', 'segment.subject')
          .onRef('block.kind', '=', 'segment.kind')
          .on(
            'block.version',
            '>',
            sql<number>`case segment.generation
              when ${given.firstGeneration} then cast(${given.firstVersion} as bigint)
              when ${given.lastGeneration} then cast(${given.lastVersion} as bigint) else 0 end`,
          ),
      )
      .select(['segment.kind', 'generation', 'segment.version', 'removals', ...BLOCK_COLUMNS])
      .where('segment.subject', '=', given.subject)
      .where('segment.kind', 'in', [given.firstKind, given.lastKind])
      .limit(sql.lit(BLOCKS_PER_PAGE + 1)),
);

async function* pagesOfBlocks(
  database: Database,
  subject: string,
  kind: SegmentKind,
  sinceVersion: number,
): AsyncGenerator<StoredBlock[]> {
  for (let after: number | undefined = -1; after !== undefined; ) {
    const page: StoredBlock[] = await database
      .selectFrom('searchBlocks')
      .select(BLOCK_COLUMNS)
      .where('subject', '=', subject)
      .where('kind', '=', kind)
      .where('number', '>', after)
      // `+ 0` stops the planner from using the index of versions, which would need a sort. The primary key has the order.
      .where(sql`version + 0`, '>', sinceVersion)
      .orderBy('number')
      .limit(BLOCKS_PER_PAGE)
      .execute();
    after = page[BLOCKS_PER_PAGE - 1]?.number;
    yield page;
  }
}
