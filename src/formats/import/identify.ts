import { LRUCache } from 'lru-cache';
import type { StoredVersion } from '../../ledger/episodes/match-messages.js';
import type { Metadata } from '../../memory/records/episode.js';
import { parseInstant } from '../../memory/time.js';
import { fitName, numbering, stableId } from '../names.js';
import type { Entry } from '../readers/format.js';
import type { SaidTime } from './read-entries.js';

/** An entry whose time has been read. `fingerprint` stands for who said what, when. */
export interface Timed extends Omit<Entry, 'at' | 'editedAt'> {
  at: SaidTime | undefined;
  fingerprint: string;
}

/** Stands for who said what, when. `time` is the key of its time. */
export function fingerprintOf({ role, name, text, memory }: Entry, time: number | undefined): string {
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
  /** Whether other text under the same id is an edit, rather than another file's message. */
  editable: boolean;
  /** The project that it belongs to, where that is not the importer's scope. */
  scope?: string;
}

/** An unnamed conversation may open with this many messages before the user's first, which names it. */
const LONGEST_PREAMBLE = 100;

/** Repeats are looked for within this many of the most recent conversations, so that memory stays flat. */
const CONVERSATIONS_REMEMBERED = 1_000;

/**
 * Gives one file's entries the conversation and id that they will have in any later copy of it, whatever it
 * is called and however it has grown. What the file doesn't state comes from what was said, never from a position.
 */
export class Identifier {
  readonly #given: string | undefined;
  readonly #openings = numbering();
  readonly #seen = new LRUCache<string, { ids: Map<string, string>; numbered: (key: string) => string }>({
    max: CONVERSATIONS_REMEMBERED,
    memoMethod: () => ({ ids: new Map(), numbered: numbering() }),
  });
  readonly #threads = new LRUCache<number, string>({ max: CONVERSATIONS_REMEMBERED });
  #preamble: Timed[] = [];

  constructor(conversation: string | undefined) {
    this.#given = conversation;
  }

  /** The entries that are ready now. `undefined` stands for one that the file has had before. */
  push(entry: Timed): (Identified | undefined)[] {
    const thread = entry.thread ?? 0;
    const ready = (this.#preamble[0]?.thread ?? 0) === thread ? [] : this.flush();
    const conversation = entry.conversation ?? this.#threads.get(thread);
    if (conversation !== undefined) return [...ready, this.#identify(entry, conversation)];
    this.#preamble.push(entry);
    const named = entry.role === 'user' || this.#preamble.length === LONGEST_PREAMBLE;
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

    // Any table may have a conversation 1 with a message 1.
    const stated = {
      ...entry,
      conversation,
      id: fitName(entry.id),
      editable: /\D/.test(entry.conversation ?? ''),
    };
    const identified =
      (ids.get(stated.id) ?? entry.fingerprint) === entry.fingerprint ? stated : apart(stated);
    if (ids.has(identified.id)) return undefined;
    ids.set(identified.id, entry.fingerprint);
    return identified;
  }
}

/** The same entry under an id of its own, for when its id belongs to other words. */
export function apart(entry: Identified): Identified {
  return { ...entry, id: fitName(`${entry.id}~${entry.fingerprint}`) };
}

/** The metadata key for when an imported version of a record was written. */
export const EDITED = 'edited';

/** Whether other text under a known id is an earlier state of the record, rather than an edit of it. */
export function isOlderCopy({ at, metadata }: Identified, held: StoredVersion): boolean {
  const [edited, heldEdited] = [editedAt(metadata), editedAt(held.metadata)];
  // A note may be dated in the future, so a time of editing is never weighed against the held time of saying.
  if (edited !== undefined && heldEdited === undefined) return false;
  const [ours, theirs] = [edited ?? parseInstant(at?.iso ?? '')?.ms, heldEdited ?? held.saidAt];
  return ours === undefined || theirs === null || ours === theirs ? held.hadThisText : ours < theirs;
}

function editedAt(metadata: Metadata = {}): number | undefined {
  return parseInstant(String(metadata[EDITED]))?.ms;
}
