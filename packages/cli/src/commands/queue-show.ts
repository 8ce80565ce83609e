import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MilestoneView, type TaskDetail, taskDetail, taskView } from '@aiq/api/documents/tasks';
import { reviewWords } from '@aiq/core/job/review';
import { taskStatus } from '@aiq/core/task/status';
import { clockWords } from '@aiq/core/time';
import { readTaskLog } from '@aiq/store/task-files';
import { resolveTask, taskById } from '@aiq/store/tasks';
import { workspaceOf } from '@aiq/workspace/locate';
import { open } from '../context.ts';
import { colour, indent, plain, print, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { oneLine, stateLines } from '../task-words.ts';

/** As often as the daemon writes the log. */
const FOLLOW_MS = 100;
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

const pointRow = ({ label, ref, restore, skipped }: TaskDetail['restore_points'][0]): string[] => [
  label,
  `git diff ${ref}`,
  restore,
  skipped.length > 0 ? oneLine(`lacks ${skipped.join(', ')}`, DETAIL_WIDTH) : '',
];

const reviewLines = ({ n, review }: MilestoneView): string[] =>
  review
    ? [`After milestone ${n}: ${reviewWords(review)}`, ...('findings' in review ? [indent(review.findings)] : [])]
    : [];

function lines(task: TaskDetail): string[] {
  const section = (title: string, body: string[]) =>
    body.length > 0 ? ['', colour.bold(title), ...body.map((text) => indent(plain(text)))] : [];
  const facts = [
    ['Workspace', shortPath(task.workspace)],
    ['Tools', `${task.tools.join(', ')}${task.yolo ? ' (permissions bypassed)' : ''}`],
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
    ...section('Reviews', task.history.flatMap(reviewLines)),
    ...section('Your commands', table(commands)),
    ...section('Checkpoint', task.checkpoint ? [task.checkpoint.trimEnd()] : []),
    ...section('Restore points', table(task.restore_points.map(pointRow))),
  ];
}

export function show(target: string, { json }: { json?: boolean }): void {
  const { db } = open();
  const detail = taskDetail(db, resolveTask(db, target, workspaceOf(process.cwd())).task.id, Date.now());
  if (json) printJson(detail);
  else if (detail) print(lines(detail).join('\n'));
}

export async function logs(target: string, { follow }: { follow?: boolean }): Promise<void> {
  const { db, paths } = open();
  const first = resolveTask(db, target, workspaceOf(process.cwd()));
  const { id } = first.task;
  for (let offset = 0; ; ) {
    // Read before the log, so that the last words of a task that has just ended are not missed.
    const record = taskById(db, id) ?? first;
    const chunk = readTaskLog(paths, id, offset);
    offset = chunk.offset;
    if (!process.stdout.write(plain(chunk.text))) await once(process.stdout, 'drain');
    if (chunk.more) continue;
    const { state } = taskStatus(record.task, Date.now());
    if (follow && (state === 'queued' || state === 'running')) await sleep(FOLLOW_MS);
    else {
      if (follow || offset === 0) process.stderr.write(`${stateLines(taskView(record, Date.now())).join('\n')}\n`);
      return;
    }
  }
}
