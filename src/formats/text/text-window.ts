/** The part of a long text that is being looked at. It moves forward only. */
export class TextWindow {
  text = '';
  /** The line on which `text` begins. */
  line = 1;
  readonly #chunks: AsyncIterator<string>;

  constructor(chunks: AsyncIterable<string>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Doubles the window, so that scanning it again from the start stays linear. False at the end. */
  async grow(): Promise<boolean> {
    const before = this.text.length;
    while (this.text.length <= before * 2) {
      const next = await this.#chunks.next();
      if (next.done) break;
      this.text += next.value;
    }
    return this.text.length > before;
  }

  take(length: number): string {
    const taken = this.text.slice(0, length);
    for (let at = taken.indexOf('\n'); at !== -1; at = taken.indexOf('\n', at + 1)) this.line += 1;
    this.text = this.text.slice(length);
    return taken;
  }

  /** Moves to the next match, which may be up to `reach` characters long. False if there is none. */
  async seek(pattern: RegExp, reach: number): Promise<boolean> {
    for (;;) {
      const at = this.text.search(pattern);
      this.take(at === -1 ? Math.max(0, this.text.length - reach) : at);
      if (at !== -1) return true;
      if (!(await this.grow())) return false;
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
