/** What a benchmark's file exports as its default. `bench/NAME.ts` is run by `npm run bench -- NAME`. */
export interface Benchmark {
  summary: string;
  /** Its own flags, each with a line of help. A flag with a `value` takes one, and the others are switches. */
  flags?: Record<string, { help: string; value?: string }>;
  /** Prints tables as it goes, and returns its figures, which are saved as JSON. */
  run(settings: Settings): Promise<unknown>;
}

export interface Settings {
  /** The folder of public data. Throws, saying what to do, if none was given. */
  data(): string;
  /** A flag's value, if it was given. */
  text(flag: string): string | undefined;
  number(flag: string, fallback: number): number;
  isOn(flag: string): boolean;
}
