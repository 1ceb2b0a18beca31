import type { Entry } from '../../formats/readers/format.js';
import { type Fields, fields, list, text } from '../../formats/readers/shared/fields.js';
import type { CodingClient } from '../../memory/vocabulary.js';
import type { Step, Todo } from '../transcript.js';

/** An event, and the byte at which its line starts. */
export interface Logged {
  offset: number;
  event: Entry | Step;
}

/** Makes events of the lines of one client's transcript. */
export interface SessionLog {
  readonly client: CodingClient;
  readonly isHeadless: boolean;
  read(line: Fields, offset: number): void;
  finish(): Logged[];
}

const CLOSED = ['completed', 'cancelled', 'deleted'];

/** The clients agree on the names of a to-do's states. */
export function isOpen(status: unknown): boolean {
  return !CLOSED.includes(status as string);
}

/** A client's list of to-dos, each of which has its words under `key`. */
export function todosIn(items: unknown, key: string): Todo[] {
  return list(items)
    .map(fields)
    .flatMap((item) => {
      const words = text(item[key]);
      return words ? { text: words, isOpen: isOpen(item.status) } : [];
    });
}
