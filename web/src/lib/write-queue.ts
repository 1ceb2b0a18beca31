import { describeError } from './errors.js';

/** How long a saved write is tracked. Any list that was loading when it was saved has been reloaded by then. */
const TRACKED_MS = 60_000;

/** A message about what the user has just done, and how to undo it. */
export interface Toast {
  text: string;
  undo?(): unknown;
}

/** A write that the page shows as done before it is sent. */
export interface DeferredWrite {
  /** The toast's text, in the past tense: "Retracted 3 memories." */
  text: string;
  /** The badge on its records until it is saved. */
  badge: string;
  /** The claim to show for its memory until it is saved. */
  claim?: string;
  /** Whether its records are hidden from lists at once. */
  hidesRecords?: boolean;
  /** One request for each record. One that fails doesn't stop the others. */
  steps: { id: string; name: string; act(): Promise<unknown> }[];
}

/**
 * Optimistic writes with undo. The server can't reverse most writes, such as retracting and erasing. So the
 * page shows a write as done, and sends it only when its toast is dismissed, by a timer or by the user's next
 * action. Undo cancels a write that has not been sent.
 */
export class WriteQueue {
  toast?: Toast;
  progress?: { done: number; total: number };
  /** Failures of writes that were sent in the background. Each stays until it is dismissed. */
  warnings: string[] = [];

  #held?: DeferredWrite;
  #sending = Promise.resolve();
  /** When each recent write was saved, or Infinity if it has not been yet. */
  readonly #recent = new Map<DeferredWrite, { ids: Set<string>; savedAt: number }>();

  constructor(private readonly host: { redraw(): void; changed(): void }) {}

  get isUnfinished(): boolean {
    return [...this.#recent.values()].some(({ savedAt }) => savedAt === Infinity);
  }

  /** The latest write to a record that data read at `loadedAt` doesn't include yet. */
  pendingFor(id: string, loadedAt = performance.now()): DeferredWrite | undefined {
    return [...this.#recent].findLast(([, { ids, savedAt }]) => savedAt > loadedAt && ids.has(id))?.[0];
  }

  /** Shows a write as done and holds it back so that it can be undone. The write held before it is sent. */
  defer(write: DeferredWrite): void {
    void this.flush();
    this.#held = write;
    this.#recent.set(write, { ids: new Set(write.steps.map(({ id }) => id)), savedAt: Infinity });
    this.#show({
      text: write.text,
      undo: () => {
        this.#held = undefined;
        this.#recent.delete(write);
      },
    });
  }

  /** Sends a write at once. Use it when the result must be shown, and another write can undo it. */
  async sendNow(write: () => Promise<Toast>): Promise<void> {
    await this.flush();
    this.#show(await write().finally(this.host.changed));
  }

  async undo(): Promise<void> {
    const { undo } = this.toast ?? {};
    if (!undo) return;
    this.#show(undefined);
    try {
      await undo();
      if (!this.toast) this.#show({ text: 'Undone.' });
    } catch (error) {
      this.warn(`It could not be undone. ${describeError(error)}`);
    }
    this.host.changed();
  }

  /** Dismisses the toast, sends the held write, and resolves when every write so far has finished. */
  flush(): Promise<void> {
    const write = this.#held;
    this.#held = undefined;
    if (write) this.#sending = this.#sending.then(() => this.#send(write));
    if (this.toast) this.#show(undefined);
    return this.#sending;
  }

  warn(text: string): void {
    this.warnings = [...new Set([...this.warnings, text])];
    this.host.redraw();
  }

  dismiss(warning: string): void {
    this.warnings = this.warnings.filter((other) => other !== warning);
    this.host.redraw();
  }

  #show(toast: Toast | undefined): void {
    this.toast = toast;
    this.host.redraw();
  }

  async #send(write: DeferredWrite): Promise<void> {
    const { steps } = write;
    const failures: string[] = [];
    for (const [done, { name, act }] of steps.entries()) {
      this.progress = steps.length > 1 ? { done, total: steps.length } : undefined;
      this.host.redraw();
      await act().catch((error) => failures.push(`${name} was left as it was. ${describeError(error)}`));
    }
    this.progress = undefined;
    const [first, ...others] = failures;
    if (first) this.warn(others.length > 0 ? `${first} ${others.length} more failed too.` : first);

    const now = performance.now();
    for (const [known, entry] of this.#recent) {
      if (known === write) entry.savedAt = now;
      else if (entry.savedAt < now - TRACKED_MS) this.#recent.delete(known);
    }
    this.host.changed();
  }
}
