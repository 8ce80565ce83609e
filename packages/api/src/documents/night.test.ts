import { expect, test } from 'vitest';
import { sessionTrack, withOutages } from './night.ts';

test.each([
  ['working 0-', 'working 0-10, down 10-20, working 20-'],
  ['working 0-18, moving 18-19, working 19-30', 'working 0-10, down 10-20, working 20-30'],
  ['working 0-10, working 20-30', 'working 0-10, working 20-30'],
  ['working 0-5, waiting 5-', 'working 0-5, waiting 5-'],
])('an outage from 10 to 20 makes "%s" into "%s"', (before, after) => {
  const stretches = before.split(', ').map((words) => {
    const [kind, from, to] = words.split(/[ -]/);
    return { kind, from: Number(from), to: to ? Number(to) : null };
  });
  const drawn = withOutages(stretches, [[10, 20]]);
  expect(drawn.map(({ kind, from, to }) => `${kind} ${from}-${to ?? ''}`).join(', ')).toBe(after);
});

test('only a wait is drawn with no account', () => {
  const state = (state, account = null) => ({ type: 'state', state, account, reason: null });
  const entries = [state('starting'), state('waiting'), state('starting'), state('starting', 'claude/a')];
  const history = entries.map((entry, at) => ({ at, entry }));
  expect(sessionTrack('s', '/work', history, []).stretches).toMatchObject([
    { account: 'no account', kind: 'waiting', from: 1, to: 2 },
    { account: 'claude/a', kind: 'working', from: 3, to: null },
  ]);
});
