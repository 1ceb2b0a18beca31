const MIB = 2 ** 20;

/** Sizes past which an import refuses a record or a file. */
export const importLimits = {
  /** Characters in one line, row or JSON record. Agents' transcripts have been seen with 52 MiB lines. */
  record: 64 * MIB,
  /** A chat that is saved as a tree takes two levels a message. Much deeper would overflow the parser's stack. */
  nesting: 2_048,
  /** Values in one JSON record, and lines in one note or row. Each takes many times its length in memory. */
  values: 4_000_000,
  lines: 500_000,
  /** How many times its own size an archive may expand to. Chat exports reach about 10. */
  expansion: 250,
  /** Up to this many bytes, any expansion is allowed. */
  freeExpansion: 64 * MIB,
  archiveEntries: 500_000,
  /** ZIPs within ZIPs, counting the outermost. */
  archiveDepth: 2,
  /** Bytes of a stream, which has to be kept while it is read. */
  stream: 16_384 * MIB,
} as const;

/** A document is read whole, and replaced in one transaction. */
export const documentLimits = {
  bytes: 64 * MIB,
  sections: 10_000,
  pages: 5_000,
  /** Of a web page's elements. */
  nesting: 512,
  /** The time and memory allowed for converting a PDF or a web page to text. */
  seconds: 120,
  memory: 1_024 * MIB,
} as const;

export function formatMib(count: number): string {
  return `${Math.round(count / MIB).toLocaleString('en')} MiB`;
}

export function allowedExpansion(packedSize: number): number {
  return Math.max(importLimits.freeExpansion, packedSize * importLimits.expansion);
}

/** From 1973 to 2128, which is narrow enough to tell epoch seconds from milliseconds, and both from a duration. */
export function isPlausibleEpochMs(ms: number): boolean {
  return ms >= 1e11 && ms < 5e12;
}
