import { readFileSync } from 'node:fs';
import { epoch } from '@aiq/rehearsal/ledger';
import { expect } from 'vitest';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const ESCAPE = '\x1b[';

test('status ranks the accounts, says why one is out and fits its terminal', async ({ w }) => {
  expect(await w.ok(['status'])).toContain('aiq account add');
  expect(await w.json('status')).toMatchObject({ schema_version: 1, accounts: [], worker_capacity: { claude: 0 } });
  await Promise.all([
    w.addAccount('claude/a', { used: 50, resetsIn: 3600, scoped: { Opus: { used: 30, resetsAt: epoch() + 86400 } } }),
    w.addAccount('codex/b', { used: 10 }),
    w.addAccount('codex/thin', { weekly: { used: 96 } }),
    w.addAccount('codex/spent', { used: 100 }),
  ]);

  const { accounts, worker_capacity } = await w.json('status');
  expect(worker_capacity).toMatchObject({ claude: 3, codex: 3 });
  expect(accounts).toMatchObject([
    { id: 'claude/a', provider: 'claude', name: 'a', enabled: true, eligible: true, reason: null, rank: 1, workers: 0 },
    { id: 'codex/b', eligible: true, rank: 2 },
    { id: 'codex/thin', eligible: false, reason: expect.stringContaining('5% that workers leave') },
    { id: 'codex/spent', eligible: false, reason: expect.stringContaining('used up') },
  ]);
  const resets_at = new Date(w.ledger('codex/b').fiveHour.resetsAt * 1000).toISOString();
  expect(accounts[1].windows[0]).toMatchObject({ key: 'five_hour', used_pct: 10, resets_at });
  expect(accounts[0].score).toBeCloseTo(
    accounts[0].terms.reduce((sum, { value }) => sum + value, 0),
    1,
  );

  const piped = await w.ok(['status', '--explain'], { env: { TZ: 'Asia/Tokyo' } });
  const local = new Date(resets_at).toLocaleTimeString('en-GB', { timeZone: 'Asia/Tokyo' }).slice(0, 5);
  expect(piped).toMatch(new RegExp(`█{2}░{18} +10% used +resets (\\w+ )?${local} \\(in `));
  expect(piped).toMatch(
    /claude\/a +ready +read .* ago[\s\S]*weekly opus .* 30% used[\s\S]*50% left ÷ [\d.]+ h × 1 = /i,
  );
  expect(piped).not.toContain(ESCAPE);

  w.ledger('codex/spent').fiveHour.used = 7;
  expect((await w.json('status', '--refresh')).worker_capacity.codex).toBe(6);

  const [wide, narrow] = await Promise.all([
    openTerminal(w, ['aiq', 'status']),
    openTerminal(w, ['aiq', 'status', '--explain'], { columns: 40, env: { NO_COLOR: '1' } }),
  ]);
  expect([await wide.exit(), await narrow.exit()]).toEqual([0, 0]);
  expect(await wide.screen({ colors: true })).toContain(`${ESCAPE}32m`);
  const screen = await narrow.screen({ colors: true });
  expect(screen).toMatch(/10% used\s+resets/);
  expect(screen).not.toContain(ESCAPE);
  expect(screen.split('\n').filter((line) => line.trimEnd().length > 40)).toEqual([]);
});

test('top follows accounts, sessions and events, and gives the terminal back', async ({ w }) => {
  await w.addAccount('codex/a', { used: 20 });
  const top = await openTerminal(w, ['sh', '-c', 'echo earlier output; aiq top && stty -a'], { columns: 80, rows: 24 });
  expect(await top.waitFor('20% used')).toContain('The daemon is not running');
  w.ledger('codex/a').fiveHour.used = 61;
  await top.press('r');
  await top.waitFor('61% used');

  await w.ok(['long', 'codex', '--detach']);
  expect(await top.waitFor(/idle +codex\/a[\s\S]*Started on codex\/a/, 60)).not.toContain('The daemon is not running');
  await top.press('q');
  expect(await top.exit()).toBe(0);
  expect(await top.screen()).toMatch(/^earlier output\n(?![\s\S]*ACCOUNTS)[\s\S]*\sicanon/);

  const once = await w.ok(['top']);
  expect(once).toMatch(/ACCOUNTS[\s\S]*1 session[\s\S]*SESSIONS[\s\S]*EVENTS/);
  expect(once).not.toContain(ESCAPE);
});

test('status loads nothing that starts a process', () => {
  const bundle = readFileSync(new URL('../dist/main.cjs', import.meta.url), 'utf8');
  expect(bundle).toContain('worker_capacity');
  expect(bundle).not.toMatch(/ExecaError|Segmenter/);
});

test('the daemon scans for secrets without the profiler, whose cost grows with each scan', () => {
  const bundle = readFileSync(new URL('../dist/daemon-run.cjs', import.meta.url), 'utf8');
  expect(bundle).toContain('lintSource');
  expect(bundle).not.toContain('PerformanceObserver');
});
