import { NO_INTENT } from '@aiq/core/intent';
import { newTask } from '@aiq/core/task/state';
import { sandbox } from '@aiq/os/fixtures/sandbox';
import { expect, test } from 'vitest';
import { openDatabase } from './database.ts';
import { addEntry, entriesOf, pruneHistory } from './history.ts';
import { pathsFor } from './paths.ts';
import { insertTask, taskById } from './tasks.ts';

test('old tasks are pruned with their history, and open and recent ones stay', () => {
  const db = openDatabase(pathsFor({ AIQ_DATA_DIR: sandbox().home }));
  const start = { workspace: '/w', tools: ['t'], priority: 0, until: null, intent: NO_INTENT, maxMilestones: 1 };
  const ends = { old: 10, recent: 30, open: null };
  for (const [id, at] of Object.entries(ends)) {
    insertTask(db, {
      goal: id,
      task: { ...newTask({ id, ...start }, 0), end: at && { kind: 'done', at, reason: '' } },
    });
    addEntry(db, id, 5, { type: 'task-command' });
  }
  pruneHistory(db, 20);
  expect(Object.keys(ends).map((id) => [taskById(db, id)?.goal, entriesOf(db, id).length])).toEqual([
    [undefined, 0],
    ['recent', 1],
    ['open', 1],
  ]);
  expect(db.sql('SELECT count(*) FROM task_goals').pluck().get()).toBe(2);
});
