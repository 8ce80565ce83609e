import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import type { TaskView } from '@aiq/api/documents/tasks';
import { LARGEST_TASK } from '@aiq/api/protocol';
import { messageOf, refusal } from '@aiq/core/errors';
import { expandHome } from '@aiq/os/env';
import { readTextFile } from '@aiq/os/text-file';
import { resolveTask } from '@aiq/store/tasks';
import { workspaceOf } from '@aiq/workspace/locate';
import { env, open } from '../context.ts';
import type { ModelOptions } from '../definitions/options.ts';
import { colour, plain, print, printJson, shortPath } from '../output.ts';
import { reasonLines, stateLines } from '../task-words.ts';
import { firstCheckLines } from '../views/first-check.ts';
import { undoneLines } from '../views/undone.ts';

interface AddOptions extends ModelOptions {
  tool?: string[];
  dir?: string;
  priority?: number;
  maxMilestones?: number;
  until?: string;
  review?: boolean;
  yolo?: boolean;
  json?: boolean;
}

function readGoal(goal: string): string {
  try {
    return goal === '-' ? readTextFile(0, LARGEST_TASK).trim() : goal;
  } catch (error) {
    throw refusal('bad-flags', `Cannot read the goal from stdin: ${messageOf(error)}.`);
  }
}

export async function add(text: string, options: AddOptions): Promise<void> {
  const { paths } = open();
  const { tool: tools, priority, maxMilestones, until, review, modelTier: tier, effort, yolo } = options;
  if (options.dir === '') throw refusal('bad-flags', '--dir needs a folder.');
  const [goal, dir] = [readGoal(text), expandHome(options.dir ?? '.', env)];
  await ensureDaemon(paths, env);
  const request = { goal, dir, tools, priority, maxMilestones, until, review, tier, effort, yolo, env };
  const task = await call(paths, 'queue.add', request);
  const check =
    until === undefined
      ? []
      : firstCheckLines(
          task.first_check,
          `If that is a typo, run \`aiq queue cancel ${task.id}\` and add the task again.`,
        );
  if (options.json) return printJson(task);
  print(
    `Added task ${colour.bold(task.id)} for ${task.tools.join(' or ')} in ${shortPath(task.workspace)}.`,
    ...check,
    ...reasonLines(task),
    `\`aiq queue logs ${task.id} --follow\` watches it.`,
  );
}

async function reach(target: string | undefined) {
  const { db, paths } = open();
  const task = target === undefined ? null : resolveTask(db, target, workspaceOf(process.cwd())).task;
  await ensureDaemon(paths, env);
  return { paths, task };
}

async function reachTask(target: string) {
  const { paths, task } = await reach(target);
  return { paths, id: task?.id ?? target, proposal: task?.proposal };
}

const report = (task: TaskView): void => print(...stateLines(task));

export async function approve(target: string, { run }: { run?: number }): Promise<void> {
  const { paths, id, proposal } = await reachTask(target);
  await call(paths, 'queue.approve', { id, run: run ?? proposal?.number ?? 0, env });
  const what =
    proposal && (run ?? proposal.number) === proposal.number ? ` on ${proposal.account}: ${proposal.why}` : '';
  print(plain(`Approved one run of task ${id}${what}.`));
}

export async function answer(target: string, text: string): Promise<void> {
  const { paths, id } = await reachTask(target);
  report(await call(paths, 'queue.answer', { id, text }));
}

export async function simple(
  name: 'decline' | 'retry' | 'cancel',
  target: string,
  options: { yolo?: boolean } = {},
): Promise<void> {
  const { paths, id } = await reachTask(target);
  report(await call(paths, `queue.${name}`, { id, env, ...options }));
}

export async function pause(target: string | undefined, { finish }: { finish?: boolean }): Promise<void> {
  const { paths, task } = await reach(target);
  const paused = await call(paths, 'queue.pause', { id: task?.id, finish });
  if (paused) report(paused);
  else print(`The queue is paused${finish ? ', once its running milestones end' : ''}. \`aiq queue resume\` goes on.`);
}

export async function resume(target: string | undefined): Promise<void> {
  const { paths, task } = await reach(target);
  const resumed = await call(paths, 'queue.resume', { id: task?.id });
  if (resumed) report(resumed);
  else print('The queue goes on.');
}

export async function undo(target: string, { to }: { to?: number }): Promise<void> {
  const { paths, id } = await reachTask(target);
  print(...undoneLines(await call(paths, 'queue.undo', { id, to, env }), `aiq queue undo ${id}`));
}
