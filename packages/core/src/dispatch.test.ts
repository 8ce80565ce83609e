import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Account } from './account.ts';
import { rankForWorkers } from './dispatch.ts';
import { DEFAULT_POLICY } from './policy.ts';
import { withUnread } from './quota.ts';
import { plainNeed } from './standing.ts';
import { DAY, HOUR } from './time.ts';

const NOW = 100 * DAY;

const account = (name: string, { used = 0, week = 0, workers = 0, interactive = 0, ...rest } = {}): Account => ({
  id: `p/${name}`,
  provider: 'p',
  name,
  enabled: true,
  login: 'ok',
  windows: [
    { key: 'five_hour', span: 'short', scope: 'all', usedPct: used, resetsAt: NOW + HOUR, observedAt: NOW },
    { key: 'weekly', span: 'weekly', scope: 'all', usedPct: week, resetsAt: NOW + DAY, observedAt: NOW },
  ],
  canBill: false,
  billingAt: NOW,
  quota: 'plan',
  paidModels: [],
  extraUsage: false,
  tiers: null,
  bench: null,
  reservePct: 0,
  leases: { session: 0, interactive, worker: workers },
  ...rest,
});

const ranked = (accounts: Account[], { cap = 3, unread = {}, now = NOW } = {}) =>
  rankForWorkers(accounts, plainNeed(['p']), { cap, weeklyReservePct: 5, unread }, DEFAULT_POLICY, now);

test('free accounts come first, then those in use by a person, the full ones and the spent ones', () => {
  const accounts = [
    account('week', { week: 95 }),
    account('reserve', { used: 80, reservePct: 20 }),
    account('full', { workers: 3 }),
    account('attended', { interactive: 1 }),
    account('worn', { used: 85, workers: 1 }),
  ];
  expect(ranked(accounts).map(({ account, slots, verdict }) => `${account.name} ${verdict} ${slots}`)).toEqual([
    'worn ready 2',
    'attended ready 3',
    'full ready 0',
    'week spent 0',
    'reserve spent 0',
  ]);
});

test('the weekly reserve holds on an old reading, until the reset', () => {
  const accounts = [account('a', { week: 97 })];
  expect(ranked(accounts, { now: NOW + DAY - 1 })[0]).toMatchObject({ slots: 0, until: NOW + DAY });
  expect(ranked(accounts, { now: NOW + DAY })[0]?.slots).toBe(3);
});

test('on an account that can bill, running and unread workers use up the margin', () => {
  const paid = (options = {}) => [account('a', { used: 85, canBill: true, ...options })];
  expect(ranked(paid())[0]?.slots).toBe(2);
  expect(ranked(paid({ workers: 2 }))[0]).toMatchObject({ slots: 0, verdict: 'ready' });
  const unread = paid().map((one) => ({ ...one, windows: withUnread(one.windows, { five_hour: 4 }) }));
  expect(ranked(unread)[0]).toMatchObject({ slots: 0, verdict: 'spent' });
});

test('`slots` is exactly how many workers are admitted one after another', () => {
  const percent = fc.integer({ min: 0, max: 100 });
  const settings = fc.record({ used: percent, week: percent, canBill: fc.boolean() });
  fc.assert(
    fc.property(settings, fc.integer({ min: 1, max: 12 }), (options, cap) => {
      const slotsWith = (workers: number) => ranked([account('a', { ...options, workers })], { cap })[0]?.slots;
      let admitted = 0;
      while (slotsWith(admitted)) admitted++;
      expect(slotsWith(0)).toBe(admitted);
      expect(admitted).toBeLessThanOrEqual(cap);
    }),
    { seed: 1 },
  );
});
