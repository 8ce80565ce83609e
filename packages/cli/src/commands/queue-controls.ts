import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import type { TaskView } from '@aiq/api/documents/tasks';
import { viewById } from '@aiq/api/documents/tasks';
import type { Result } from '@aiq/api/operations';
import { LARGEST_TASK } from '@aiq/api/protocol';
import { isNeverCharged } from '@aiq/core/batch/approval';
import { messageOf, refusal } from '@aiq/core/errors';
import { count } from '@aiq/core/text';
import { expandHome } from '@aiq/os/env';
import { readTextFile } from '@aiq/os/text-file';
import { resolveTask } from '@aiq/store/tasks';
import { workspaceOf } from '@aiq/workspace/locate';
import { env, open } from '../context.ts';
import type { ModelOptions } from '../definitions/options.ts';
import { colour, plain, print, printJson, shortPath } from '../output.ts';
import { itemCount, reasonLines, stateLines } from '../task-words.ts';
import { firstCheckLines, notIncludedLines } from '../views/first-check.ts';
import { undoneLines } from '../views/undone.ts';

interface AddOptions extends ModelOptions {
  tool?: string[];
  dir?: string;
  priority?: number;
  maxMilestones?: number;
  until?: string;
  review?: boolean;
  yolo?: boolean;
  sandbox?: boolean;
  each?: string;
  plan?: string;
  jobs?: number;
  keep?: string;
  setup?: string;
  json?: boolean;
}

/** A file of `-` is stdin. */
function readText(what: string, file: string): string {
  try {
    return readTextFile(file === '-' ? 0 : expandHome(file, env), LARGEST_TASK).trim();
  } catch (error) {
    throw refusal('bad-flags', `Cannot read the ${what} from ${file === '-' ? 'stdin' : file}: ${messageOf(error)}.`);
  }
}

function addedLines(task: Result<'queue.add'>): string[] {
  const { id, tools, workspace, progress, branch, uncommitted } = task;
  const where = `for ${tools.join(' or ')} in ${shortPath(workspace)}`;
  if (!progress) return [`Added task ${colour.bold(id)} ${where}.`];
  const items = count(itemCount(progress), 'item');
  return [
    `Added batch ${colour.bold(id)} of ${items}, ${where}. They land on the new branch ${branch}.`,
    ...notIncludedLines(uncommitted),
  ];
}

export async function add(text: string, options: AddOptions): Promise<void> {
  const { paths } = open();
  const { tool: tools, priority, maxMilestones, until, review, modelTier: tier, effort, yolo, sandbox } = options;
  if (options.dir === '') throw refusal('bad-flags', '--dir needs a folder.');
  const [goal, dir] = [text === '-' ? readText('goal', text) : text, expandHome(options.dir ?? '.', env)];
  const { each, jobs, keep, setup } = options;
  const batch = { each, jobs, keep, setup, plan: options.plan === undefined ? null : readText('plan', options.plan) };
  await ensureDaemon(paths, env);
  const request = {
    ...batch,
    goal,
    dir,
    tools,
    priority,
    maxMilestones,
    until,
    review,
    tier,
    effort,
    yolo,
    sandbox,
    env,
  };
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
    ...addedLines(task),
    ...task.left_out.map(plain),
    ...check,
    ...(yolo || sandbox
      ? []
      : ['Its agent may be refused commands. With --sandbox it can run any, confined to the workspace.']),
    ...reasonLines(task),
    `\`aiq queue ${task.progress ? 'show' : 'logs'} ${task.id} --follow\` watches it.`,
  );
}

async function reach(target: string | undefined) {
  const { db, paths } = open();
  const task =
    target === undefined ? null : viewById(db, resolveTask(db, target, workspaceOf(process.cwd())), Date.now());
  await ensureDaemon(paths, env);
  return { paths, task };
}

async function reachTask(target: string) {
  const { paths, task } = await reach(target);
  return { paths, id: task?.id ?? target, approval: task?.approval, isBatch: Boolean(task?.progress) };
}

const report = (task: TaskView): void => print(...stateLines(task));

export async function approve(target: string, { run }: { run?: number }): Promise<void> {
  const { paths, id, approval, isBatch } = await reachTask(target);
  await call(paths, 'queue.approve', { id, run: run ?? approval?.run ?? 0, env });
  const seen = approval && (run ?? approval.run) === approval.run ? approval : null;
  const runs = isBatch && seen && isNeverCharged(seen) ? 'all runs' : 'one run';
  print(
    plain(`Approved ${runs} of ${isBatch ? 'batch' : 'task'} ${id}${seen ? ` on ${seen.account}: ${seen.why}` : ''}.`),
  );
}

export async function answer(target: string, text: string, { item }: { item?: string }): Promise<void> {
  const { paths, id } = await reachTask(target);
  report(await call(paths, 'queue.answer', { id, text, item }));
}

export async function simple(
  name: 'decline' | 'retry' | 'cancel',
  target: string,
  options: { yolo?: boolean; sandbox?: boolean; item?: string } = {},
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
