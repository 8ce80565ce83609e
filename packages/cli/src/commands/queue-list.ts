import { isQueuePaused, listTasks, type TaskView } from '@aiq/daemon/queue/view';
import { openDatabase } from '@aiq/store/database';
import { type Paths, pathsFor, socketPath } from '@aiq/store/paths';
import { colour, print, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { oneLine, paintTaskState, reasonLines } from '../task-words.ts';

/** With the open tasks, this fits a screen. */
const FINISHED_SHOWN = 10;
const GOAL_WIDTH = 48;

function lines(views: TaskView[]): string[] {
  const [head = '', ...rows] = table([
    ['TASK', 'STATE', 'MILESTONES', 'WORKSPACE', 'GOAL'],
    ...views.map(({ id, state, milestones, workspace, goal }) => [
      id,
      paintTaskState(state),
      `${milestones}`,
      shortPath(workspace),
      oneLine(goal, GOAL_WIDTH),
    ]),
  ]);
  return [
    colour.dim(head),
    ...views.flatMap((view, i) => [rows[i] ?? '', ...(view.ended_at ? [] : reasonLines(view))]),
  ];
}

/** The daemon's client would take longer to load than the whole list takes. */
const isDaemonUp = (paths: Paths): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = process.getBuiltinModule('node:net').connect(socketPath(paths, 'daemon'), () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });

/** Needs neither the config nor the daemon, and so loads neither. */
export async function list({ all, json }: { all?: boolean; json?: boolean }): Promise<void> {
  const paths = pathsFor(process.env);
  const db = openDatabase(paths.database);
  const views = listTasks(db, Date.now(), all ? -1 : json ? undefined : FINISHED_SHOWN);
  if (json) return printJson(views);
  const finished = views.filter(({ ended_at }) => ended_at).length;
  print(views.length > 0 ? lines(views).join('\n') : 'There are no tasks. `aiq queue add "GOAL"` adds one.');
  if (!all && finished === FINISHED_SHOWN) print(colour.dim('`aiq queue list --all` shows every finished task.'));
  if (isQueuePaused(db)) print(colour.yellow('The queue is paused. `aiq queue resume` goes on.'));
  if (views.length > finished && !(await isDaemonUp(paths)))
    print(colour.red('The daemon is not running, so no task is. `aiq daemon start` goes on with them.'));
}
