/**
 * A cautious count of language-model tokens, with no tokenizer to load: four ASCII characters make one,
 * and any other character makes up to one.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < 0x80) tokens += 0.25;
    else tokens += code < 0x800 ? 0.5 : 1;
  }
  return Math.ceil(tokens);
}
