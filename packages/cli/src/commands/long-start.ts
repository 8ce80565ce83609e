import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import type { OpenedSession } from '@aiq/api/operations';
import { LARGEST_TASK } from '@aiq/api/protocol';
import { messageOf, refusal } from '@aiq/core/errors';
import { fullReason, statusOf } from '@aiq/core/session/status';
import { clockWords } from '@aiq/core/time';
import { expandHome } from '@aiq/os/env';
import { readTextFile } from '@aiq/os/text-file';
import { type SessionRecord, sessionById, sessionSpec } from '@aiq/store/sessions';
import { attachTo, hasTerminal } from '../attach.ts';
import { env, open } from '../context.ts';
import type { ModelOptions } from '../definitions/options.ts';
import { colour, indent, paintState, plain, print, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { firstCheckLines, notIncludedLines } from '../views/first-check.ts';

export interface StartOptions extends ModelOptions {
  task?: string;
  taskFile?: string;
  account?: string;
  providers?: string[];
  yolo?: boolean;
  sandbox?: boolean;
  until?: string;
  review?: boolean;
  worktree?: boolean;
  stopAt?: string;
  detach?: boolean;
}

/** The pane's size until someone attaches. */
const DETACHED_SIZE = { columns: 160, rows: 48 };
/** Time to notice the warnings before the pane covers them. They are there again after detaching. */
const READING_MS = 2500;

const LEADS: Record<OpenedSession['how'], string> = {
  new: 'Session',
  found: 'This workspace has a session already, so no other was started. Session',
  resumed: 'The job goes on. Session',
  assigned: 'It has a new job. Session',
};

function readTask({ task, taskFile }: StartOptions): string | undefined {
  if (taskFile === undefined) return task;
  if (task !== undefined) throw refusal('bad-flags', 'Give either --task or --task-file, not both.');
  try {
    return readTextFile(taskFile === '-' ? 0 : expandHome(taskFile, env), LARGEST_TASK).trim();
  } catch (error) {
    throw refusal('bad-flags', `Cannot read the task from ${taskFile}: ${messageOf(error)}.`);
  }
}

function summary(
  { state }: SessionRecord,
  { how, successors, hazards, uncommitted }: OpenedSession,
  branch?: string,
): string[] {
  const now = Date.now();
  const status = statusOf(state, now);
  const reason = fullReason(status);
  const lead = LEADS[how];
  const lines = [
    `${lead} ${colour.bold(state.id)} is ${paintState(status.state)}${state.route.account ? ` on ${state.route.account}` : ''} in ${shortPath(state.workspace)}.`,
  ];
  if (reason) lines.push(indent(plain(reason)));
  if (how === 'found') return lines;
  if (branch) lines.push(`That is a worktree, on the branch ${branch}.`, ...notIncludedLines(uncommitted));
  if (state.settings.until !== null && how !== 'resumed')
    lines.push(
      ...firstCheckLines(
        state.job?.firstCheck ?? null,
        'If that is a typo, `aiq long set . --until COMMAND` changes it.',
      ),
    );
  if (state.settings.stopAt !== null) lines.push(`It stops by ${clockWords(state.settings.stopAt, now)}.`);

  const rows = successors.map(({ account, verdict, reason: why, until }) => {
    const back = until === null ? '' : `, until ${clockWords(until, now)}`;
    return [account, verdict === 'ready' ? colour.green('ready') : colour.yellow(plain(`${why}${back}`))];
  });
  if (rows.length > 0) lines.push('It may move to:', ...table(rows).map((row) => indent(row)));
  else
    lines.push('It has no other account to move to, so at a limit it waits for the reset. `aiq account add` adds one.');
  if (hazards.length > 0) lines.push('What could end the night early:');
  return [
    ...lines,
    ...hazards.map(
      ({ problem, fix }) => `  ${colour.yellow('!')} ${problem.replace(/\.$/, '')}. ${colour.dim(`Fix: ${fix}`)}`,
    ),
  ];
}

export async function start(
  what: { provider: string | null; resume: string | null; args: string[] },
  options: StartOptions,
): Promise<void> {
  const pool = open();
  const { account, providers, modelTier: tier, effort, yolo, sandbox, until, review, worktree, detach } = options;
  const task = readTask(options);
  const stopAt =
    options.stopAt === undefined
      ? null
      : (await import('@aiq/api/stop-time')).parseStopTime(options.stopAt, new Date());
  if (until?.trim() === '') throw refusal('bad-flags', '--until needs a command.');
  if (!detach && !hasTerminal())
    throw refusal('bad-flags', 'There is no terminal to attach to. Add --detach to start the session without one.');
  const { columns, rows } = process.stdout;
  const size = columns && rows > 1 ? { columns, rows: rows - 1 } : DETACHED_SIZE;

  await ensureDaemon(pool.paths, env);
  const request = {
    ...what,
    task,
    taskWasArgument: options.task !== undefined,
    account,
    providers,
    tier,
    effort,
    yolo,
    sandbox,
    detach,
    until,
    review,
    worktree,
    stopAt,
    size,
    cwd: process.cwd(),
    env,
  };
  const opened = await call(pool.paths, 'long.start', request);
  const record = sessionById(pool.db, opened.id);
  if (record) print(...summary(record, opened, sessionSpec(pool.db, opened.id).worktree?.branch));
  if (opened.how === 'found' && (until !== undefined || stopAt !== null))
    print('Its check and its stop time are as they were. `aiq long set` changes them.');
  if (detach) return;
  if (until !== undefined || opened.hazards.length > 0) await sleep(READING_MS);
  await attachTo(pool, opened.id);
}
