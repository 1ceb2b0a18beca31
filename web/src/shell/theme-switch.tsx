import { useLayoutEffect, useState } from 'preact/hooks';

const THEME_ITEM = 'sediment.theme';
const NEXT: Record<string, string> = { auto: 'light', light: 'dark', dark: 'auto' };

export function ThemeSwitch() {
  const [theme, setTheme] = useState(() => localStorage.getItem(THEME_ITEM) ?? 'auto');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(THEME_ITEM, theme);
  }, [theme]);
  return (
    <button type="button" class="plain" onClick={() => setTheme(NEXT[theme] ?? 'auto')}>
      Theme: {theme}
    </button>
  );
}
