import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RemoteStore } from 'sediment-memory/client';
import { describeError } from '../lib/errors.js';
import type { Grant } from '../lib/grant.js';
import type { Session } from '../lib/session.js';
import type { Status } from '../lib/types.js';
import { type Upload, Uploads } from '../lib/uploads.js';
import { WriteQueue } from '../lib/write-queue.js';
import { useStatus } from './use-status.js';

/** Creates the state that a subject's pages share. It lasts as long as the subject is open. */
export function useOpenSession(
  store: RemoteStore,
  subject: string,
  grant: Grant,
): Session & { statusError?: Error } {
  const [writeCount, changed] = useCounter();
  const [, redraw] = useCounter();
  const stable = useMemo(() => {
    const memoryWith: Session['memoryWith'] = ({ scope = '*', ...options }) =>
      store.subject(subject, { scope, ...options });
    const memory = memoryWith({});
    const writes = new WriteQueue({ redraw, changed });
    function onFailure({ file, error }: Upload): void {
      // If the list of uploads is on screen, it shows the error already.
      if (document.querySelector('.uploads')) return;
      const reason = describeError(error);
      writes.warn(reason.includes(file.name) ? reason : `${file.name} was not imported. ${reason}`);
    }
    return {
      memory,
      memoryWith,
      writes,
      uploads: new Uploads(memoryWith, { redraw, changed, onFailure }),
    };
  }, []);
  useFlushOnLeave(stable);
  const { status, error } = useStatus(stable.memory, writeCount);
  return {
    ...stable,
    subject,
    canWrite: grant.access === 'write',
    status,
    statusError: error,
    version: writeCount + useExternalChanges(status),
    changed,
  };
}

function useCounter(): [number, () => void] {
  const [count, setCount] = useState(0);
  return [count, () => setCount((earlier) => earlier + 1)];
}

/** Sends the held write when the user leaves, and has the browser warn before it drops unfinished work. */
function useFlushOnLeave({ writes, uploads }: Pick<Session, 'writes' | 'uploads'>): void {
  useEffect(() => {
    const closed = new AbortController();
    const flush = () => void writes.flush();
    document.addEventListener('visibilitychange', flush, { signal: closed.signal });
    addEventListener(
      'beforeunload',
      (event) => {
        flush();
        if (writes.isUnfinished || uploads.isUnfinished) event.preventDefault();
      },
      { signal: closed.signal },
    );
    return () => {
      closed.abort();
      flush();
    };
  }, []);
}

/** Counts changes of the status, which is how the page notices writeCount by agents and by background work. */
function useExternalChanges(status: Status | undefined): number {
  const seen = useRef({ state: '', changes: 0 }).current;
  const state = status ? JSON.stringify(status) : '';
  if (seen.state !== '' && state !== seen.state) seen.changes++;
  seen.state = state;
  return seen.changes;
}
