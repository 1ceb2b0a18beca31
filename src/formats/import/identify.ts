import { LRUCache } from 'lru-cache';
import type { StoredVersion } from '../../ledger/episodes/match-messages.js';
import type { Metadata } from '../../memory/records/episode.js';
import { parseInstant } from '../../memory/time.js';
import { fitName, numbering, stableId } from '../names.js';
import type { ImportEntry } from '../readers/format.js';
import type { SaidTime } from './read-entries.js';

/** An entry with its time parsed, and its fingerprint. */
export interface Timed extends Omit<ImportEntry, 'at' | 'editedAt'> {
  at: SaidTime | undefined;
  fingerprint: string;
}

/** A hash of who said what, and when. `time` is the `key` of its `SaidTime`. */
export function fingerprintOf({ role, name, text, memory }: ImportEntry, time: number | undefined): string {
  return stableId(
    role,
    name?.normalize(),
    memory ? undefined : time,
    text.normalize().replace(/\s+/g, ' ').trim(),
  );
}

export interface Identified extends Timed {
  conversation: string;
  id: string;
  /** Whether different text under the same id is an edit, as opposed to an unrelated message from another file. */
  editable: boolean;
  /** The project that it belongs to, where that is not the importer's scope. */
  scope?: string;
}

/** An unnamed conversation is named after the user's first message, if that comes within this many. */
const MAX_PREAMBLE = 100;

/** Duplicates are detected within this many recent conversations, which bounds the memory used. */
const MAX_CONVERSATIONS = 1_000;

/**
 * Assigns conversations and ids to one file's entries. They must be the same for a renamed or longer copy of the file,
 * so any that the file lacks are derived from the content and never from a position.
 */
export class Identifier {
  readonly #given: string | undefined;
  readonly #openings = numbering();
  readonly #seen = new LRUCache<string, { ids: Map<string, string>; numbered: (key: string) => string }>({
    max: MAX_CONVERSATIONS,
    memoMethod: () => ({ ids: new Map(), numbered: numbering() }),
  });
  readonly #threads = new LRUCache<number, string>({ max: MAX_CONVERSATIONS });
  #preamble: Timed[] = [];

  constructor(conversation: string | undefined) {
    this.#given = conversation;
  }

  /** Returns the entries that can be identified now, with `undefined` for each duplicate within the file. */
  push(entry: Timed): (Identified | undefined)[] {
    const thread = entry.thread ?? 0;
    const ready = (this.#preamble[0]?.thread ?? 0) === thread ? [] : this.flush();
    const conversation = entry.conversation ?? this.#threads.get(thread);
    if (conversation !== undefined) return [...ready, this.#identify(entry, conversation)];
    this.#preamble.push(entry);
    const named = entry.role === 'user' || this.#preamble.length === MAX_PREAMBLE;
    return named ? [...ready, ...this.flush()] : ready;
  }

  flush(): (Identified | undefined)[] {
    const entries = this.#preamble.splice(0);
    const opening = entries.at(-1);
    if (!opening) return [];
    const conversation = this.#openings(this.#given ?? `chat-${stableId(opening.id, opening.fingerprint)}`);
    this.#threads.set(opening.thread ?? 0, conversation);
    return entries.map((entry) => this.#identify(entry, conversation));
  }

  #identify(entry: Timed, name: string): Identified | undefined {
    const conversation = fitName(name);
    const { ids, numbered } = this.#seen.memo(conversation);
    if (entry.id === undefined)
      return { ...entry, conversation, id: numbered(entry.fingerprint), editable: false };

    // A numeric conversation id is not unique across files, so a change under one doesn't count as an edit.
    const stated = {
      ...entry,
      conversation,
      id: fitName(entry.id),
      editable: /\D/.test(entry.conversation ?? ''),
    };
    const identified =
      (ids.get(stated.id) ?? entry.fingerprint) === entry.fingerprint ? stated : withUniqueId(stated);
    if (ids.has(identified.id)) return undefined;
    ids.set(identified.id, entry.fingerprint);
    return identified;
  }
}

/** The entry with its fingerprint added to its id, for when a different message has that id. */
export function withUniqueId(entry: Identified): Identified {
  return { ...entry, id: fitName(`${entry.id}~${entry.fingerprint}`) };
}

/** The metadata key for when an imported version of a record was written. */
export const EDITED = 'edited';

/** Whether other text under a known id is an earlier state of the record, rather than an edit of it. */
export function isOlderCopy({ at, metadata }: Identified, stored: StoredVersion): boolean {
  const [edited, storedEdited] = [editedAt(metadata), editedAt(stored.metadata)];
  // A note may be dated in the future, so never compare an edit time with the stored message's `saidAt`.
  if (edited !== undefined && storedEdited === undefined) return false;
  const [ours, theirs] = [edited ?? parseInstant(at?.iso ?? '')?.ms, storedEdited ?? stored.saidAt];
  return ours === undefined || theirs === null || ours === theirs ? stored.hadThisText : ours < theirs;
}

function editedAt(metadata: Metadata = {}): number | undefined {
  return parseInstant(String(metadata[EDITED]))?.ms;
}
