import { useEffect, useState } from 'preact/hooks';
import type { SubjectMemory } from 'sediment-memory/client';
import { useSession } from './session.js';
import type { Page } from './types.js';

export interface Loading<Data> {
  /** The latest result. It stays while the next one loads, so that the page doesn't flicker. */
  data?: Data;
  error?: Error;
  busy: boolean;
  retry(): void;
}

/** Runs `load` whenever `key` changes, and ignores a result that a later one has overtaken. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, key: unknown): Loading<Data> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<{ run?: string; data?: Data; error?: Error }>({});
  const run = JSON.stringify([key, attempt]);
  useEffect(() => {
    const overtaken = new AbortController();
    load(overtaken.signal).then(
      (data) => overtaken.signal.aborted || setSettled({ run, data }),
      (error) => overtaken.signal.aborted || setSettled({ run, error }),
    );
    return () => overtaken.abort();
  }, [run]);
  const busy = settled.run !== run;
  return {
    data: settled.data,
    error: busy ? undefined : settled.error,
    busy,
    retry: () => setAttempt(attempt + 1),
  };
}

/** Reads from the present subject, and again when it has changed. */
export function useQuery<Data>(load: (memory: SubjectMemory) => Promise<Data>, key?: unknown): Loading<Data> {
  const { memory, version } = useSession();
  return useLoad(() => load(memory), [key, version]);
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Absent after the last page. */
  more?(): Promise<void>;
}

/** A list that grows by pages. The later ones are kept for as long as the first ends where it did. */
export function usePages<Item>(
  load: (memory: SubjectMemory, cursor?: string) => Promise<Page<Item>>,
  key?: unknown,
): Pages<Item> {
  const { memory } = useSession();
  const first = useQuery(load, key);
  const [loaded, setLoaded] = useState<Page<Item> & { after: string }>();
  const after = JSON.stringify([key, first.data?.nextCursor]);
  const later = loaded?.after === after ? loaded : undefined;
  const cursor = (later ?? first.data)?.nextCursor;

  async function more(): Promise<void> {
    const { items, nextCursor } = await load(memory, cursor ?? undefined);
    setLoaded({ after, items: [...(later?.items ?? []), ...items], nextCursor });
  }
  return {
    ...first,
    data: first.data && [...first.data.items, ...(later?.items ?? [])],
    more: cursor ? more : undefined,
  };
}
