import { useLayoutEffect, useState } from 'preact/hooks';

const STORAGE_KEY = 'aiq:theme';
const THEMES = ['auto', 'light', 'dark'];

/** The theme, and a function that goes on to the next. `auto` follows the system. */
export function useTheme(): [theme: string, next: () => void] {
  const [theme, setTheme] = useState(localStorage.getItem(STORAGE_KEY) ?? 'auto');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(STORAGE_KEY, theme);
  }, [theme]);
  return [theme, () => setTheme(THEMES[THEMES.indexOf(theme) + 1] ?? 'auto')];
}
