import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { stableId } from '../../formats/names.js';

/** The same as Claude Code's retention of transcripts. */
const RETENTION_MS = 30 * 86_400_000;

const sessionSchema = z.object({
  transcript: z.string(),
  client: z.string().optional(),
  session: z.string().optional(),
  subject: z.string(),
  scope: z.string().optional(),
  speaker: z.string().optional(),
  /** The folder in which the session started, the top of its repository, and its branch now. */
  folder: z.string().optional(),
  root: z.string().optional(),
  branch: z.string().optional(),
  /** `all` captures headless runs too. */
  capture: z.union([z.boolean(), z.literal('all')]).optional(),
});
type MarkedSession = z.infer<typeof sessionSchema>;

const progressSchema = z.object({
  cursor: z.int().min(0),
  /** The transcript's size when it was last read. */
  size: z.int().optional(),
  /** The byte at which the last damaged line that was reported starts. */
  lastDamaged: z.int().optional(),
  /** Messages before this time are not captured, because capture was off. */
  since: z.number().optional(),
  hasSwitchedBranch: z.boolean().optional(),
});

const bookmarkSchema = sessionSchema.extend(progressSchema.shape);
/** How far a transcript has been captured, and for whom. It holds none of its text. */
export type Bookmark = z.infer<typeof bookmarkSchema>;

type Key = Pick<Bookmark, 'subject' | 'transcript'>;

/**
 * Bookmarks are files, so that they can be written while the database is locked. Messages have ids, so a bookmark that
 * is lost or set back by a race only causes them to be read again.
 */
export class Bookmarks {
  constructor(private readonly folder: string) {}

  find(key: Key): Bookmark | undefined {
    return read(this.#pathOf(key));
  }

  /** Notes that a transcript is in use, and keeps its progress. */
  mark(session: MarkedSession): Bookmark {
    const earlier = this.find(session);
    const resumes = earlier?.capture === false && session.capture !== false;
    const hasSwitchedBranch = earlier && (earlier.hasSwitchedBranch || earlier.branch !== session.branch);
    const marked = {
      cursor: 0,
      ...earlier,
      ...session,
      hasSwitchedBranch,
      ...(resumes && { since: Date.now() }),
    };
    this.#save(marked);
    return marked;
  }

  /** Records how far a transcript has been read, without overwriting what a hook has marked meanwhile. */
  advance(bookmark: Bookmark, progress: z.infer<typeof progressSchema>): void {
    this.#save({ ...bookmark, ...this.find(bookmark), ...progress });
  }

  #save(bookmark: Bookmark): void {
    const path = this.#pathOf(bookmark);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(bookmark));
    renameSync(`${path}.${process.pid}`, path);
  }

  /** The bookmarks whose transcripts have unread text. It also deletes expired bookmarks and `.told` files. */
  behind(): Bookmark[] {
    if (!existsSync(this.folder)) return [];
    const paths = readdirSync(this.folder).flatMap((name) =>
      /\.(?:json|told)$/.test(name) ? join(this.folder, name) : [],
    );
    return paths.flatMap((path) => {
      const bookmark = read(path);
      if (bookmark && isBehind(bookmark)) return bookmark;
      const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (touchedAt < Date.now() - RETENTION_MS) rmSync(path, { force: true });
      return [];
    });
  }

  #pathOf({ subject, transcript }: Key): string {
    return join(this.folder, `${stableId(subject, transcript)}.json`);
  }
}

/** Whether a transcript has unread text. False if the file doesn't exist. */
export function isBehind({ transcript, cursor, size = cursor, capture }: Bookmark): boolean {
  if (capture === false) return false;
  try {
    const file = statSync(transcript);
    return file.isFile() && file.size !== size;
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
