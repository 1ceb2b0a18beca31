/** An estimate for any model's tokenizer: four ASCII characters to a token, and fewer in other scripts. */
export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    quarters += code < 0x80 ? 1 : code < 0x800 ? 2 : 4;
  }
  return Math.ceil(quarters / 4);
}
