import { useEffect } from 'preact/hooks';

/** What an entry of the browser's history keeps, so that Back finds a list as it was left. */
interface Place {
  scroll?: number;
  /** How many pages of its list were shown. */
  pages?: number;
  /** A link of this page led here, so Back stays on it. */
  followed?: boolean;
}

export function currentPlace(): Place {
  return history.state ?? {};
}

export function keepPlace(changes: Place): void {
  history.replaceState({ ...currentPlace(), ...changes }, '');
}

/** Returns to where the person came from, or else goes to `address`. */
export function goBack(address: string): void {
  if (currentPlace().followed) history.back();
  else location.replace(address);
}

/** Notes the place whenever a link is followed, and returns to it whenever `view` changes. */
export function usePlace(view: string): void {
  useEffect(() => {
    history.scrollRestoration = 'manual';
    const leave = ({ target }: MouseEvent) => {
      const href = (target as Element).closest('a')?.getAttribute('href');
      if (!href?.startsWith('#')) return;
      keepPlace({ scroll: scrollY });
      addEventListener('hashchange', () => location.hash === href && keepPlace({ followed: true }), {
        once: true,
      });
    };
    addEventListener('click', leave);
    return () => removeEventListener('click', leave);
  }, []);

  useEffect(() => {
    const { scroll = 0 } = currentPlace();
    scrollTo(0, scroll);
    if (scroll === 0) return;
    // The page grows as its parts load, so the place is held until the person takes over.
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
