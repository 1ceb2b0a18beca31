import { useEffect, useState } from 'preact/hooks';
import type { Evidence } from './types.js';

export type Query = Record<string, string | undefined>;

/** The whole view is in the URL's fragment, as `#/subject/page/id?query`, which keeps it out of server logs. */
export interface Route {
  subject?: string;
  page: string;
  id?: string;
  query: Query;
}

export function currentRoute(): Route {
  const [, path = '', search] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const [subject, page, id] = path.split('/').map(decode);
  return { subject, page: page ?? 'memories', id, query: Object.fromEntries(new URLSearchParams(search)) };
}

function decode(segment: string): string | undefined {
  try {
    return decodeURIComponent(segment) || undefined;
  } catch {
    return segment;
  }
}

export function addressOf({ subject, page, id, query }: Route): string {
  const path = [subject, page, id].flatMap((segment) => (segment ? encodeURIComponent(segment) : []));
  const search = String(
    new URLSearchParams(Object.entries(query).filter(([, value]) => value) as string[][]),
  );
  return `#/${path.join('/')}${search && `?${search}`}`;
}

/** The address of a page of the current subject. */
export function link(page: string, id?: string, query: Query = {}): string {
  return addressOf({ subject: currentRoute().subject, page, id, query });
}

/** The address of a quote, in the conversation that it comes from. */
export function linkToQuote({
  episodeId,
  start,
  end,
}: Pick<Evidence, 'episodeId' | 'start' | 'end'>): string {
  return link('messages', episodeId, { start: String(start), end: String(end) });
}

/** Changes part of the query without adding a step to the browser's history. */
export function updateQuery(changes: Query): void {
  const route = currentRoute();
  location.replace(addressOf({ ...route, query: { ...route.query, ...changes } }));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    update();
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}
