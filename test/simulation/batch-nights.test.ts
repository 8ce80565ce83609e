import { stepBatch } from '@aiq/core/batch/step';
import { expect, test } from 'vitest';
import { simulateBatch } from './batch-night.ts';

/** A batch is many tasks, so a fifth as many are played. `SEED=7 NIGHTS=1` replays one. */
const BATCHES = Math.ceil(Number(process.env.NIGHTS ?? 1000) / 5);
const FIRST = Number(process.env.SEED ?? 1);

test(`${BATCHES} batches land each item once, on commits that passed`, { timeout: 60_000 + 200 * BATCHES }, () => {
  const seen = new Set<string>();
  for (let seed = FIRST; seed < FIRST + BATCHES; seed++) simulateBatch(seed, seen);
  if (BATCHES < 200) return;
  const expected = [
    ...['landed', 'unchanged', 'parked', 'bisect', 'crash', 'goal in doubt'],
    ...['conflict', 'keep', 'retry'].map((cause) => `back for ${cause}`),
    ...['waiting', 'needs-you', 'needs-approval', 'done'].map((event) => `notify ${event}`),
  ];
  expect(expected.filter((what) => !seen.has(what))).toEqual([]);
});

test.for([5978, 7386])('no agent starts while the worktrees are being removed, seed %i', (seed) => {
  expect(() => simulateBatch(seed, new Set())).not.toThrow();
});

const BREAKAGES: [RegExp, typeof stepBatch][] = [
  [
    /keep did not pass/,
    (batch, event, world) => stepBatch(batch, event.type === 'tried' ? { ...event, keep: null } : event, world),
  ],
  [
    /exactly once/,
    (batch, event, world) => stepBatch(batch, event.type === 'collected' ? { ...event, commit: null } : event, world),
  ],
  [/out of its turn/, (batch, event, world) => stepBatch({ ...batch, isPlan: false }, event, world)],
];

test.each(BREAKAGES)('the simulation catches a batch machine that is broken: %s', (complaint, broken) => {
  expect(() => {
    for (let seed = 1; seed <= 100; seed++) simulateBatch(seed, new Set(), broken);
  }).toThrow(complaint);
});
