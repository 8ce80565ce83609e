/** A made-up batch, written straight into a world's database. A daemon that is running already only shows it. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Batch, itemTaskId, newBatch } from '@aiq/core/batch/state';
import { NO_INTENT } from '@aiq/core/intent';
import type { TaskEntry } from '@aiq/core/task/protocol';
import { HOUR } from '@aiq/core/time';
import type { World } from '@aiq/rehearsal/world';
import { addRun, endRun } from '@aiq/store/batch-runs';
import { insertBatch, settleItem } from '@aiq/store/batches';
import type { Db } from '@aiq/store/database';
import { addEntry } from '@aiq/store/history';

export interface MadeUpBatch {
  id: string;
  total: number;
  /** The items that have had their turn, in the last `hours`. */
  through: number;
  hours: number;
  jobs: number;
  accounts: string[];
  state?: Partial<Batch>;
}

const QUESTION = 'Should a row with no date be dropped, or stop the import?';
const commitOf = (n: number): string => ((n * 2_654_435_761) >>> 0).toString(16).padStart(8, '0').repeat(5);

export function madeUpBatch(w: World, db: Db, { id, total, through, hours, jobs, accounts, state }: MadeUpBatch): void {
  const workspace = join(w.home, 'src', 'importers');
  mkdirSync(workspace, { recursive: true });
  const began = Date.now() - hours * HOUR;
  const turnMs = (hours * HOUR) / Math.ceil(through / jobs);
  const numbers = Array.from({ length: through }, (_, index) => index + 1);
  const parked = numbers.filter((n) => n % 61 === 17);
  const unchanged = numbers.filter((n) => n % 61 === 40);
  const task = { tools: ['claude', 'codex'], ordered: false, priority: 0, review: false, maxMilestones: 5 };
  const start = { id, workspace, branch: `aiq/${id}`, base: commitOf(0), total, isPlan: false, jobs };
  const commands = { keep: 'npm test', setup: 'npm ci', task: { ...task, until: null, intent: NO_INTENT } };
  const batch: Batch = {
    ...newBatch({ ...start, ...commands }, began),
    ...{ started: true, next: through + 1, milestones: through, workedMs: hours * HOUR },
    ...{ parked, unchanged: unchanged.length, landed: through - parked.length - unchanged.length },
    points: Object.fromEntries(accounts.map((account) => [account, (0.8 * through) / accounts.length])),
    ...state,
  };
  const items = Array.from({ length: total }, (_, index) => `src/import/format-${index + 1}.js`);
  insertBatch(db, { batch, goal: 'Port {item} to streams.' }, items, null);

  for (const n of numbers) {
    const account = accounts[(n * 7) % accounts.length] ?? '';
    const from = Math.round(began + Math.floor((n - 1) / jobs) * turnMs);
    const to = Math.round(from + turnMs * (0.8 + ((n * 37) % 97) / 500));
    const [isParked, isUnchanged] = [parked.includes(n), unchanged.includes(n)];
    const status = isParked ? 'blocked' : 'complete';
    const summary = 'Ported the reader and its tests.';
    const result = { status, summary, tests: '', next_step: '', question: isParked ? QUESTION : '' } as const;
    const record = (at: number, entry: TaskEntry) => addEntry(db, itemTaskId(id, n), at, entry);
    record(from, { type: 'milestone-start', n: 1, tool: 'claude', account, approved: null, resumed: false });
    record(to, { type: 'milestone-end', n: 1, outcome: status, detail: summary, result });
    addRun(db, { batch: id, slot: (n - 1) % jobs, began: from, n, account });
    endRun(db, id, (n - 1) % jobs, from, to);
    settleItem(db, id, {
      n,
      state: isParked ? 'parked' : isUnchanged ? 'unchanged' : 'landed',
      commit: isUnchanged ? null : commitOf(n),
      reason: isParked ? `The agent has a question.\n${QUESTION}` : null,
    });
  }
}
