/** Caches rows by key, including missing ones. `getAll` reads all uncached keys in one call. */
export class RowCache<Row> {
  readonly #rows = new Map<string, Row | undefined>();
  readonly #read: (keys: string[]) => Promise<Map<string, Row>>;

  constructor(read: (keys: string[]) => Promise<Map<string, Row>>) {
    this.#read = read;
  }

  /** For rows that hold their own key. */
  static by<Key extends string, Row extends Record<Key, string>>(
    key: Key,
    read: (keys: string[]) => Promise<Row[]>,
  ): RowCache<Row> {
    return new RowCache(async (keys) => new Map((await read(keys)).map((row) => [row[key], row])));
  }

  /** The rows that exist, in the order of `keys`. */
  async getAll(keys: string[]): Promise<Row[]> {
    const missing = [...new Set(keys)].filter((key) => !this.#rows.has(key));
    const read = missing.length > 0 ? await this.#read(missing) : undefined;
    for (const key of missing) this.#rows.set(key, read?.get(key));
    return keys.flatMap((key) => this.#rows.get(key) ?? []);
  }

  async get(key: string): Promise<Row | undefined> {
    return (await this.getAll([key]))[0];
  }

  set(key: string, row: Row): void {
    this.#rows.set(key, row);
  }
}
