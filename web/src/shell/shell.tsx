import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RemoteStore } from 'sediment-memory/client';
import { link, type Route } from '../lib/route.js';
import { type Session, SessionContext } from '../lib/session.js';
import type { Status } from '../lib/types.js';
import { count } from '../lib/words.js';
import { ReviewTally } from '../pages/review/review-tally.js';
import { NAVIGATION, PageFor } from './pages.js';
import { SubjectSwitcher } from './subject-switcher.js';
import { ThemeSwitch } from './theme-switch.js';
import { useStatus } from './use-status.js';

const NEWS_MS = 5_000;

interface Props {
  store: RemoteStore;
  route: Route;
  subject: string;
  forgetKey?(): void;
}

export function Shell({ store, route, subject, forgetKey }: Props) {
  const memory = useMemo(() => store.subject(subject, { scope: '*' }), [store, subject]);
  const [writes, setWrites] = useState(0);
  const [news, setNews] = useState<{ text?: string }>({});
  const { status, error } = useStatus(memory, writes);
  const session: Session = {
    subject,
    memory,
    status,
    version: writes + useOutsideChanges(status),
    changed(text) {
      setWrites((earlier) => earlier + 1);
      setNews({ text });
    },
  };

  useEffect(() => {
    const timer = news.text ? setTimeout(() => setNews({}), NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [news]);

  const main = useRef<HTMLElement>(null);
  const place = `${route.page}/${route.id}`;
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <SessionContext.Provider value={session}>
      <div class="shell">
        <header class="sidebar">
          <a class="brand" href={link('memories')}>
            <img src="icon.svg" alt="" width="24" height="24" />
            Sediment
          </a>
          <SubjectSwitcher store={store} />
          <nav aria-label="Pages">
            {NAVIGATION.map(([page, label]) => (
              <a key={page} href={link(page)} aria-current={page === route.page ? 'page' : undefined}>
                {label}
                {page === 'review' && <ReviewTally />}
              </a>
            ))}
          </nav>
          <div class="sidebar-foot">
            <p class="activity">
              {error
                ? 'The counts may be out of date.'
                : !!status?.pendingEpisodes && `${count(status.pendingEpisodes, 'message')} to read`}
            </p>
            {forgetKey && (
              <button type="button" class="plain" onClick={forgetKey}>
                Forget key
              </button>
            )}
            <ThemeSwitch />
          </div>
        </header>
        <main ref={main} tabIndex={-1}>
          <PageFor key={place} route={route} />
        </main>
        <div class="news" role="status">
          {news.text && <p>{news.text}</p>}
        </div>
      </div>
    </SessionContext.Provider>
  );
}

/** Counts the times that agents or background work changed what the subject holds. */
function useOutsideChanges(status: Status | undefined): number {
  const seen = useRef({ counts: '', changes: 0 }).current;
  const counts = status
    ? String([status.memories, status.heldCandidates, status.episodes, status.pendingEpisodes])
    : '';
  if (seen.counts !== '' && counts !== seen.counts) seen.changes++;
  seen.counts = counts;
  return seen.changes;
}
