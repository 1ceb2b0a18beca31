import { useEffect } from 'preact/hooks';

/** What is kept in each entry of the browser's history, so that Back shows a list as it was left. */
interface HistoryState {
  scroll?: number;
  /** How many pages of its list were shown. */
  pages?: number;
  /** The entry was reached by a link inside the app, so going back stays in the app. */
  followed?: boolean;
}

export function historyState(): HistoryState {
  return history.state ?? {};
}

export function saveHistoryState(changes: HistoryState): void {
  history.replaceState({ ...historyState(), ...changes }, '');
}

/** Goes back if the previous entry is in the app, and otherwise to `address`. */
export function goBack(address: string): void {
  if (historyState().followed) history.back();
  else location.replace(address);
}

/** Saves the scroll position whenever a link is followed, and restores it whenever `view` changes. */
export function useScrollRestoration(view: string): void {
  useEffect(() => {
    history.scrollRestoration = 'manual';
    const leave = ({ target }: MouseEvent) => {
      const href = (target as Element).closest('a')?.getAttribute('href');
      if (!href?.startsWith('#')) return;
      saveHistoryState({ scroll: scrollY });
      addEventListener('hashchange', () => location.hash === href && saveHistoryState({ followed: true }), {
        once: true,
      });
    };
    addEventListener('click', leave);
    return () => removeEventListener('click', leave);
  }, []);

  useEffect(() => {
    const { scroll = 0 } = historyState();
    scrollTo(0, scroll);
    if (scroll === 0) return;
    // The page grows as its data loads, so keep restoring the position until the user scrolls, clicks or
    // types.
    const growth = new ResizeObserver(() => scrollTo(0, scroll));
    growth.observe(document.body);
    const held = new AbortController();
    const release = () => {
      growth.disconnect();
      held.abort();
    };
    for (const type of ['wheel', 'pointerdown', 'keydown'])
      addEventListener(type, release, { signal: held.signal });
    return release;
  }, [view]);
}
