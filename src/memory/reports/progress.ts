/** How far a long piece of work has come. `total` is null while it is unknown. */
export interface Progress {
  step:
    | 'download'
    | 'import'
    | 'export'
    | 'extract'
    | 'decide'
    | 'embed'
    | 'profile'
    | 'erase'
    | 'upkeep'
    | 'verify';
  done: number;
  total: number | null;
  /** What is being worked on, such as a file's or a model's name. */
  label?: string;
}

/** Options of every call that can take long. */
export interface LongRunning {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
