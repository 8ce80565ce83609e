/** Made-up stores for the benchmarks, written straight into a world's database. */

import { NO_INTENT } from '@aiq/core/intent';
import { newTask } from '@aiq/core/task/state';
import { DAY, HOUR } from '@aiq/core/time';
import { PROVIDERS } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { type Db, openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import { insertTask } from '@aiq/store/tasks';
import { type Beat, madeUpAccount, madeUpSession } from './month.ts';

export interface StoreSize {
  accounts: number;
  /** Of readings. */
  days: number;
  /** Ended, five to a night. The first has the id `s0`. */
  sessions: number;
  /** Finished. The first has the id `00000000`. */
  tasks: number;
}

/** A month of readings a percent apart, and hourly ones before that. */
function addAccount(w: World, db: Db, id: string, n: number, days: number): void {
  w.signIn(id);
  madeUpAccount(w, db, id, {
    five_hour: { usedPct: (n * 37) % 90, resetsInHours: 1 + (n % 4) },
    weekly: { usedPct: (n * 23) % 90, resetsInHours: 9 + n },
  });
  const since = Date.now() - days * DAY;
  for (const key of ['five_hour', 'weekly']) {
    db.sql(
      `WITH RECURSIVE hours (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM hours WHERE n < ?)
       REPLACE INTO readings SELECT ?, ?, ? + n * ?, n * 7 % 100 FROM hours`,
    ).run((days - 30) * 24, id, key, since, HOUR);
  }
  db.sql('DELETE FROM readings WHERE account = ? AND at < ?').run(id, since);
}

/** Sixteen moves in eight hours. */
function addSession(w: World, db: Db, n: number, accounts: string[]): void {
  const began = Math.floor(n / 5) * 24 + 9;
  const beats = Array.from(
    { length: 17 },
    (_, move): Beat => [
      began - move / 2,
      move < 16 ? 'working' : 'stopped',
      accounts[(n + move) % accounts.length] ?? '',
    ],
  );
  const state = { outcome: 'stopped', endedAt: Date.now() - (began - 8) * HOUR } as const;
  madeUpSession(w, db, { id: `s${n}`, folder: `service-${n % 5}`, task: 'Migrate every table.', beats, state });
}

function addTask(w: World, db: Db, n: number): void {
  const start = { workspace: w.workspace, tools: ['claude'], priority: 0, until: null, intent: NO_INTENT };
  const at = Date.now() - n * HOUR;
  const task = newTask({ ...start, id: n.toString(16).padStart(8, '0'), maxMilestones: 20 }, at);
  insertTask(db, { goal: `Port part ${n}`, task: { ...task, end: { kind: 'done', at, reason: 'Done.' } } });
}

export function fillStore(w: World, { accounts, days, sessions, tasks }: StoreSize): void {
  const ids = Array.from({ length: accounts }, (_, n) => `${PROVIDERS[n % PROVIDERS.length]}/seat-${n + 1}`);
  const db = openDatabase(pathsFor(w.env));
  db.transaction(() => {
    for (const [n, id] of ids.entries()) addAccount(w, db, id, n, days);
    for (let n = sessions - 1; n >= 0; n--) addSession(w, db, n, ids);
    for (let n = tasks - 1; n >= 0; n--) addTask(w, db, n);
  });
  db.close();
}
