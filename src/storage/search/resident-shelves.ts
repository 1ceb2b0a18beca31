import { LRUCache } from 'lru-cache';
import type { Database } from '../dialect.js';
import { decodeBlock } from './block.js';
import { Shelf, type ShelfKind } from './shelf.js';

/** Shelves of all subjects together. Past this, the least recently read are dropped. */
const MOST_BYTES = 256 * 2 ** 20;

/** An idle shelf is dropped too, so what another process erased can't linger here. */
export const LONGEST_IDLE_MS = 5 * 60_000;

interface Resident {
  shelf: Shelf;
  generation: string;
  version: number;
}

/** Keeps recently read shelves in memory, and brings one up to date with the database whenever it is read. */
export class ResidentShelves {
  readonly #residents: LRUCache<string, Resident>;
  readonly #mostBytes: number;

  constructor(mostBytes: number = MOST_BYTES) {
    this.#mostBytes = mostBytes;
    this.#residents = new LRUCache({
      maxSize: mostBytes,
      ttl: LONGEST_IDLE_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    });
  }

  async read(database: Database, subject: string, kind: ShelfKind): Promise<Shelf> {
    const key = `${kind}:${subject}`;
    // A transaction may yet roll back, so what it sees is never kept.
    const known = database.isTransaction ? undefined : this.#residents.get(key);
    const rows = await changedBlocks(database, subject, kind, known);
    const [head] = rows;
    if (!head) {
      this.#residents.delete(key);
      return new Shelf();
    }

    const { generation } = head;
    const resident =
      known?.generation === generation ? known : { shelf: new Shelf(), generation, version: 0 };
    // Another read may have brought it further in the meantime.
    if (head.shelfVersion <= resident.version) return resident.shelf;
    for (const row of rows) {
      if (row.number !== null) resident.shelf.absorb(decodeBlock(row as Parameters<typeof decodeBlock>[0]));
    }
    resident.version = head.shelfVersion;
    if (!database.isTransaction) {
      // A subject larger than the budget must not be loaded for every read, so each of its two shelves counts as half.
      this.#residents.delete(key);
      this.#residents.set(key, resident, { size: Math.min(resident.shelf.bytes, this.#mostBytes / 2) });
    }
    return resident.shelf;
  }

  forget(subject: string, kind: ShelfKind): void {
    this.#residents.delete(`${kind}:${subject}`);
  }

  clear(): void {
    this.#residents.clear();
  }
}

/** One statement, so that the shelf's version and its blocks are from the same moment. */
function changedBlocks(database: Database, subject: string, kind: ShelfKind, known: Resident | undefined) {
  return database
    .selectFrom('searchShelves as shelf')
    .leftJoin('searchBlocks as block', (join) =>
      join
        .onRef('block.subject', '=', 'shelf.subject')
        .onRef('block.kind', '=', 'shelf.kind')
        .on('block.version', '>', (when) =>
          when
            .case()
            .when('shelf.generation', '=', known?.generation ?? '')
            .then(when.cast<number>(when.val(known?.version ?? 0), 'bigint'))
            .else(0)
            .end(),
        ),
    )
    .select(['shelf.generation', 'shelf.version as shelfVersion'])
    .select(['number', 'model', 'completeFor', 'entries', 'postings', 'signs', 'owners'])
    .where('shelf.subject', '=', subject)
    .where('shelf.kind', '=', kind)
    .execute()
    .then((rows) => rows.sort((a, b) => (a.number ?? 0) - (b.number ?? 0)));
}
