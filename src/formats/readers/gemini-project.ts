import type { ImportOptions } from '../schemas.js';
import type { Source } from '../sources/source.js';
import { readJsonRecords } from '../text/json-records.js';
import { openTextFile } from '../text/text-file.js';
import { fields, text } from './shared/fields.js';

/** What Gemini CLI keeps beside a project's sessions, and a session's own file doesn't say. */
export interface GeminiProject {
  folder: string;
  /** The sessions and prompts of its terminal's history. A run of `gemini -p` leaves nothing there. */
  typedIn: Set<string | undefined>;
  typed: Set<string | undefined>;
}

/** A project has many sessions, so an import reads its history once. */
const lastRead = new WeakMap<ImportOptions, { marker: string; project: GeminiProject }>();

/** Undefined for a session that was copied out of Gemini CLI's folder. */
export async function projectOf(source: Source, options: ImportOptions): Promise<GeminiProject | undefined> {
  const marker = await source.nearby?.('../.project_root');
  if (!marker) return undefined;
  const known = lastRead.get(options);
  if (known?.marker === marker.name) return known.project;

  const folder = (await openTextFile(marker)).head.trim();
  const project: GeminiProject = { folder, typedIn: new Set(), typed: new Set() };
  const history = await source.nearby?.('../logs.json');
  for await (const { value } of history ? readJsonRecords(await openTextFile(history)) : []) {
    const { sessionId, message } = fields(value);
    project.typedIn.add(text(sessionId));
    project.typed.add(text(message)?.trim());
  }
  lastRead.set(options, { marker: marker.name, project });
  return project;
}
