/** Jobs in one lane run one after the other, whether or not they fail. */
export function createLanes() {
  const lanes = new Map<string, Promise<unknown>>();
  return {
    inTurn<T>(lane: string, job: () => Promise<T>): Promise<T> {
      const done = (lanes.get(lane) ?? Promise.resolve()).then(job);
      const settled: Promise<unknown> = done
        .catch(() => {})
        .then(() => lanes.get(lane) === settled && lanes.delete(lane));
      lanes.set(lane, settled);
      return done;
    },
    /** Resolves once the jobs that are in the lane now are over. */
    settled: async (lane: string): Promise<void> => void (await lanes.get(lane)),
  };
}
