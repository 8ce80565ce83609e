import { daemonWarning } from '@aiq/api/client';
import { listTasks, type TaskView } from '@aiq/api/documents/tasks';
import { count } from '@aiq/core/text';
import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import { isQueuePaused } from '@aiq/store/tasks';
import { colour, print, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { itemCount, oneLine, paintTaskState, progressBar, reasonLines } from '../task-words.ts';

/** With the open tasks, this fits a screen. */
const FINISHED_SHOWN = 10;
const GOAL_WIDTH = 48;

const BAR_WIDTH = 10;

function batchProgress(progress: NonNullable<TaskView['progress']>): string {
  const total = itemCount(progress);
  return `${progressBar(progress, BAR_WIDTH)} ${progress.landed + progress.unchanged}/${total}`;
}

function lines(views: TaskView[]): string[] {
  const [head = '', ...rows] = table([
    ['TASK', 'STATE', 'PROGRESS', 'WORKSPACE', 'GOAL'],
    ...views.map(({ id, state, milestones, progress, workspace, goal }) => [
      id,
      paintTaskState(state),
      progress ? batchProgress(progress) : count(milestones, 'milestone'),
      shortPath(workspace),
      oneLine(goal, GOAL_WIDTH),
    ]),
  ]);
  return [
    colour.dim(head),
    ...views.flatMap((view, i) => [rows[i] ?? '', ...(view.ended_at ? [] : reasonLines(view))]),
  ];
}

/** Needs neither the config nor the daemon, and so loads neither. */
export async function list({ all, json }: { all?: boolean; json?: boolean }): Promise<void> {
  const paths = pathsFor(process.env);
  const db = openDatabase(paths);
  const views = listTasks(db, Date.now(), all ? -1 : json ? undefined : FINISHED_SHOWN);
  if (json) return printJson(views);
  const finished = views.filter(({ ended_at }) => ended_at).length;
  print(views.length > 0 ? lines(views).join('\n') : 'There are no tasks. `aiq queue add "GOAL"` adds one.');
  if (!all && finished === FINISHED_SHOWN) print(colour.dim('`aiq queue list --all` shows every finished task.'));
  if (isQueuePaused(db)) print(colour.yellow('The queue is paused. `aiq queue resume` goes on.'));
  const warning = views.length > finished && (await daemonWarning(paths, 'no task makes progress'));
  if (warning) print(colour.red(warning));
}
