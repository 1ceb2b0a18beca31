import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { stableId } from '../formats/names.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { isFile } from '../storage/is-file.js';
import { defaultDatabase } from './default-database.js';

/** The fields of a bookmark that an erasure matches on. */
const namesSchema = z.looseObject({
  subject: z.string(),
  scope: z.string().default(GLOBAL_SCOPE),
  session: z.string().optional(),
  speaker: z.string().optional(),
});

/** Where one database's hooks keep their state: beside a SQLite file, or else in the user's data folder. */
export function hookFolder(database: string = defaultDatabase()): string {
  return isFile(database)
    ? `${resolve(database)}-hooks`
    : join(dirname(defaultDatabase()), `hooks-${stableId(database)}`);
}

/**
 * Removes the names and paths from the bookmarks that an erasure covers. The position in the transcript and the capture
 * setting stay, so that a running session doesn't store its erased messages again.
 */
export function blankBookmarks(
  folder: string,
  isErased: (names: z.infer<typeof namesSchema>) => boolean,
): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const bookmark = name.endsWith('.json') ? readNames(path) : undefined;
    if (!bookmark || !isErased(bookmark)) continue;
    const { subject, cursor, size, since, capture } = bookmark;
    writeFileSync(path, JSON.stringify({ transcript: '', subject, cursor, size, since, capture }));
  }
}

/** Undefined if a hook has just removed the file, or if it is not a bookmark. */
function readNames(path: string): z.infer<typeof namesSchema> | undefined {
  try {
    return namesSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
