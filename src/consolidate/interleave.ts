/** Merges rankings by taking each one's best, then each one's second, and so on. An id keeps its first place. */
export function interleave(rankings: string[][]): string[] {
  const length = Math.max(0, ...rankings.map((ids) => ids.length));
  return [...new Set(Array.from({ length }, (_, rank) => rankings.flatMap((ids) => ids[rank] ?? [])).flat())];
}
