/** A made-up night with something of everything in it. The daemon only shows it, and has no part in it. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { newLaunch } from '@aiq/core/session/launch';
import { setPid } from '@aiq/core/session/records/cli';
import { setTurn } from '@aiq/core/session/records/work';
import { NO_OUTLOOK } from '@aiq/core/session/state';
import type { TaskEntry } from '@aiq/core/task/protocol';
import { newTask, type Task } from '@aiq/core/task/state';
import { HOUR } from '@aiq/core/time';
import type { World } from '@aiq/rehearsal/world';
import { type Db, openDatabase } from '@aiq/store/database';
import { addEntry, archiveNote } from '@aiq/store/history';
import { saveLease } from '@aiq/store/leases';
import { pathsFor } from '@aiq/store/paths';
import { insertTask } from '@aiq/store/tasks';
import { madeUpAccount, madeUpSession } from './month.ts';

const [WORK, HOME, TEAM, SPARE] = ['claude/work', 'claude/home', 'codex/team', 'codex/spare'];
const ago = (hours: number) => Math.round(Date.now() - hours * HOUR);

/** A time zone in which it is now between seven and eight in the morning. */
export function morningZone(): string {
  const behind = ((new Date().getUTCHours() - 7 + 36) % 24) - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

function stageAccounts(w: World, db: Db): void {
  const windows = (short: number, shortIn: number, week: number, weekIn: number) => ({
    five_hour: { usedPct: short, resetsInHours: shortIn },
    weekly: { usedPct: week, resetsInHours: weekIn },
  });
  madeUpAccount(w, db, WORK, windows(62, 2.9, 48, 81), { plan: 'max' });
  madeUpAccount(w, db, HOME, windows(100, 0.7, 83, 33));
  madeUpAccount(w, db, TEAM, windows(18, 3.6, 37, 110), { plan: 'team' });
  madeUpAccount(w, db, SPARE, windows(0, 4.5, 12, 140), { login: 'signed-out' });
  saveLease(db, { owner: 'c41e7a', account: WORK, kind: 'session', process: null, since: ago(2) });
}

function stageSessions(w: World, db: Db): void {
  const start = { token: 'c41e7a-3', account: WORK, provider: 'claude', first: false, resumed: true };
  const launch = newLaunch({ ...start, hasPrompt: false, carrying: [], requests: [] }, ago(2.1));
  setPid(launch.cli, 1);
  setTurn(launch.work, { kind: 'working' });
  madeUpSession(w, db, {
    id: 'c41e7a',
    folder: 'billing',
    task: 'Move every invoice table to the new schema, and keep the tests green.',
    beats: [
      [9.4, 'working', WORK],
      [7.2, 'draining', WORK],
      [7.05, 'working', HOME],
      [5.6, 'check fails', HOME],
      [3.5, 'draining', HOME],
      [3.35, 'waiting', HOME, 'Waiting for claude/work, which resets first.'],
      [2.1, 'working', WORK],
    ],
    state: { launch, outlook: { ...NO_OUTLOOK, forecast: { lowAt: ago(-1.2), next: HOME } } },
  });
  const note =
    'status: continue\n\n31 of 44 tables are moved. `invoice_lines` is next.\nKeep the old views until the end.';
  archiveNote(db, 'c41e7a', { launch: 'c41e7a-2', at: ago(3.4), text: note });
  madeUpSession(w, db, {
    id: '9b02d5',
    folder: 'storefront',
    task: 'Upgrade the router and fix what breaks.',
    beats: [
      [8.8, 'working', SPARE],
      [6.5, 'working', TEAM],
      [5.1, 'check fails', TEAM],
      [4.0, 'check passes', TEAM],
      [4.0, 'done', TEAM],
    ],
    state: {
      verdict: {
        halt: { kind: 'done', reason: 'The check passed.' },
        inDoubt: false,
        checkId: null,
        unchanged: { tree: null, rounds: 0 },
      },
    },
  });
}

function stageTasks(w: World, db: Db): void {
  function add(id: string, folder: string, goal: string, rest: Partial<Task>): void {
    const workspace = join(w.home, 'src', folder);
    mkdirSync(workspace, { recursive: true });
    const start = { id, workspace, tools: ['codex'], priority: 0, until: null, intent: NO_INTENT, maxMilestones: 20 };
    insertTask(db, { goal, task: { ...newTask(start, ago(10)), ...rest } });
  }
  const question = 'Should archived products stay searchable? The old index kept them; the spec leaves them out.';
  const results = [
    { status: 'continue', summary: 'Built the new index beside the old one.', question: '' },
    { status: 'blocked', summary: 'Switched the queries over, except those for archived products.', question },
  ] as const;
  const [, result] = results.map((part, index) => {
    const [n, result] = [index + 1, { ...part, tests: '88 passed', next_step: 'Drop the old index.' }];
    const record = (hours: number, entry: TaskEntry) => addEntry(db, '5fd3a810', ago(hours - index * 1.15), entry);
    record(3.0, { type: 'milestone-start', n, tool: 'codex', account: TEAM, approved: null, resumed: false });
    record(1.9, { type: 'milestone-end', n, outcome: result.status, detail: result.summary, result });
    return result;
  });
  const halt = { cause: 'blocked', reason: 'The agent has a question.' } as const;
  add('5fd3a810', 'search', 'Replace the product index, with no downtime.', { milestones: 2, result, halt });
  add('e27c9b44', 'docs', 'Check every code sample against the current API.', { paused: 'You paused it.' });
}

export async function stageNight(w: World): Promise<void> {
  w.env.TZ = morningZone();
  w.configure('[daemon]\nlisten = "127.0.0.1:0"\n[poll]\ninterval_seconds = 86400\n');
  // First, so that the daemon does not take up the sessions.
  await w.ok(['daemon', 'start']);
  const db = openDatabase(pathsFor(w.env));
  db.transaction(() => {
    for (const stage of [stageAccounts, stageSessions, stageTasks]) stage(w, db);
  });
  db.close();
}
