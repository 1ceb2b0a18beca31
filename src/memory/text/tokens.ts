/**
 * A cautious count of language-model tokens, with no tokenizer to load: four ASCII characters make one,
 * and any other character makes up to one.
 */
export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let index = 0; index < text.length; index++) quarters += quartersOf(text.charCodeAt(index));
  return Math.ceil(quarters / 4);
}

/** The cost of one UTF-16 code unit, in quarters of a token. */
export function quartersOf(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : 4;
}
