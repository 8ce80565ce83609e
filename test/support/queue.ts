/** What the queue's tests and its benchmark share. */

import { join } from 'node:path';
import type { TaskDetail } from '@aiq/api/documents/task-detail';
import type { TaskView } from '@aiq/api/documents/tasks';
import { write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';

/** Each look at a task starts a process, on cores that other tests share. */
const LOOK_MS = 250;

export { answerOn, resultOf } from '@aiq/rehearsal/batch-agent';

/** Commits `count` files under src/, and gives their names. */
export function commitSources(w: World, count: number): string[] {
  const names = Array.from({ length: count }, (_, index) => `src/${String(index + 1).padStart(5, '0')}.js`);
  for (const name of names) write(join(w.workspace, name), 'old\n');
  w.git('add', '.');
  w.git('commit', '-qm', 'Sources');
  return names;
}

export const addTask = async (w: World, ...args: string[]): Promise<string> =>
  (await w.json<TaskView>('queue', 'add', ...args)).id;

export const showTask = (w: World, id: string): Promise<TaskDetail> => w.look('queue', 'show', id);

export async function untilTask(w: World, id: string, state: string, reason = /(?:)/): Promise<TaskDetail> {
  let task: TaskDetail | undefined;
  const look = async () => {
    task = await showTask(w, id);
    return task.state === state && reason.test(task.reason ?? '') ? task : undefined;
  };
  return w.until(`${state} task`, look, 60, LOOK_MS).catch(async (error: Error) => {
    throw new Error(`${error.message}: it is ${task?.state}: ${task?.reason}\n${await w.ok(['queue', 'logs', id])}`);
  });
}

export const outcomesOf = ({ history }: TaskDetail): string[] =>
  history.map(({ account, outcome }) => `${account} ${outcome}`);
