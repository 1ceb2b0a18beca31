import { useEffect, useState } from 'preact/hooks';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Status } from '../lib/types.js';

const WORKING_MS = 1_500;
const IDLE_MS = 8_000;

/** Keeps the subject's counts fresh while the tab is in view. `writes` changes when this page has written. */
export function useStatus(memory: SubjectMemory, writes: number): { status?: Status; error?: Error } {
  const [state, setState] = useState<{ status?: Status; error?: Error }>({});
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    async function poll(first = false): Promise<void> {
      const next: typeof state =
        first || !document.hidden
          ? await memory.status().then(
              (status) => ({ status, error: undefined }),
              (error) => ({ error }),
            )
          : {};
      if (stopped) return;
      setState((last) => ({ ...last, ...next }));
      timer = window.setTimeout(poll, next.status?.pendingEpisodes || document.hidden ? WORKING_MS : IDLE_MS);
    }
    void poll(true);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [memory, writes]);
  return state;
}
