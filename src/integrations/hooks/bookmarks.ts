import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { digest } from '../../formats/digest.js';
import { isFile } from '../../storage/is-file.js';
import { defaultDatabase } from '../../store/default-database.js';

/** Claude Code deletes a transcript after as long. */
const KEPT_MS = 30 * 86_400_000;

const bookmarkSchema = z.object({
  transcript: z.string(),
  session: z.string().optional(),
  subject: z.string(),
  scope: z.string().optional(),
  speaker: z.string().optional(),
  cursor: z.int().min(0),
});
/** How far a transcript has been captured, and for whom. It holds none of its text. */
export type Bookmark = z.infer<typeof bookmarkSchema>;

/** Where one database's hooks keep their state: beside a SQLite file, or else in the user's data folder. */
export function hookFolder(database: string = defaultDatabase()): string {
  return isFile(database)
    ? `${resolve(database)}-hooks`
    : join(dirname(defaultDatabase()), `hooks-${digest(database)}`);
}

/**
 * Bookmarks are files, so that one can be left while the database is locked. Messages have ids, so a bookmark
 * that is lost, or set back by a race, costs only the time to read them again.
 */
export class Bookmarks {
  constructor(private readonly folder: string) {}

  /** Notes that a transcript is in use, and keeps its cursor. */
  mark(bookmark: Omit<Bookmark, 'cursor'>): Bookmark {
    const marked = { ...bookmark, cursor: read(this.#pathOf(bookmark))?.cursor ?? 0 };
    this.save(marked);
    return marked;
  }

  save(bookmark: Bookmark): void {
    const path = this.#pathOf(bookmark);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(bookmark));
    renameSync(`${path}.${process.pid}`, path);
  }

  /** Those whose transcripts have more to read. Old ones are dropped on the way. */
  behind(): Bookmark[] {
    const paths = readdirSync(this.folder).flatMap((name) =>
      name.endsWith('.json') ? join(this.folder, name) : [],
    );
    return paths.flatMap((path) => {
      const bookmark = read(path);
      if (bookmark && isBehind(bookmark)) return bookmark;
      const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (touchedAt < Date.now() - KEPT_MS) rmSync(path, { force: true });
      return [];
    });
  }

  #pathOf({ subject, transcript }: Omit<Bookmark, 'cursor'>): string {
    return join(this.folder, `${digest(subject, transcript)}.json`);
  }
}

/** A transcript may not exist yet, or any more. */
export function isBehind({ transcript, cursor }: Bookmark): boolean {
  try {
    const file = statSync(transcript);
    return file.isFile() && file.size !== cursor;
  } catch {
    return false;
  }
}

function read(path: string): Bookmark | undefined {
  try {
    return bookmarkSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
