import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RemoteStore } from 'sediment-memory/client';
import { Decisions } from '../lib/decisions.js';
import type { Grant } from '../lib/grant.js';
import { explain } from '../lib/plain-words.js';
import type { Session } from '../lib/session.js';
import type { Status } from '../lib/types.js';
import { type Upload, Uploads } from '../lib/uploads.js';
import { useStatus } from './use-status.js';

/** All that a subject's pages share, for as long as the subject is open. */
export function useOpenSession(
  store: RemoteStore,
  subject: string,
  grant: Grant,
): Session & { statusError?: Error } {
  const [writes, changed] = useCounter();
  const [, redraw] = useCounter();
  const lasting = useMemo(() => {
    const memoryWith: Session['memoryWith'] = ({ scope = '*', ...options }) =>
      store.subject(subject, { scope, ...options });
    const memory = memoryWith({});
    const decisions = new Decisions({ redraw, changed });
    function onFailure({ file, error }: Upload): void {
      // The page in view may show it already.
      if (document.querySelector('.uploads')) return;
      const reason = explain(error);
      decisions.warn(reason.includes(file.name) ? reason : `${file.name} was not imported. ${reason}`);
    }
    return {
      memory,
      memoryWith,
      decisions,
      uploads: new Uploads(memoryWith, { redraw, changed, onFailure }),
    };
  }, []);
  useFinishing(lasting);
  const { status, error } = useStatus(lasting.memory, writes);
  return {
    ...lasting,
    subject,
    canWrite: grant.access === 'write',
    status,
    statusError: error,
    version: writes + useOutsideChanges(status),
    changed,
  };
}

function useCounter(): [number, () => void] {
  const [count, setCount] = useState(0);
  return [count, () => setCount((earlier) => earlier + 1)];
}

/** Sends a waiting decision when the person leaves, and has the browser ask before it drops unfinished work. */
function useFinishing({ decisions, uploads }: Pick<Session, 'decisions' | 'uploads'>): void {
  useEffect(() => {
    const closed = new AbortController();
    const commit = () => void decisions.commit();
    document.addEventListener('visibilitychange', commit, { signal: closed.signal });
    addEventListener(
      'beforeunload',
      (event) => {
        commit();
        if (decisions.isUnfinished || uploads.isUnfinished) event.preventDefault();
      },
      { signal: closed.signal },
    );
    return () => {
      closed.abort();
      commit();
    };
  }, []);
}

/** Counts the times that agents or background work changed what the subject holds, or failed to. */
function useOutsideChanges(status: Status | undefined): number {
  const seen = useRef({ state: '', changes: 0 }).current;
  const state = status ? JSON.stringify(status) : '';
  if (seen.state !== '' && state !== seen.state) seen.changes++;
  seen.state = state;
  return seen.changes;
}
