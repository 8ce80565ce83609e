import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { saveAccount } from '@aiq/store/accounts';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { withAccount } from './poll.ts';
import { openPool, type Pool, requireAccount } from './pool.ts';
import { confirmLogin, recordLimit, recordProbe, recordReading, recordSignOut } from './readings.ts';

let pool: Pool;
const NOW = Date.now();
const window = (usedPct, observedAt) => ({
  key: 'five_hour',
  span: 'short',
  scope: 'all',
  usedPct,
  observedAt,
  resetsAt: NOW + 3_600_000,
});
const account = (name = 'a') => requireAccount(pool, name);

beforeEach(() => {
  pool = openPool({ HOME: mkdtempSync(join(tmpdir(), 'readings-')) });
  for (const name of ['a', 'b']) {
    const blank = {
      login: 'unknown',
      identity: null,
      windows: [],
      bench: null,
      canBill: null,
      billingAt: 0,
      pollFailures: 0,
    };
    saveAccount(pool.db, { id: `claude/${name}`, provider: 'claude', name, enabled: true, ...blank });
  }
  recordProbe(
    pool,
    'claude/a',
    { login: 'ok', identity: 'one', readAt: NOW - 9000, windows: [window(40, NOW - 9000)] },
    NOW - 9000,
  );
});
afterEach(() => {
  pool.db.close();
  rmSync(pool.env.HOME, { recursive: true });
});

test('a poll that fails, as with a locked keychain or a throttled endpoint, keeps the login and the last reading', () => {
  recordProbe(pool, 'claude/a', { login: 'unknown', problem: 'no answer' }, NOW);
  expect(account()).toMatchObject({ login: 'ok', bench: null, pollFailures: 1, windows: [window(40, NOW - 9000)] });
});

test('a cached poll neither overwrites a newer reading nor lifts a limit or a sign-out, and a new one does', () => {
  recordReading(pool, 'claude/a', { windows: [window(100, NOW - 5000)] });
  recordLimit(pool, 'claude/a', {}, NOW - 5000);
  recordSignOut(pool, 'claude/a');
  recordProbe(pool, 'claude/a', { login: 'ok', readAt: NOW - 9000, windows: [window(40, NOW - 9000)] }, NOW - 1000);
  expect(account()).toMatchObject({
    login: 'signed-out',
    bench: { until: NOW + 3_600_000 },
    windows: [{ usedPct: 100 }],
  });
  recordProbe(pool, 'claude/a', { login: 'ok', readAt: NOW, windows: [window(0, NOW)] }, NOW);
  expect(account()).toMatchObject({ login: 'ok', bench: null, windows: [{ usedPct: 0 }] });
});

test('a reading from before the clock was set back does not outrank new ones', () => {
  recordReading(pool, 'claude/a', { windows: [window(50, NOW + 3_000_000)] });
  recordReading(pool, 'claude/a', { windows: [window(60, Date.now())] });
  expect(account().windows[0].usedPct).toBe(60);
});

test('two accounts with one login share what is learnt', () => {
  recordProbe(pool, 'claude/b', { login: 'ok', identity: 'one' }, NOW);
  recordReading(pool, 'claude/a', { windows: [window(70, NOW)] });
  expect(account('b').windows).toEqual([window(70, NOW)]);
});

test('an account on which someone else signs in is barred, learns nothing from them, and comes back with its owner', () => {
  const stranger = { login: 'ok', identity: 'two', email: 'two@example.com', readAt: NOW, windows: [window(5, NOW)] };
  recordProbe(pool, 'claude/a', stranger, NOW);
  recordReading(pool, 'claude/a', { windows: [window(6, NOW)] });
  recordProbe(pool, 'claude/a', { login: 'ok' }, NOW);
  expect(account()).toMatchObject({ login: 'changed', identity: 'one', windows: [{ usedPct: 40 }] });
  recordProbe(pool, 'claude/a', { login: 'ok', identity: 'one' }, NOW);
  expect(account().login).toBe('ok');

  recordProbe(pool, 'claude/a', stranger, NOW);
  confirmLogin(pool, 'claude/a');
  recordProbe(pool, 'claude/a', stranger, NOW);
  expect(account()).toMatchObject({ login: 'ok', identity: 'two', windows: [{ usedPct: 5 }] });
});

test('a good poll with no windows is no failure, and ends a sign-out', () => {
  for (const [probe, quota] of [
    [{ readAt: NOW, windows: [], canBill: true }, 'none'],
    [{ untold: true }, 'untold'],
  ]) {
    recordSignOut(pool, 'claude/a');
    recordProbe(pool, 'claude/a', { login: 'ok', ...probe }, NOW);
    expect(account()).toMatchObject({ login: 'ok', quota, windows: [], pollFailures: 0 });
  }
});

test('calls on one account take turns', async () => {
  const order = [];
  const call = (id) =>
    withAccount(pool, id, async () => [order.push(`${id} in`), await sleep(20), order.push(`${id} out`)]);
  await Promise.all(['a', 'a', 'b'].map(call));
  expect(order.filter((step) => step.startsWith('a'))).toEqual(['a in', 'a out', 'a in', 'a out']);
  expect(order[1]).toBe('b in');
});
