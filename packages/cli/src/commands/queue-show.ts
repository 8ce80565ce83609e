import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemonWarning } from '@aiq/api/client';
import { type MilestoneView, type TaskDetail, taskDetail } from '@aiq/api/documents/task-detail';
import { viewById } from '@aiq/api/documents/tasks';
import { itemTaskId } from '@aiq/core/batch/state';
import { refusal } from '@aiq/core/errors';
import { reviewWords } from '@aiq/core/job/review';
import { clockWords } from '@aiq/core/time';
import { requireItem } from '@aiq/store/batches';
import type { Db } from '@aiq/store/database';
import { readTaskLog } from '@aiq/store/task-files';
import { resolveTask } from '@aiq/store/tasks';
import { workspaceOf } from '@aiq/workspace/locate';
import { open } from '../context.ts';
import { liveScreen } from '../live-screen.ts';
import { colour, indent, plain, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { oneLine, stateLines } from '../task-words.ts';
import { batchLines } from '../views/batch.ts';

/** As often as the daemon writes the log. */
const FOLLOW_MS = 100;
const REDRAW_MS = 500;
const DETAIL_WIDTH = 100;

function milestoneRow({ n, started_at, account, model, approved, outcome, check, detail }: MilestoneView): string[] {
  return [
    `${n}`,
    clockWords(Date.parse(started_at), Date.now()),
    `${account}${approved ? ' (approved)' : ''}`,
    model ?? '',
    `${outcome}${check ? `, check ${check.ok ? 'passed' : 'failed'}` : ''}`,
    oneLine(detail, DETAIL_WIDTH),
  ];
}

const pointRow = ({ label, inspect, restore, skipped }: TaskDetail['restore_points'][0]): string[] => [
  label,
  inspect,
  restore,
  skipped.length > 0 ? oneLine(`lacks ${skipped.join(', ')}`, DETAIL_WIDTH) : '',
];

const reviewLines = ({ n, review }: MilestoneView): string[] =>
  review
    ? [`After milestone ${n}: ${reviewWords(review)}`, ...('findings' in review ? [indent(review.findings)] : [])]
    : [];

const choiceLines = ({ n, passed_over }: MilestoneView): string[] =>
  (passed_over ?? []).map(({ account, reason }) => `Milestone ${n} passed over ${account}: ${reason}.`);

const questionLines = ({ n, result }: MilestoneView): string[] =>
  result?.status === 'blocked' ? [`Milestone ${n}: ${result.question}`] : [];

function lines(task: TaskDetail): string[] {
  const section = (title: string, body: string[]) =>
    body.length > 0 ? ['', colour.bold(title), ...body.map((text) => indent(plain(text)))] : [];
  const facts = [
    ['Workspace', shortPath(task.workspace)],
    [
      'Tools',
      `${task.tools.join(', ')}${task.yolo ? ' (permissions bypassed)' : task.sandbox ? ' (in the sandbox)' : ''}`,
    ],
    ['Priority', `${task.priority}`],
    ['Budget', `${task.max_milestones} milestones`],
    ...(task.until === null ? [] : [['Until', oneLine(task.until, DETAIL_WIDTH)]]),
  ];
  const commands = task.commands.map(({ at, command, detail }) => [
    clockWords(Date.parse(at), Date.now()),
    command,
    oneLine(detail, DETAIL_WIDTH),
  ]);
  return [
    ...stateLines(task),
    '',
    ...table(facts),
    ...section('Goal', [task.goal]),
    ...section('Milestones', table(task.history.map(milestoneRow))),
    ...section('Choice of account', [...task.left_out, ...task.history.slice(-1).flatMap(choiceLines)]),
    ...section('Questions', task.history.flatMap(questionLines)),
    ...section('Reviews', task.history.flatMap(reviewLines)),
    ...section('Your commands', table(commands)),
    ...section('Checkpoint', task.checkpoint ? [task.checkpoint.trimEnd()] : []),
    ...section('Restore points', table(task.restore_points.map(pointRow))),
  ];
}

const isUnderWay = (state: string): boolean => state === 'queued' || state === 'running';

export async function show(target: string, { json, follow }: { json?: boolean; follow?: boolean }): Promise<void> {
  if (json && follow) throw refusal('bad-flags', 'Give either --json or --follow, not both.');
  const pool = open();
  const id = resolveTask(pool.db, target, workspaceOf(process.cwd()));
  const screen = liveScreen();
  for (;;) {
    const detail = taskDetail(pool, id, Date.now());
    if (json || !detail) return printJson(detail);
    const view = detail.batch ? batchLines(detail, Date.now()) : lines(detail);
    const warning = isUnderWay(detail.state) && (await daemonWarning(pool.paths, 'this makes no progress'));
    if (warning) view.unshift(colour.red(warning));
    if (!follow || !isUnderWay(detail.state)) return screen.end(view);
    screen.draw(view);
    await sleep(REDRAW_MS);
  }
}

function logOwner(db: Db, target: string, item: string | undefined): string {
  const id = resolveTask(db, target, workspaceOf(process.cwd()));
  return item === undefined ? id : itemTaskId(id, requireItem(db, id, item));
}

export async function logs(target: string, { follow, item }: { follow?: boolean; item?: string }): Promise<void> {
  const { db, paths } = open();
  const id = logOwner(db, target, item);
  for (let offset = 0; ; ) {
    // Read before the log, so that the last words of a task that has just ended are not missed.
    const view = viewById(db, id, Date.now());
    const chunk = readTaskLog(paths, id, offset);
    offset = chunk.offset;
    if (!process.stdout.write(plain(chunk.text))) await once(process.stdout, 'drain');
    if (chunk.more) continue;
    if (follow && view && isUnderWay(view.state)) await sleep(FOLLOW_MS);
    else {
      if (follow || offset === 0)
        process.stderr.write(`${view ? stateLines(view).join('\n') : 'That item has not started.'}\n`);
      return;
    }
  }
}
