import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sessionTrack } from '@aiq/api/documents/night';
import { DAY, MINUTE } from '@aiq/core/time';
import { entriesSince } from '@aiq/store/charts';
import { openDatabase } from '@aiq/store/database';
import { addEntry } from '@aiq/store/history';
import { pathsFor } from '@aiq/store/paths';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createBrowsers } from './browsers.ts';
import { createLink, redeemLink } from './links.ts';

const ORIGIN = 'http://127.0.0.1:7379';

function open() {
  const folder = mkdtempSync(join(tmpdir(), 'aiq-web-'));
  const db = openDatabase(pathsFor({ AIQ_DATA_DIR: folder }));
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    db.close();
    rmSync(folder, { recursive: true });
  });
  return { db, folder };
}

test('an unused link expires after ten minutes, and its file goes with it', () => {
  const { db, folder } = open();
  const first = createLink(db, `${ORIGIN}/`, folder);
  vi.advanceTimersByTime(5 * MINUTE);
  const second = createLink(db, `${ORIGIN}/`, folder);
  const exist = () => [first, second].map(({ page }) => existsSync(fileURLToPath(page)));
  expect(redeemLink(db, first.link.split('=')[1], Date.now() + 5 * MINUTE)).toBe(false);
  vi.advanceTimersByTime(5 * MINUTE);
  expect(exist()).toEqual([false, true]);
  vi.advanceTimersByTime(5 * MINUTE);
  expect(exist()).toEqual([false, false]);
});

test('a token holds for one origin, one run of the daemon and thirty days', () => {
  const { db } = open();
  const browsers = createBrowsers(db);
  const { token } = browsers.signIn(ORIGIN);
  expect(browsers.accepts(token, ORIGIN)).toBe(true);
  expect(browsers.accepts(token, 'http://127.0.0.1:7380')).toBe(false);
  expect(createBrowsers(db).accepts(token, ORIGIN)).toBe(false);
  vi.advanceTimersByTime(30 * DAY);
  expect(browsers.accepts(token, ORIGIN)).toBe(false);
});

test('a track starts with the state that was under way, and has its moves, waits and checks', () => {
  const { db } = open();
  const state = (state, account) => ({ type: 'state', state, account, reason: null });
  const history = [
    state('starting', 'p/a'),
    state('working', 'p/a'),
    state('waiting', 'p/a'),
    { type: 'launch', account: 'p/b', from: 'p/a', passedOver: [] },
    state('moving', 'p/b'),
    state('working', 'p/b'),
    { type: 'check', ok: true, output: 'long' },
    state('done', 'p/b'),
    state('working', 'p/b'),
  ];
  for (const [index, entry] of history.entries()) addEntry(db, 's', index * 10, entry);
  const { stretches, marks } = sessionTrack('s', '/w', entriesSince(db, 's', 15), []);
  expect(stretches.map(({ account, kind, from, to }) => `${account} ${kind} ${from}-${to}`)).toEqual([
    'p/a working 10-20',
    'p/a waiting 20-40',
    'p/b moving 40-50',
    'p/b working 50-70',
    'p/b working 80-null',
  ]);
  expect(marks).toMatchObject([
    { kind: 'move', at: 30, from: 'p/a', account: 'p/b' },
    { kind: 'check', at: 60, account: 'p/b', ok: true },
  ]);
});
