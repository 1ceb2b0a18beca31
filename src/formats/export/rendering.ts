/** An export as pieces of text. `total` is how many of them count as a record. */
export interface Rendering {
  total: number | null;
  pieces: AsyncIterable<{ text: string; counts?: string }>;
}
