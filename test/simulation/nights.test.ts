import { expect, test } from 'vitest';
import { playNight, traceNight } from './night.ts';

const { SEED, NIGHTS = '1000' } = process.env;
/** Few enough that the test runner is never kept waiting, and that a failure stops the run early. */
const BATCH = 1000;

if (SEED !== undefined) {
  test(`night ${SEED} keeps every invariant`, () => {
    console.log(traceNight(Number(SEED)).join('\n'));
    expect(() => playNight(Number(SEED))).not.toThrow();
  });
} else {
  const nights = Number(NIGHTS);
  if (!Number.isInteger(nights) || nights < 1)
    throw new Error(`NIGHTS must be a positive whole number, not "${NIGHTS}"`);

  for (let first = 1; first <= nights; first += BATCH) {
    const last = Math.min(nights, first + BATCH - 1);
    test(`nights ${first} to ${last} keep every invariant`, async () => {
      const happened = new Set<string>();
      for (let seed = first; seed <= last; seed++) {
        for (const what of Object.keys(playNight(seed))) happened.add(what);
        if (seed % 100 === 0) await new Promise(setImmediate);
      }
      if (last - first + 1 < BATCH) return;
      // Nights in which nothing goes wrong would keep the invariants too.
      const troubles = [
        ...['wrap-up', 'checkpoint', 'wind-down', 'subagent', 'stopped by the guard', 'dialog', 'cached poll'],
        ...['worker', 'milestone'].flatMap((kind) => [`${kind} beside a session`, `${kind} stopped by the guard`]),
        ...['pause', 'lie', 'ask', 'background', 'wake-up', 'declined', 'answered by say', 'sent back by a Stop hook'],
        ...['accepted', 'findings', 'not-run'].map((verdict) => `review: ${verdict}`),
        ...['tell', 'replace', 'give-up'].map((remedy) => `stuck: ${remedy}`),
        ...[
          'replayed wrap-up',
          'late reset',
          'early reset',
          'agent crash',
          'daemon crash',
          'power cut',
          'say',
          'type',
          'interrupt',
        ],
        ...['limit', 'signed-out', 'server', 'throttle', 'history', 'other'].map((cause) => `refused: ${cause}`),
        ...['done', 'idle', 'needs-you', 'stopped'].map((state) => `dawn: ${state}`),
      ];
      expect(troubles.filter((trouble) => !happened.has(trouble))).toEqual([]);
    }, 180_000);
  }

  test('a seed plays the same night each time, and another seed another', () => {
    expect(traceNight(7)).toEqual(traceNight(7));
    expect(traceNight(7)).not.toEqual(traceNight(8));
  });
}
