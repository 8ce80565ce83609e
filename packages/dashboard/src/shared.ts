import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that belongs to the whole page. A component that calls `use` is drawn again when it changes. */
export function shared<T>(first: T) {
  let value = first;
  const listeners = new Set<(value: T) => void>();
  return {
    get: (): T => value,
    set(next: T): void {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use(): T {
      const [, listener] = useState(value);
      useLayoutEffect(() => {
        listeners.add(listener);
        return () => void listeners.delete(listener);
      }, []);
      return value;
    },
  };
}
