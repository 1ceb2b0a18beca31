import { useEffect, useRef } from 'preact/hooks';
import type { RemoteStore } from 'sediment-memory/client';
import { count } from '../lib/format.js';
import type { Grant } from '../lib/grant.js';
import { useScrollRestoration } from '../lib/history-state.js';
import { link, type Route } from '../lib/route.js';
import { SessionContext } from '../lib/session.js';
import type { Status } from '../lib/types.js';
import { ReviewCount } from '../pages/review/review-page.js';
import { NAVIGATION, PageFor } from './pages.js';
import { SubjectSwitcher } from './subject-switcher.js';
import { ThemeSwitch } from './theme-switch.js';
import { Toasts } from './toasts.js';
import { useOpenSession } from './use-open-session.js';

interface Props {
  store: RemoteStore;
  grant: Grant;
  route: Route;
  subject: string;
  forgetKey?(): void;
}

export function Shell({ store, grant, route, subject, forgetKey }: Props) {
  const session = useOpenSession(store, subject, grant);
  const main = useRef<HTMLElement>(null);
  const view = `${route.page}/${route.id}`;
  useEffect(() => main.current?.focus({ preventScroll: true }), [view]);
  useScrollRestoration(view);

  return (
    <SessionContext.Provider value={session}>
      <div class="shell">
        <header class="sidebar">
          <a class="brand" href={link('memories')}>
            <img src="icon.svg" alt="" width="24" height="24" />
            Sediment
          </a>
          <SubjectSwitcher store={store} granted={grant.subjects} />
          <nav aria-label="Pages">
            {NAVIGATION.map(([page, label]) => (
              <a key={page} href={link(page)} aria-current={page === route.page ? 'page' : undefined}>
                {label}
                {page === 'review' && <ReviewCount />}
              </a>
            ))}
          </nav>
          <div class="sidebar-foot">
            <p class="activity">
              {session.statusError ? 'The counts may be out of date.' : activityOf(session.status)}
            </p>
            {!session.canWrite && <p class="quiet">Read only</p>}
            {forgetKey && (
              <button type="button" class="plain" onClick={forgetKey}>
                Forget key
              </button>
            )}
            <ThemeSwitch />
          </div>
        </header>
        <main ref={main} tabIndex={-1}>
          <PageFor key={view} route={route} />
        </main>
        <Toasts />
      </div>
    </SessionContext.Provider>
  );
}

function activityOf(status: Status | undefined) {
  if (status?.pausedBy) return <a href={link('status')}>Reading has paused</a>;
  return !!status?.pendingEpisodes && `${count(status.pendingEpisodes, 'message')} to read`;
}
