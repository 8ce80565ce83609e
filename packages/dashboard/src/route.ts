import { useEffect, useRef, useState } from 'preact/hooks';

/** The address of a view, such as `href('sessions', id, 'notes')`. */
export const href = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

function current(): string[] {
  try {
    return location.hash.split('/').slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function useRoute(): string[] {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const update = () => setRoute(current());
    update();
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}

/** The item that the address names. Where it names none, the one that was first: the view must not jump as they reorder. */
export function useChosen<T extends { id: string }>(items: T[], id: string | undefined): T | undefined {
  const first = useRef<string>(undefined);
  if (!items.some((item) => item.id === first.current)) first.current = items[0]?.id;
  return items.find((item) => item.id === (id ?? first.current));
}
