import fc from 'fast-check';
import { expect, test } from 'vitest';
import { account, NOW } from '../fixtures/accounts.ts';
import { NO_INTENT } from '../intent.ts';
import { DEFAULT_POLICY } from '../policy.ts';
import { createLines, FRONT } from './lines.ts';
import { newTask, queueOrder } from './state.ts';
import { taskStatus } from './status.ts';
import { stepTask } from './step.ts';

/** A queue on one account that has `slots` free workers. Each pass gives the ids that it ticked. */
function queue(starts, slots) {
  const lines = createLines(({ tools }) => `${tools}`);
  const base = { tools: ['north'], priority: 0, until: null, intent: NO_INTENT, maxMilestones: 1 };
  const tasks = new Map(starts.map((start, n) => [`${n}`, newTask({ ...base, id: `${n}`, ...start }, n)]));
  for (const task of tasks.values()) lines.update(task);
  const all = () => [...tasks.values()];
  function send(id, event, view = (world) => world) {
    const { workspace } = tasks.get(id);
    const runs = all().filter(({ run }) => run);
    const leases = { session: 0, interactive: 0, worker: runs.length };
    const world = {
      ...{
        now: NOW,
        policy: DEFAULT_POLICY,
        maxFailures: 3,
        approveEveryRun: false,
        queuePaused: false,
        allowed: null,
        grants: [],
      },
      rules: { cap: slots, weeklyReservePct: 0 },
      accounts: [{ ...account('north1', 0, { leases }), fingerprint: '' }],
      vetted: { north1: { at: NOW, billing: workspace.startsWith('/keyed') ? 'a key' : null, fault: null } },
      occupant: runs.find((other) => other.id !== id && other.workspace === workspace)?.id ?? null,
      workspaceExists: !workspace.startsWith('/gone'),
    };
    const stepped = stepTask(tasks.get(id), event, view(world));
    tasks.set(id, stepped.task);
    lines.update(stepped.task);
    return stepped;
  }
  return { all, send, pass: () => lines.pass(send).map(({ id }) => id) };
}

test.each([
  ['one workspace', () => '/w'],
  ['a workspace each', (n) => `/w${n}`],
])('a pass looks only at the front of a long queue in %s, and the rest say why they wait', (_, workspaceOf) => {
  const { pass, all } = queue(
    Array.from({ length: 300 }, (_, n) => ({ workspace: workspaceOf(n) })),
    2,
  );
  pass();
  expect(pass().length).toBeLessThanOrEqual(FRONT + 2);
  expect(taskStatus(all().at(-1), NOW)).toEqual({ state: 'queued', reason: expect.stringMatching(/behind earlier/) });
});

test.each(['/keyed', '/gone'])(
  'tasks with trouble of their own, as in %s, starve no other and cost no time',
  (name) => {
    const troubled = Array.from({ length: 100 }, (_, n) => ({ workspace: name + n }));
    const { pass, all } = queue([...troubled, { workspace: '/w' }], 2);
    pass();
    expect(all().at(-1).run).not.toBeNull();
    const passes = Array.from({ length: 10 }, pass);
    expect(Math.max(...passes.map(({ length }) => length))).toBe(FRONT + 1);
    expect(new Set(passes.flat()).size, 'each gets its turn').toBe(101);
  },
);

test('an approval holds behind any number of tasks', () => {
  const urgent = Array.from({ length: 30 }, (_, n) => ({ workspace: `/w${n}`, priority: 5 }));
  const { pass, all, send } = queue([{ workspace: '/keyed' }, ...urgent], 1);
  send('0', { type: 'tick' });
  send('0', { type: 'approve', run: 1 });
  pass();
  expect(all()[0].proposal).toMatchObject({ approved: true });
});

test('whatever the queue holds, tasks start in the order of a pass over all of them', () => {
  const start = fc.record({
    workspace: fc.constantFrom('/a', '/a', '/a', '/b', '/gone', ...Array.from({ length: 20 }, (_, n) => `/w${n}`)),
    priority: fc.constantFrom(0, 0, 0, 5),
  });
  const result = { status: 'complete', summary: 'Done.', tests: '', next_step: '', question: '' };
  const findings = { before: 'tree', after: 'tree', check: null, edited: false, cautions: [] };
  const property = fc.property(
    fc.array(start, { minLength: 30, maxLength: 70 }),
    fc.integer({ min: 1, max: 14 }),
    (starts, slots) => {
      const { pass, all, send } = queue(starts, slots);
      for (;;) {
        const open = all()
          .filter(({ end, workspace }) => !end && workspace !== '/gone')
          .sort(queueOrder);
        if (open.length === 0) return;
        const firsts = open.filter((task) => open.find(({ workspace }) => workspace === task.workspace) === task);
        pass();
        const started = all()
          .filter(({ run }) => run)
          .sort(queueOrder);
        expect(started.map(({ id }) => id)).toEqual(firsts.slice(0, slots).map(({ id }) => id));
        for (const { id } of started) {
          send(id, { type: 'ended', ending: { kind: 'result', result } });
          expect(send(id, { type: 'checked', findings }).task.end).not.toBeNull();
        }
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});
