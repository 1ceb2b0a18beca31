import { explain } from './plain-words.js';

/** A list that was loading when a decision landed has long been replaced after this. */
const REMEMBERED_MS = 60_000;

/** What the person has just done, and how to take it back. */
export interface News {
  text: string;
  undo?(): unknown;
}

export interface Decision {
  /** Tells it as done, as in "Retracted 3 memories." */
  text: string;
  /** What its records are marked with until it has landed. */
  badge: string;
  /** The words that its memory is shown with meanwhile. */
  claim?: string;
  /** Its records leave their lists at once. */
  leaves?: boolean;
  /** One for each record. One that fails doesn't stop the others. */
  steps: { id: string; name: string; act(): Promise<unknown> }[];
}

/**
 * Retracting, erasing and most other decisions are final in the ledger. So the page shows one as done, and sends it only
 * when its news is dismissed, by the clock or by whatever the person does next. Until then, undoing it is not sending it.
 */
export class Decisions {
  news?: News;
  progress?: { done: number; total: number };
  /** What went wrong after the person had moved on. Each stays until it is dismissed. */
  warnings: string[] = [];

  #waiting?: Decision;
  #sending = Promise.resolve();
  /** When each recent decision landed, which is Infinity until it has. */
  readonly #landings = new Map<Decision, { ids: Set<string>; at: number }>();

  constructor(private readonly host: { redraw(): void; changed(): void }) {}

  get isUnfinished(): boolean {
    return [...this.#landings.values()].some(({ at }) => at === Infinity);
  }

  /** The decision on a record that data read at `loadedAt` doesn't show yet. */
  on(id: string, loadedAt = performance.now()): Decision | undefined {
    return [...this.#landings].findLast(([, { ids, at }]) => at > loadedAt && ids.has(id))?.[0];
  }

  take(decision: Decision): void {
    void this.commit();
    this.#waiting = decision;
    this.#landings.set(decision, { ids: new Set(decision.steps.map(({ id }) => id)), at: Infinity });
    this.#tell({
      text: decision.text,
      undo: () => {
        this.#waiting = undefined;
        this.#landings.delete(decision);
      },
    });
  }

  /** For a write whose result must be seen at once, and which another write can reverse. */
  async doNow(write: () => Promise<News>): Promise<void> {
    await this.commit();
    this.#tell(await write().finally(this.host.changed));
  }

  async undo(): Promise<void> {
    const { undo } = this.news ?? {};
    if (!undo) return;
    this.#tell(undefined);
    try {
      await undo();
      if (!this.news) this.#tell({ text: 'Undone.' });
    } catch (error) {
      this.warn(`It could not be undone. ${explain(error)}`);
    }
    this.host.changed();
  }

  /** Dismisses the news, and resolves once every decision so far has landed. */
  commit(): Promise<void> {
    const decision = this.#waiting;
    this.#waiting = undefined;
    if (decision) this.#sending = this.#sending.then(() => this.#send(decision));
    if (this.news) this.#tell(undefined);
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

  #tell(news: News | undefined): void {
    this.news = news;
    this.host.redraw();
  }

  async #send(decision: Decision): Promise<void> {
    const { steps } = decision;
    const failures: string[] = [];
    for (const [done, { name, act }] of steps.entries()) {
      this.progress = steps.length > 1 ? { done, total: steps.length } : undefined;
      this.host.redraw();
      await act().catch((error) => failures.push(`${name} was left as it was. ${explain(error)}`));
    }
    this.progress = undefined;
    const [first, ...others] = failures;
    if (first) this.warn(others.length > 0 ? `${first} ${others.length} more failed too.` : first);

    const now = performance.now();
    for (const [known, landing] of this.#landings) {
      if (known === decision) landing.at = now;
      else if (landing.at < now - REMEMBERED_MS) this.#landings.delete(known);
    }
    this.host.changed();
  }
}
