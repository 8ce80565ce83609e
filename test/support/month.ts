/** Made-up history, written straight into a world's database, for the dashboard's benchmark and picture. */

import { join } from 'node:path';
import type { QuotaWindow } from '@aiq/core/account';
import { NO_INTENT } from '@aiq/core/intent';
import type { Entry, State } from '@aiq/core/session/protocol';
import { newSession, type Session } from '@aiq/core/session/state';
import { DAY, HOUR, MINUTE } from '@aiq/core/time';
import { profileOf } from '@aiq/providers/profiles';
import type { World } from '@aiq/rehearsal/world';
import { type AccountRecord, addReading, saveAccount } from '@aiq/store/accounts';
import type { Db } from '@aiq/store/database';
import { addEntry } from '@aiq/store/history';
import { insertSession } from '@aiq/store/sessions';

const SPANS = { five_hour: 5 * HOUR, weekly: 7 * DAY };

export interface MadeUpWindow {
  usedPct: number;
  resetsInHours: number;
}

/** Thirty days in which the window fills to a different height each time, a percent at a time, up to its present figure. */
function fillWindow(db: Db, id: string, key: keyof typeof SPANS, present: MadeUpWindow, now: number): QuotaWindow {
  const resetsAt = Math.round(now + present.resetsInHours * HOUR);
  const span = key === 'weekly' ? 'weekly' : 'short';
  const window: QuotaWindow = { key, span, scope: 'all', usedPct: present.usedPct, resetsAt, observedAt: now };
  for (let start = resetsAt - SPANS[key], turn = 0; start > now - 30 * DAY - SPANS[key]; start -= SPANS[key], turn++) {
    const height = turn === 0 ? present.usedPct : 100 - ((turn * 37 + id.length * 11) % 70);
    const length = turn === 0 ? now - start : SPANS[key] * 0.8;
    for (let pct = 0; pct <= height; pct++) {
      const part = pct / Math.max(1, height);
      addReading(db, id, {
        ...window,
        usedPct: pct,
        observedAt: start + length * (part + Math.sin(part * 4 * Math.PI) / 16),
      });
    }
  }
  return window;
}

export function madeUpAccount(
  w: World,
  db: Db,
  id: string,
  windows: Record<keyof typeof SPANS, MadeUpWindow>,
  rest: Partial<AccountRecord> = {},
): void {
  const now = Date.now();
  const [provider = '', name = ''] = id.split('/');
  const home = { dir: join(w.data, id), shared: join(w.home, `.${provider}`), implicit: false };
  const account: AccountRecord = {
    id,
    provider,
    name,
    home,
    owned: true,
    enabled: true,
    login: 'ok',
    identity: id,
    loginStamp: profileOf(provider).loginStamp(home),
    email: `${name}@example.com`,
    plan: 'pro',
    windows: [],
    canBill: false,
    billingAt: now,
    quota: 'plan',
    paidModels: [],
    tiers: null,
    models: null,
    bench: null,
    problem: null,
    polledAt: now,
    pollFailures: 0,
    ...rest,
  };
  saveAccount(db, account);
  const filled = (['five_hour', 'weekly'] as const).map((key) => fillWindow(db, id, key, windows[key], now));
  saveAccount(db, { ...account, windows: filled });
}

export type Beat = [hoursAgo: number, what: State | 'check passes' | 'check fails', account: string, reason?: string];

export interface MadeUpSession {
  id: string;
  folder: string;
  task: string;
  beats: Beat[];
  state: Partial<Session>;
}

export function madeUpSession(w: World, db: Db, { id, folder, task, beats, state }: MadeUpSession): void {
  const now = Date.now();
  const workspace = join(w.home, 'src', folder);
  let account: string | null = null;
  for (const [hoursAgo, what, on, reason = null] of beats) {
    const record = (entry: Entry) => addEntry(db, id, Math.round(now - hoursAgo * HOUR), entry);
    if (on !== account) {
      const how = account?.split('/')[0] === on.split('/')[0] ? 'resume' : 'fresh';
      record({ type: 'launch', token: id, account: on, from: account, how, choice: null, passedOver: [] });
    }
    account = on;
    if (what === 'check passes' || what === 'check fails') {
      const ok = what === 'check passes';
      const output = `${ok ? 0 : 3} failed, 412 passed`;
      record({ type: 'check', command: 'npm test', ok, exitCode: Number(!ok), timedOut: false, output });
    } else record({ type: 'state', state: what, reason, account });
  }
  const start = { id, workspace, providers: ['claude', 'codex'], ordered: false, intent: NO_INTENT, until: 'npm test' };
  const rest = { stopAt: null, hasTask: true, account: null, conversation: null, obstacles: {} };
  const base = newSession({ ...start, ...rest }, Math.round(now - (beats[0]?.[0] ?? 0) * HOUR));
  const session = { ...base, route: { ...base.route, account }, ...state };
  const spec = { cwd: workspace, task, args: {}, size: { columns: 120, rows: 32 } };
  insertSession(db, { state: session, runtime: { pane: null, launch: null } }, spec);
}

/** Twenty accounts with thirty days of readings, and five sessions of sixteen moves each in every one of those nights. Gives the accounts. */
export function busyMonth(w: World, db: Db): string[] {
  const ids = Array.from({ length: 20 }, (_, n) => `${n % 2 ? 'codex' : 'claude'}/seat-${n + 1}`);
  for (const [n, id] of ids.entries()) {
    madeUpAccount(w, db, id, {
      five_hour: { usedPct: (n * 37) % 100, resetsInHours: 1 + (n % 4) },
      weekly: { usedPct: (n * 23) % 100, resetsInHours: 9 + n * 7 },
    });
  }
  for (let n = 149; n >= 0; n--) {
    const began = Math.floor(n / 5) * 24 + 9 + (n % 5) / 7;
    const beats = Array.from({ length: 16 }, (_, move): Beat[] => {
      const [at, id] = [began - move / 2, ids[(n * 4 + move) % ids.length] ?? ''];
      return [
        [at, 'working', id],
        [at - 0.2, 'check fails', id],
        [at - 0.45, 'draining', id],
      ];
    }).flat();
    beats.push([began - 8, 'stopped', beats.at(-1)?.[2] ?? '']);
    const state = { outcome: 'stopped', endedAt: Math.round(Date.now() - (began * 60 - 480) * MINUTE) } as const;
    madeUpSession(w, db, { id: `m${n}`, folder: `service-${n % 5}`, task: 'Migrate every table.', beats, state });
  }
  return ids;
}
