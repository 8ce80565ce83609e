import { HOUR, MINUTE } from '@aiq/core/time';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accountBlocks, accountRows } from './accounts.ts';
import { wrap } from './layout.ts';

const NOW = Date.UTC(2030, 0, 10, 12);
const iso = (offset: number) => new Date(NOW + offset).toISOString();

const account = (window: object, more = {}) => ({
  id: 'p/work',
  enabled: true,
  eligible: true,
  verdict: 'ready',
  leases: { session: 1, interactive: 0, worker: 2 },
  same_login_as: [],
  terms: [{ key: 'weekly', known: false, left_pct: 50, hours: 168, weight: 5, value: 1.49 }],
  score: 0.37,
  rank: 1,
  worker_slots: 1,
  windows: [{ key: 'weekly', name: 'weekly', scope: 'all', resets_at: iso(HOUR), observed_at: iso(0), ...window }],
  ...more,
});
const draw = (window: object) => accountBlocks([account(window)], { width: 100, now: NOW })[0].join('\n');

test('a window looks empty or full only when it is, and an old or reset one says so', () => {
  expect(draw({ left_pct: 0.2 })).toMatch(/█{19}░ +99% used/);
  expect(draw({ left_pct: 99.8 })).toMatch(/█░{19} +1% used/);
  expect(draw({ left_pct: 50, stale: true, observed_at: iso(-125 * MINUTE) })).toContain('read 2h 5m ago, stale');
  expect(draw({ left_pct: 100, has_reset: true, resets_at: iso(-HOUR) })).toMatch(/░{20} +0% used +reset at/);
});

test('no line is wider than the terminal', () => {
  const resets = fc.integer({ min: 1, max: 168 * 60 }).map((minutes) => iso(minutes * MINUTE));
  const fits = (width: number, left_pct: number, resets_at: string) => {
    const accounts = [account({ left_pct, resets_at }, { reason: 'its weekly window is used up', back_at: resets_at })];
    const frame = { width, now: NOW };
    const lines = [
      ...accountBlocks(accounts, frame, true).flat(),
      ...(width >= 40 ? accountRows(accounts, frame) : []),
    ];
    expect(lines.filter((line) => line.length > width)).toEqual([]);
  };
  fc.assert(fc.property(fc.integer({ min: 30, max: 90 }), fc.nat(100), resets, fits), { seed: 1, numRuns: 2000 });
});

test('wrapping keeps a command whole, and lets no escape sequence through', () => {
  expect(wrap('Now run `aiq account login p/a`. \x1b[2J', 12)).toEqual([
    'Now run',
    '`aiq account login p/a`.',
    '\ufffd[2J',
  ]);
});
