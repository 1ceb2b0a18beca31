import type { ComponentChildren } from 'preact';
import { codeOf, describeError, forDisplay } from '../lib/errors.js';
import type { Loading, Pages } from '../lib/use-query.js';

export function ErrorMessage({ error, retry }: { error?: Error; retry?(): void }) {
  if (!error) return null;
  return (
    <div class="problem" role="alert">
      <p>{describeError(error)}</p>
      {retry && codeOf(error) !== 'not_found' && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <p class="empty-title">{title}</p>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Notices({ notices }: { notices: string[] }) {
  return (
    <>
      {notices.map((notice) => (
        <p class="notice" key={notice}>
          {forDisplay(notice)}
        </p>
      ))}
    </>
  );
}

export function Placeholder() {
  return (
    <div class="placeholder" role="status" aria-busy="true" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

/** Shows a query's result, or that it is loading, or why it failed. */
export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: Data): ComponentChildren;
}) {
  if (from.error) return <ErrorMessage error={from.error} retry={from.retry} />;
  if (from.data === undefined) return <Placeholder />;
  return <div aria-busy={from.busy}>{children(from.data)}</div>;
}

export function LoadMore({
  of: { more, busy },
  label = 'Show more',
}: {
  of: Pages<unknown>;
  label?: string;
}) {
  if (!more) return null;
  return (
    <div class="more">
      <button type="button" aria-busy={busy} onClick={more}>
        {label}
      </button>
    </div>
  );
}
