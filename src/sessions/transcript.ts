import type { Metadata } from '../memory/records/episode.js';
import type { CodingClient, Role } from '../memory/vocabulary.js';

/** What a person typed, or the agent replied, under the id that `import` would give it. */
export interface Said {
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
  events: (Said | Step)[];
  /** Where the next read starts, in the reader's own unit. Events that are read twice are stored once. */
  cursor: number;
  /** The byte offsets of the records that could not be read. */
  damaged: number[];
}

export type TranscriptReader = (path: string, cursor: number) => Promise<TranscriptPage>;
