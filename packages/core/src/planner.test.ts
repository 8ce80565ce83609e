import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Account } from './account.ts';
import { account, NOW, shortWindow } from './fixtures/accounts.ts';
import { anyAccounts, SEEDED } from './fixtures/arbitraries.ts';
import { KEEP_CONVERSATION_MS, plan, rank, type Ties, whyNot } from './planner.ts';
import { DEFAULT_POLICY } from './policy.ts';
import { canWork, type Need, plainNeed } from './standing.ts';
import { HOUR, MINUTE } from './time.ts';

const UNTIED: Ties = { provider: null, preferred: null, avoided: null };
const ranked = (accounts: Account[], need: Partial<Need> = {}) =>
  rank(accounts, plainNeed(['north', 'south'], { ordered: true, ...need }), DEFAULT_POLICY, NOW);

function choice(accounts: Account[], ties: Partial<Ties> = {}, need: Partial<Need> = {}): string {
  const chosen = plan(ranked(accounts, need), { ...UNTIED, ...ties }, NOW);
  if (chosen.kind === 'none') return 'none';
  return chosen.kind === 'go' ? chosen.to.account.id : `wait for ${chosen.first.account.id}`;
}

const spentFor = (id: string, ms: number, more = {}) => account(id, [shortWindow(100, { resetsAt: NOW + ms })], more);

test('the named provider comes first, and without one the score decides', () => {
  const accounts = [account('north1', 80), account('south1', 0)];
  expect(choice(accounts)).toBe('north1');
  expect(choice(accounts, {}, { ordered: false })).toBe('south1');
});

test('a low account is used only when no other can work, and then the one with most room', () => {
  expect(choice([account('north1', 93), account('south1', 80)])).toBe('south1');
  expect(choice([account('north1', 97), account('north2', 93), account('south1', 100)])).toBe('north2');
});

test('a reset within ten minutes is worth a wait, unless it keeps failing to come', () => {
  const home = { provider: 'north' };
  const other = account('south1', 0);
  expect(choice([spentFor('north1', 10 * MINUTE), other], home)).toBe('wait for north1');
  expect(choice([spentFor('north1', 11 * MINUTE), other], home)).toBe('south1');
  const bench = { since: NOW, until: NOW + MINUTE, scope: 'all', strikes: 4 };
  expect(choice([spentFor('north1', -MINUTE, { bench }), other], home)).toBe('south1');
});

test('a stale or missing reading is neither full nor empty', () => {
  const stale = account('north1', [shortWindow(100, { observedAt: NOW - HOUR })]);
  expect(choice([stale, account('north2', 95)])).toBe('north1');
  expect(choice([stale, account('north2', 10)])).toBe('north2');
  expect(choice([account('north1', []), account('north2', 100)])).toBe('north1');
});

test('each account that is passed over has its reason', () => {
  const accounts = [
    account('north1', 0, { enabled: false }),
    account('north2', 0, { login: 'signed-out' }),
    account('north3', 0, { login: 'metered' }),
    account('north4', 0, { tiers: [2] }),
    account('north5', 0),
  ];
  const need = { tier: 0 as const, allowed: ['north1', 'north2', 'north3', 'north4'] };
  expect(choice(accounts, {}, need)).toBe('none');
  expect(whyNot(ranked(accounts, need)).split('; ')).toEqual([
    'north1: disabled (`aiq account enable north1`)',
    'north2: signed out (`aiq account login north2`)',
    'north3: its login bills per request, not a subscription (`aiq account login north3`)',
    'north4: has no model of tier 0',
    'north5: not allowed in this workspace',
  ]);
});

const anyId = fc.constantFrom(null, 'north0', 'north1', 'south1');
const anyTies = fc.record({ provider: fc.constantFrom(null, 'north', 'south'), preferred: anyId, avoided: anyId });

test('the plan never goes to an unusable account, and never waits long beside a usable one', () => {
  const holds = (accounts: Account[], ties: Ties) => {
    const standings = ranked(accounts);
    const chosen = plan(standings, ties, NOW);
    if (chosen.kind === 'go') {
      const { enabled, login, windows, bench, reservePct } = chosen.to.account;
      const fresh = windows.filter(({ observedAt, resetsAt }) => observedAt === NOW && (resetsAt ?? NOW + 1) > NOW);
      expect([enabled, login === 'signed-out', (bench?.until ?? 0) > NOW]).toEqual([true, false, false]);
      expect(fresh.filter(({ usedPct }) => usedPct >= 100 - reservePct)).toEqual([]);
    } else if (standings.some(canWork)) {
      expect(chosen).toMatchObject({ toKeepConversation: true, first: { account: { provider: ties.provider } } });
      expect(chosen.kind === 'wait' && chosen.first.until).toBeLessThanOrEqual(NOW + KEEP_CONVERSATION_MS);
    }
    for (const { verdict, reason, until } of standings) {
      expect(reason === null).toBe(verdict === 'ready');
      expect(until ?? Number.POSITIVE_INFINITY).toBeGreaterThan(NOW);
    }
  };
  fc.assert(fc.property(anyAccounts, anyTies, holds), SEEDED);
});

test('the order in which accounts are listed changes nothing', () => {
  const holds = (accounts: Account[], ties: Ties) => choice(accounts, ties) === choice(accounts.toReversed(), ties);
  fc.assert(fc.property(anyAccounts, anyTies, holds), SEEDED);
});
