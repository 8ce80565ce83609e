export interface Measure {
  name: string;
  /** One run through aiq, in milliseconds. */
  figure(): Promise<number>;
  /** One run of the least that the same job can take, in milliseconds. */
  floor(): Promise<number>;
  /** The most that figure over floor may be, or the most that the figure itself may be. */
  target: number | { ms: number };
}

export interface Benchmark {
  /** Of each figure and each floor, unless the command line says otherwise. */
  runs: number;
  measures: Measure[];
}
