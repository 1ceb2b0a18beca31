import type { ImportOptions, ImportReport } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Progress } from './types.js';

export interface Upload {
  file: File;
  options: ImportOptions;
  scope?: string;
  stop: AbortController;
  started?: boolean;
  progress?: Progress;
  report?: ImportReport;
  error?: Error;
}

interface Host {
  redraw(): void;
  changed(): void;
  onFailure(upload: Upload): void;
}

export const hasEnded = ({ report, error }: Upload): boolean => Boolean(report ?? error);

/** Imports files one at a time. It lives in the session, so uploads and their reports survive navigation. */
export class Uploads {
  items: Upload[] = [];
  #sending = Promise.resolve();

  constructor(
    private readonly memoryWith: (options: { scope?: string }) => SubjectMemory,
    private readonly host: Host,
  ) {}

  get isUnfinished(): boolean {
    return !this.items.every(hasEnded);
  }

  add(file: File, options: ImportOptions, scope?: string): void {
    const upload: Upload = { file, options, scope, stop: new AbortController() };
    this.items = [...this.items.filter((earlier) => earlier.file !== file), upload];
    this.#sending = this.#sending.then(() => this.#send(upload));
    this.host.redraw();
  }

  /** Imports a file as a document named after it, so that adding it again replaces it. */
  addDocument(file: File, options: ImportOptions = {}): void {
    this.add(file, { ...options, document: file.name });
  }

  async #send(upload: Upload): Promise<void> {
    const { file, options, scope, stop } = upload;
    const update = (changes: Partial<Upload>) => {
      Object.assign(upload, changes);
      this.host.redraw();
    };
    update({ started: true });
    try {
      const onProgress = (progress: Progress) => update({ progress });
      update({
        report: await this.memoryWith({ scope }).import(file, {
          ...options,
          signal: stop.signal,
          onProgress,
        }),
      });
    } catch (error) {
      update({ error: error as Error });
      this.host.onFailure(upload);
    }
    // Even an import that fails or is stopped may have added some.
    this.host.changed();
  }
}
