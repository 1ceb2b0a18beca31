type Kind = 'episode' | 'memory';

/** A subject has one shelf of episodes and one of memories. */
export interface SearchShelfRow {
  subject: string;
  kind: Kind;
  /** New when the shelf is made, or made again. */
  generation: string;
  /** Rises when anything is removed. */
  removals: number;
  /** Rises with every write. */
  version: number;
}

export interface SearchBlockRow {
  subject: string;
  kind: Kind;
  number: number;
  /** The shelf's version when this was written. */
  version: number;
  model: string;
  /** The model, once every text in the block has its vectors; until then empty. */
  completeFor: string;
  entries: string;
  postings: Buffer;
  signs: Buffer;
  owners: Buffer;
}

/** Which block holds an episode or a memory. */
export interface SearchItemRow {
  subject: string;
  id: string;
  kind: Kind;
  block: number;
}

export interface SearchVectorRow {
  subject: string;
  /** The text's id and the passage's number in it. */
  passage: string;
  id: string;
  model: string;
  spanStart: number;
  spanEnd: number;
  /** The signs of each token's vector. Empty when the embedder gives none. */
  tokenSigns: Buffer;
  /** One signed byte a dimension. */
  vector: Buffer;
}
