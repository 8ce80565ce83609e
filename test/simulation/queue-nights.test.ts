import { stepTask } from '@aiq/core/task/step';
import { expect, test } from 'vitest';
import { simulate } from './queue-night.ts';

/** `NIGHTS=100000` plays more, and `SEED=7 NIGHTS=1` replays one. */
const NIGHTS = Number(process.env.NIGHTS ?? 1000);
const FIRST = Number(process.env.SEED ?? 1);

test(`the queue keeps its promises through ${NIGHTS} nights`, { timeout: 60_000 + 50 * NIGHTS }, () => {
  const seen = new Set<string>();
  for (let seed = FIRST; seed < FIRST + NIGHTS; seed++) simulate(seed, seen);
  if (NIGHTS < 1000) return;
  const expected = [
    ...['continue', 'complete', 'blocked', 'failed', 'limit', 'stopped', 'interrupted', 'paid'],
    ...['unknown', 'can-bill', 'overflow', 'setting'].map((cost) => `approved ${cost}`),
    ...['blocked', 'budget', 'failures', 'stuck'].map((cause) => `halt ${cause}`),
    ...['moved', 'waiting', 'needs-you', 'needs-approval', 'done'].map((event) => `notify ${event}`),
  ];
  expect(expected.filter((what) => !seen.has(what))).toEqual([]);
});

const BREAKAGES: [RegExp, typeof stepTask][] = [
  [/second agent/, (task, event, world) => stepTask(task, event, { ...world, occupant: null })],
  [/without an approval/, (task, event, world) => stepTask(task, event, { ...world, approveEveryRun: false })],
  [
    /done without the word or the check/,
    (task, event, world) => {
      const check = { ok: true, exitCode: 0, timedOut: false, output: '' };
      const rigged = event.type === 'checked' && event.findings && { ...event, findings: { ...event.findings, check } };
      return stepTask(task, rigged || event, world);
    },
  ],
  [
    /a loop that costs/,
    (task, event, world) => stepTask(task, event, { ...world, policy: { ...world.policy, stuckFactor: 0 } }),
  ],
  [
    /kept waiting|lost/,
    (task, event, world) => stepTask(task, event, { ...world, queuePaused: task.id === '1' || world.queuePaused }),
  ],
  [
    /spent or void/,
    (before, event, world) => {
      const { task, effects } = stepTask(before, event, world);
      return { task: { ...task, proposal: task.run ? before.proposal : task.proposal }, effects };
    },
  ],
];

test.each(BREAKAGES)('the simulation catches a machine that is broken: %s', (complaint, broken) => {
  expect(() => {
    for (let seed = 1; seed <= 200; seed++) simulate(seed, new Set(), broken);
  }).toThrow(complaint);
});
