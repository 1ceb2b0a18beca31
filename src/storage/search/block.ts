import type { SearchBlockRow } from '../tables.js';
import { type Analysed, type IndexEntry, Trait } from './entry.js';
import { type Postings, withSlots, withTexts } from './postings.js';

/** A write rewrites one block, and a cold start reads them all: these sizes keep both cheap. */
const MOST_ENTRIES = 128;
const MOST_POSTINGS = 8_192;

/** A run of consecutive texts, with all that is needed to search them. It is stored as one row. */
export interface Block {
  number: number;
  entries: IndexEntry[];
  postings: Postings;
  /** The embedder that `signs` came from, or empty. */
  model: string;
  /** Each passage's binary vector, one after another. A text's passages are adjacent and in order. */
  signs: Uint8Array;
  /** For each passage, the slot of its text in `entries`. */
  owners: Uint8Array;
}

const NO_VECTORS = { model: '', signs: new Uint8Array(), owners: new Uint8Array() };

export function emptyBlock(number: number): Block {
  return { number, entries: [], postings: new Float64Array(), ...NO_VECTORS };
}

/** Fills `last`, then as many new blocks as it takes. Yields those that changed. */
export function* appendTexts(last: Block, texts: Analysed[]): Generator<Block> {
  for (let block = last, next = 0; next < texts.length; block = emptyBlock(block.number + 1)) {
    const taken: Analysed[] = [];
    let postings = block.postings.length;
    while (
      next < texts.length &&
      block.entries.length + taken.length < MOST_ENTRIES &&
      postings < MOST_POSTINGS
    ) {
      const text = texts[next++] as Analysed;
      taken.push(text);
      postings += text.terms.size;
    }
    if (taken.length === 0) continue;
    yield {
      ...block,
      entries: [...block.entries, ...taken.map(({ entry }) => entry)],
      postings: withTexts(
        block.postings,
        block.entries.length,
        taken.map(({ terms }) => terms),
      ),
    };
  }
}

export function withoutTexts(block: Block, ids: ReadonlySet<string>): Block {
  let kept = 0;
  const newSlots = block.entries.map(({ id }) => (ids.has(id) ? -1 : kept++));
  const width = block.signs.length / block.owners.length;
  const stays = (passage: number): boolean => newSlots[block.owners[passage] as number] !== -1;
  return {
    ...block,
    entries: block.entries.filter(({ id }) => !ids.has(id)),
    postings: withSlots(block.postings, newSlots),
    signs: block.signs.filter((_, byte) => stays(Math.floor(byte / width))),
    owners: block.owners.filter((_, passage) => stays(passage)).map((slot) => newSlots[slot] as number),
  };
}

/** The block without its vectors, if they are from an embedder other than `model`. */
export function forModel(block: Block, model: string): Block {
  return block.model === model ? block : { ...block, ...NO_VECTORS, model };
}

export function idsWithoutVectors({ entries, owners }: Block): string[] {
  const embedded = new Set(owners);
  return entries.filter((_, slot) => !embedded.has(slot)).map(({ id }) => id);
}

export function withBinaryVectors(block: Block, passages: { id: string; signs: Uint8Array }[]): Block {
  const slots = new Map(block.entries.map(({ id }, slot) => [id, slot]));
  return {
    ...block,
    signs: Buffer.concat([block.signs, ...passages.map(({ signs }) => signs)]),
    owners: Uint8Array.from([...block.owners, ...passages.map(({ id }) => slots.get(id) as number)]),
  };
}

export type StoredBlock = Omit<SearchBlockRow, 'subject' | 'kind' | 'version' | 'completeFor'>;

/** Scopes, conversations and speakers repeat, so an entry holds their places in a list of labels. */
type StoredEntry = [string, number, number, number, number, number | null, number, number, number];

export function encodeBlock(block: Block): StoredBlock & Pick<SearchBlockRow, 'completeFor'> {
  const labels: string[] = [];
  const label = (text: string): number =>
    labels.includes(text) ? labels.indexOf(text) : labels.push(text) - 1;
  const entries = block.entries.map(
    (entry): StoredEntry => [
      entry.id,
      label(entry.scope),
      label(entry.conversation),
      label(entry.speaker),
      entry.position,
      entry.saidAt,
      entry.recordedAt,
      entry.length,
      entry.traits,
    ],
  );
  return {
    number: block.number,
    model: block.model,
    completeFor: idsWithoutVectors(block).length === 0 ? block.model : '',
    entries: JSON.stringify([labels, entries]),
    postings: asBuffer(block.postings),
    signs: asBuffer(block.signs),
    owners: asBuffer(block.owners),
  };
}

/** Format 1 also stored a trait that is no longer worked out. */
const KNOWN_TRAITS = Object.values<number>(Trait).reduce((all, trait) => all | trait);

export function decodeBlock(row: StoredBlock): Block {
  const [labels, stored] = JSON.parse(row.entries) as [string[], StoredEntry[]];
  const entries = stored.map(
    (fields): IndexEntry => ({
      id: fields[0],
      scope: labels[fields[1]] as string,
      conversation: labels[fields[2]] as string,
      speaker: labels[fields[3]] as string,
      position: fields[4],
      saidAt: fields[5],
      recordedAt: fields[6],
      length: fields[7],
      traits: fields[8] & KNOWN_TRAITS,
    }),
  );
  return {
    number: row.number,
    entries,
    postings: new Float64Array(ownMemory(row.postings)),
    model: row.model,
    signs: new Uint8Array(ownMemory(row.signs)),
    owners: new Uint8Array(ownMemory(row.owners)),
  };
}

/** A driver's buffer is copied if it is a slice, which may be unaligned, and keeps the other rows of its pool alive. */
function ownMemory(bytes: Uint8Array): ArrayBufferLike {
  return (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer;
}

export function asBuffer({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
