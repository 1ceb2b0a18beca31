import { useLayoutEffect } from 'preact/hooks';

const TAKES_KEYS = 'textarea, select, input:not([type=checkbox])';

/** Single-key shortcuts, which are off while typing and in dialogs. Only j and k repeat when held down. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
      if (ctrlKey || metaKey || altKey || !actions[key]) return;
      if ((target as Element).matches(TAKES_KEYS) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      if (!repeat || key === 'j' || key === 'k') actions[key]();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}
