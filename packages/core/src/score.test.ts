import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { QuotaWindow } from './account.ts';
import { account, modelWindow, NOW, shortWindow, weeklyWindow } from './fixtures/accounts.ts';
import { anyWindows, SEEDED } from './fixtures/arbitraries.ts';
import { DEFAULT_POLICY } from './policy.ts';
import { scoreOf } from './score.ts';
import { plainNeed } from './standing.ts';
import { HOUR, MINUTE } from './time.ts';

const score = (windows: QuotaWindow[], need = {}, more = {}) =>
  scoreOf(account('north1', windows, more), plainNeed(['north'], need), DEFAULT_POLICY, NOW).value;

test('sums percent left per hour, capped by the week, which weighs five times', () => {
  expect(score([shortWindow(20), weeklyWindow(70, { resetsAt: NOW + 50 * HOUR })])).toBe(30 / 2 + (30 / 50) * 5);
});

test('counts a reset as at least a quarter of an hour away, and one that has passed as a whole window', () => {
  expect(score([shortWindow(90, { resetsAt: NOW + MINUTE })])).toBe(40);
  expect(score([shortWindow(100, { resetsAt: NOW })])).toBe(20);
});

test("is divided by one plus the leases, the work's own aside", () => {
  const leases = { session: 1, interactive: 1, worker: 1 };
  expect(score([shortWindow(40)], {}, { leases })).toBe(30 / 4);
  expect(score([shortWindow(40)], { holding: 'north1' }, { leases })).toBe(30 / 3);
});

test("counts a model's window only for its tier", () => {
  expect(score([shortWindow(40), modelWindow(100)], { tier: 1 })).toBe(30);
  expect(score([shortWindow(40), modelWindow(100)], { tier: 0 })).toBe(0);
});

test('is finite, and never rises with use', () => {
  const holds = (windows: QuotaWindow[], more: number) => {
    const used = score(windows.map((window) => ({ ...window, usedPct: window.usedPct + more })));
    return used >= 0 && used <= score(windows) && Number.isFinite(score(windows));
  };
  fc.assert(fc.property(anyWindows, fc.nat(50), holds), SEEDED);
});
