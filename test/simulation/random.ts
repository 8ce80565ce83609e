export type Random = ReturnType<typeof seeded>;

/** A linear congruential generator behind a bit mixer, so that neighbouring seeds give unrelated nights. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  function next(): number {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }
  const int = (least: number, most: number): number => least + Math.floor(next() * (most - least + 1));
  return {
    int,
    real: (least: number, most: number): number => least + next() * (most - least),
    chance: (p: number): boolean => next() < p,
    pick: <T>(items: readonly T[]): T => items[int(0, items.length - 1)] as T,
  };
}
