import { type Fields, fields, list, text } from '../formats/messages/fields.js';
import type { ImportEntry } from '../formats/readers/format.js';
import type { Metadata } from '../memory/records/episode.js';
import type { CodingClient, Role } from '../memory/vocabulary.js';

/** What a person typed, or the agent replied, under the id that `import` would give it. */
export interface TranscriptMessage {
  type: 'message';
  id: string;
  role: Role;
  /** Set for pasted and host-made text. */
  name?: string;
  text: string;
  at?: string;
  /** With `cwd` and `branch`, if the client notes them. */
  metadata?: Metadata;
}

/** A shell command that ran to its end. One that the user refused or interrupted is left out. */
export interface Run {
  type: 'run';
  id: string;
  command: string;
  failed: boolean;
  /** Read for the kind of failure, and never stored. */
  output: string;
  at?: string;
}

/** A file was written. */
export interface Edit {
  type: 'edit';
  path: string;
  at?: string;
}

export interface Todo {
  /** For clients that change one to-do at a time. */
  id?: string;
  text: string;
  isOpen: boolean;
}

/** The agent's whole to-do list, or a change to one of its items. */
export type Planning =
  | { type: 'todos'; todos: Todo[]; at?: string }
  | { type: 'todo'; id: string; text?: string; isOpen: boolean; at?: string };

export type Step = Run | Edit | Planning;

/** Part of a coding agent's session, in a shape that is the same for every client. */
export interface TranscriptPage {
  client: CodingClient;
  /** The session's id, if the transcript states it. */
  conversation?: string;
  /** A program started the session, as with `claude -p`, so its prompts are not a person's. */
  isHeadless: boolean;
  /** In the order in which they happened. */
  events: (TranscriptMessage | Step)[];
  /** Where the next read starts, in the reader's own unit. Events that are read twice are stored once. */
  cursor: number;
  /** The byte offsets of the records that could not be read. */
  damaged: number[];
}

export type TranscriptReader = (path: string, cursor: number) => Promise<TranscriptPage>;

/** An event, and the byte offset of its line. */
export interface LoggedEvent {
  offset: number;
  event: ImportEntry | Step;
}

/** Turns the lines of one client's transcript into events. */
export interface SessionLog {
  readonly client: CodingClient;
  readonly isHeadless: boolean;
  read(line: Fields, offset: number): void;
  finish(): LoggedEvent[];
}

const CLOSED = ['completed', 'cancelled', 'deleted'];

/** Whether a to-do is open. All the clients use the same names for its states. */
export function isOpen(status: unknown): boolean {
  return !CLOSED.includes(status as string);
}

/** Reads a client's list of to-dos. `key` is the field that has each one's text. */
export function todosIn(items: unknown, key: string): Todo[] {
  return list(items)
    .map(fields)
    .flatMap((item) => {
      const words = text(item[key]);
      return words ? { text: words, isOpen: isOpen(item.status) } : [];
    });
}

/**
 * Pages a transcript by time, for clients that rewrite the file so that byte offsets don't last. The cursor is the time
 * of the last prompt, whose turn may not be over.
 */
export function timedPage(
  all: TranscriptPage['events'],
  from: number,
): Pick<TranscriptPage, 'events' | 'cursor'> {
  const timeOf = (event?: { at?: string }): number => Date.parse(event?.at ?? '') || from;
  const events = all.filter((event) => timeOf(event) >= from);
  return {
    events,
    cursor: timeOf(events.findLast((event) => event.type === 'message' && event.role === 'user')),
  };
}

/** The files that a patch in the `apply_patch` format changes. */
export function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return Array.from(headers, ([, path = '']) => path.trim());
}
