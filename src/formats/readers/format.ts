import type { Metadata } from '../../memory/records/episode.js';
import type { Draft } from '../../memory/records/statement.js';
import type { Origin, Role } from '../../memory/vocabulary.js';
import { type Authorship, asQuoted } from '../messages/authorship.js';
import { joined, label } from '../messages/fields.js';
import { UNCLOSED_SPAN } from '../messages/read-message.js';
import type { FormatName, ImportOptions } from '../schemas.js';
import type { Source } from '../sources/source.js';
import { readJsonRecords } from '../text/json-records.js';
import type { TextFile } from '../text/text-file.js';

/** A message, a section of a note or a ready-made memory, with whichever ids its file gives it. */
export interface ImportEntry {
  type: 'entry';
  /** Its position in the file, for error messages, such as "line 12". */
  where: string;
  conversation?: string;
  /** Distinguishes the unnamed conversations of one file. */
  thread?: number;
  id?: string;
  role: Role;
  name?: string;
  text: string;
  /** As the file spells it. */
  at?: string | number;
  /** When this version of it was written, if the file says. */
  editedAt?: string | number;
  metadata?: Metadata;
  /** By default it follows from the role. */
  origin?: Origin;
  /** It is from a coding agent's run that a program started, as with `claude -p`. */
  isHeadless?: boolean;
  /** If set, the text is staged directly as a memory with these fields, without extraction. */
  memory?: Omit<Draft, 'claim'>;
}

export type SkipReason =
  | 'already imported'
  | 'erased'
  | 'older copy'
  | 'damaged'
  | 'no text'
  | 'not dialogue'
  | 'tool traffic'
  | 'written by the host'
  | 'subagent'
  | 'abandoned branch'
  | 'repeated in the file'
  | 'marked do not remember'
  | 'system notice'
  | 'media or deleted'
  | 'no longer active'
  | 'another user'
  | 'template'
  | 'code or comment'
  | 'evidence missing'
  | 'unknown kind of record'
  | 'file of another kind';

/** What a reader yields: an entry, or a report of something that it skipped, couldn't read or had to guess. */
export type ImportItem =
  | ImportEntry
  // A skipped record's date still helps to infer the file's order of day and month.
  | { type: 'skip'; reason: SkipReason; count: number; at?: string; where?: string }
  | { type: 'damage'; where: string; message: string }
  | { type: 'warning'; message: string };

export type ReadOptions = ImportOptions & { signal?: AbortSignal };

/** A kind of file that can be imported. CONTRIBUTING.md shows how to add one. */
export interface Format {
  readonly name: FormatName;
  /** Completes "It looks like …". */
  readonly description: string;
  /** It is a chat between people, and doesn't say which of them is the user. */
  readonly hasParticipants?: boolean;
  /** One file need not include the user, as with a note or one day of a channel. */
  readonly mayLackUser?: boolean;
  /** For JSON formats: whether a record belongs to this format. */
  matchesRecord?(value: unknown): boolean;
  /** For other formats: whether the start of the file looks like this one. */
  matchesText?(file: TextFile): boolean;
  read(file: TextFile, options: ReadOptions): AsyncIterable<ImportItem>;
}

export function skip(reason: SkipReason, count = 1): Extract<ImportItem, { type: 'skip' }> {
  return { type: 'skip', reason, count };
}

export function damage(where: string, message: string): ImportItem {
  return { type: 'damage', where, message };
}

export function warning(message: string): ImportItem {
  return { type: 'warning', message };
}

/** Calls `read` for each valid record of a JSON file, and reports the others as damaged. */
export async function* eachRecord(
  file: TextFile,
  read: (value: unknown, where: string, index: number) => Iterable<ImportItem>,
): AsyncGenerator<ImportItem> {
  let index = 0;
  for await (const { value, where, problem } of readJsonRecords(file)) {
    if (problem === undefined) yield* read(value, where, index++);
    else yield damage(where, problem);
  }
}

/**
 * A message's entry, and another for any text that it quotes. If it has neither, it is skipped with the reason
 * `ifEmpty`.
 */
export function entriesOf(
  message: Omit<ImportEntry, 'type' | 'text'>,
  { own, quoted = [], dropped, cutShort, author }: Partial<Authorship> & { own: string; author?: string },
  ifEmpty: SkipReason = 'no text',
): ImportItem[] {
  const items: ImportItem[] = [];
  const quotation = joined(quoted);
  if (own.trim() !== '') items.push({ type: 'entry', ...message, text: own.trim() });
  if (quotation !== '')
    items.push({ type: 'entry', ...message, ...asQuoted(message.id, author), text: quotation });
  if (dropped) items.push(skip('written by the host'));
  if (items.length === 0) items.push(skip(ifEmpty));
  if (cutShort) items.push(warning(`${UNCLOSED_SPAN}.`));
  return items;
}

/**
 * Wraps a reader of a file that many files of an export share, such as its list of members, so that an import reads it
 * once. The import is identified by its options object, and only the result for the latest file is kept.
 */
export function oncePerImport<Result>(
  read: (shared: Source, options: ReadOptions) => Promise<Result>,
): (shared: Source, options: ReadOptions) => Promise<Result> {
  const latest = new WeakMap<ReadOptions, { name: string; result: Result }>();
  return async (shared, options) => {
    const known = latest.get(options);
    if (known?.name === shared.name) return known.result;
    const result = await read(shared, options);
    latest.set(options, { name: shared.name, result });
    return result;
  };
}

/** The speaker of a message whose sender has no name. Without one, the message would count as the user's. */
export const DELETED_ACCOUNT = 'Deleted account';

/** An edge of another program's graph, as a sentence. */
export function relationEntry(
  edge: [unknown, unknown, unknown],
  where: string,
  conversation?: string,
): ImportItem {
  const [from, relation, to] = edge.map(label);
  if (!from || !relation || !to) return damage(where, 'a relation needs a source, a type and a target');
  const words = relation.replace(/(\p{Ll})(\p{Lu})|_+/gu, '$1 $2').toLowerCase();
  return {
    type: 'entry',
    where,
    conversation,
    role: 'user',
    origin: 'import',
    text: `${from} ${words} ${to}`,
    memory: { kind: 'relation', entity: from, predicate: words.replace(/\s+/g, '_'), objectEntity: to },
  };
}
