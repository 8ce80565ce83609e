/** The most that the figure may be: so many times its floor, so much above it, or so much in itself. */
export type Target = { times: number } | { above: number } | { most: number };

export interface Row {
  name: string;
  /** Milliseconds unless it says otherwise. */
  unit?: string;
  target: Target;
  /** The runs through aiq. */
  figure: number[];
  /** The runs of the least that the same job can take. */
  floor: number[];
}

/** `runs` is the command line's wish, if it has one. */
export type Benchmark = (report: (row: Row) => void, runs?: number) => Promise<void>;

/** Runs each side `runs` times. They take turns, in changing order, so that a change in the machine's load meets all. */
export async function inTurns<Side extends string, Sample>(
  runs: number,
  sides: Record<Side, () => Sample | Promise<Sample>>,
): Promise<Record<Side, Sample[]>> {
  const names = Object.keys(sides) as Side[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Side, Sample[]>;
  for (let run = 0; run < runs; run++, names.reverse()) {
    for (const name of names) samples[name].push(await sides[name]());
  }
  return samples;
}

/** One of the things that each run measured. */
export const part = <Key extends string>(samples: Record<'figure' | 'floor', Record<Key, number>[]>, key: Key) => ({
  figure: samples.figure.map((sample) => sample[key]),
  floor: samples.floor.map((sample) => sample[key]),
});

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}
