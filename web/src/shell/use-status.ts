import { useEffect, useState } from 'preact/hooks';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Status } from '../lib/types.js';

const WORKING_MS = 1_500;
const IDLE_MS = 8_000;

/** Polls the subject's status while the tab is visible, and at once when `writeCount` changes. */
export function useStatus(memory: SubjectMemory, writeCount: number): { status?: Status; error?: Error } {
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
  }, [memory, writeCount]);
  return state;
}
