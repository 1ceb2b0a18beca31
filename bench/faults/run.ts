import { openStorage } from '../../src/storage/storage.js';
import { audit } from './audit.js';
import { type Attempt, isAcknowledged } from './journal.js';
import { Writer } from './writer.js';

export interface Outcome {
  /** How often each kind of fault struck. */
  struck: Record<string, number>;
  acknowledged: number;
  /** The calls that failed, by code. */
  refused: Record<string, number>;
  /** Must be empty. */
  violations: string[];
}

/** One scenario's writers on one database. */
export class Run {
  readonly #writers: Writer[] = [];
  readonly #struck: Record<string, number> = {};

  constructor(readonly database: string) {}

  start(): Writer {
    const writer = new Writer(this.database);
    this.#writers.push(writer);
    return writer;
  }

  note(fault: string): void {
    this.#struck[fault] = (this.#struck[fault] ?? 0) + 1;
  }

  /** Stands in for the wait until a lease runs out. Its holder may be alive, and must then be fenced off. */
  async expireLeases(): Promise<void> {
    const storage = await openStorage(this.database);
    const expire = storage.database.transaction().execute((transaction) => {
      const held = storage.dialect.skipLocked(transaction.selectFrom('work').select('subject'));
      return transaction.updateTable('work').set({ leaseUntil: 0 }).where('subject', 'in', held).execute();
    });
    await expire.finally(storage.close);
  }

  /** Plays a scenario, and audits the store. An error with a code that is not `expected` is a violation. */
  async play(expected: string[], scenario: () => Promise<unknown>): Promise<Outcome> {
    try {
      await scenario();
    } finally {
      await Promise.all(this.#writers.map((writer) => writer.kill()));
    }
    const attempts = this.#writers.flatMap((writer): Attempt[] => writer.attempts);
    const errors = attempts.flatMap(({ action, ending }) =>
      ending?.error ? { action, ...ending.error } : [],
    );
    const refused: Record<string, number> = {};
    for (const { code } of errors) refused[code] = (refused[code] ?? 0) + 1;
    const surprises = errors.filter(({ code }) => !expected.includes(code));
    await this.expireLeases();
    return {
      struck: this.#struck,
      acknowledged: attempts.filter(isAcknowledged).length,
      refused,
      violations: [
        ...new Set(surprises.map(({ action, code, message }) => `${action} failed with ${code}: ${message}`)),
        ...(await audit(this.database, attempts)),
      ],
    };
  }
}
