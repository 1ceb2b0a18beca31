import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SubjectMemory } from 'sediment-memory/client';
import { historyState, saveHistoryState } from './history-state.js';
import { useSession } from './session.js';
import type { Page } from './types.js';

export interface Loading<Data> {
  /** The latest result. It stays while the next one loads, so that the page doesn't flicker. */
  data?: Data;
  /** When the request for `data` began. */
  loadedAt?: number;
  error?: Error;
  busy: boolean;
  retry(): void;
}

/** Runs `load` whenever `key` changes. It aborts the previous run, and ignores that run's result. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, key: unknown): Loading<Data> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<{ run?: string; data?: Data; loadedAt?: number; error?: Error }>({});
  const run = JSON.stringify([key, attempt]);
  useEffect(() => {
    const controller = new AbortController();
    const loadedAt = performance.now();
    load(controller.signal).then(
      (data) => controller.signal.aborted || setSettled({ run, data, loadedAt }),
      (error) => controller.signal.aborted || setSettled({ run, error }),
    );
    return () => controller.abort();
  }, [run]);
  const busy = settled.run !== run;
  return {
    data: settled.data,
    loadedAt: settled.loadedAt,
    error: busy ? undefined : settled.error,
    busy,
    retry: () => setAttempt(attempt + 1),
  };
}

/** Loads from the current subject, and reloads when its data changes. */
export function useQuery<Data>(load: (memory: SubjectMemory) => Promise<Data>, key?: unknown): Loading<Data> {
  const { memory, version } = useSession();
  return useLoad(() => load(memory), [key, version]);
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Absent after the last page. */
  more?(): void;
}

/** A paginated list. It shows the same number of pages after its data changes, and after Back. */
export function usePages<Item>(
  load: (memory: SubjectMemory, cursor?: string) => Promise<Page<Item>>,
  key?: unknown,
): Pages<Item> {
  const name = JSON.stringify(key);
  const [wanted, setWanted] = useState({ name, length: historyState().pages ?? 1 });
  const length = wanted.name === name ? wanted.length : 1;
  const pages = useMemo((): Page<Item>[] => [], [name, useSession().version]);
  const read = useQuery(
    async (memory) => {
      for (let index = 0; index < length && pages[index - 1]?.nextCursor !== null; index++)
        pages[index] ??= await load(memory, pages[index - 1]?.nextCursor ?? undefined);
      return [...pages];
    },
    [name, length],
  );

  function more(): void {
    if (read.busy) return;
    saveHistoryState({ pages: length + 1 });
    setWanted({ name, length: length + 1 });
  }
  return {
    ...read,
    data: read.data?.flatMap(({ items }) => items),
    more: read.data?.at(-1)?.nextCursor ? more : undefined,
  };
}
