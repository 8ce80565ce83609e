/** A session's report for people: the outcome and what needs them first, the evidence after. */

import type { Moment, Report } from '@aiq/api/report/report';
import { checkWords } from '@aiq/core/job/check';
import { windowName } from '@aiq/core/quota';
import { clip, count } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import type { FileChange } from '@aiq/workspace/git/changes';
import { colour, plain, shortPath } from '../output.ts';
import { table } from '../table.ts';
import type { Frame } from './accounts.ts';
import { clock, duration, flow, hang, spaced, wrap } from './layout.ts';

/** What fits a glance. `--full` and `--json` have everything. */
const BRIEF = { moments: 40, commits: 10, files: 15, output: 10, note: 25, points: 6, text: 240 };

type Paint = (text: string) => string;
type Page = Frame & { limits: typeof BRIEF };

const asIs: Paint = (text) => text;
const MOMENT_COLOURS: Partial<Record<Moment['kind'], Paint>> = {
  move: colour.cyan,
  wait: colour.yellow,
  'needs-you': colour.red,
  done: colour.green,
};
const VERDICTS: Record<Report['outcome'], [string, Paint]> = {
  done: ['Done', colour.green],
  'needs-you': ['Needs you', colour.red],
  running: ['Under way', colour.cyan],
  stopped: ['Stopped', colour.yellow],
  quit: ['Ended', colour.yellow],
  'stop-time': ['Out of time', colour.yellow],
};

const seconds = (n: number): string => duration(n * SECOND);
const oneLine = (text: string, length: number): string => clip(plain(text).replace(/\s+/g, ' ').trim(), length);
const more = (hidden: number): string => colour.dim(`… ${hidden} more (--full shows all)`);

function section(title: string, lines: string[], aside = ''): string[] {
  if (lines.length === 0 && !aside) return [];
  return [colour.bold(title) + (aside && `  ${aside}`), ...lines.map((line) => line && `  ${line}`)];
}

/** The first `head` and the last `tail` of `blocks`, with a line that counts the rest. */
function abridged(blocks: string[][], head: number, tail = 0): string[] {
  const hidden = blocks.length - head - tail;
  if (hidden <= 1) return blocks.flat();
  return [...blocks.slice(0, head).flat(), more(hidden), ...blocks.slice(head + hidden).flat()];
}

const quoted = (text: string): string[][] =>
  text.trim() === ''
    ? []
    : plain(text.replace(/\r+\n/g, '\n'))
        .trimEnd()
        .split('\n')
        .map((line) => [`${colour.dim('│')} ${line}`.trimEnd()]);

const wrapEach = (text: string, width: number): string =>
  plain(text)
    .split('\n')
    .flatMap((line) => (line.trim() ? wrap(line, width) : ['']))
    .join('\n');

/** The commands are never wrapped or cut, so that they can be pasted. */
function gitFields({ git }: Report): [string, string][] {
  if (!git) return [];
  const { branch, start_commit, diff, merge, undo, undone_to } = git;
  const fields: [string, string | null][] = [
    [
      'Branch',
      `${branch ?? 'none (HEAD is detached)'}, started ${start_commit ? `at ${start_commit.slice(0, 10)}` : 'with no commit'}`,
    ],
    ['Diff', diff],
    ['Merge', merge],
    ['Undo', undo],
    ['Undone', undone_to === null ? null : `You have returned to restore point ${undone_to}.`],
  ];
  return fields.flatMap(([name, text]) => (text === null ? [] : [[name, text]]));
}

function summary(report: Report, { width, now, limits }: Page): string[] {
  const { id, workspace, outcome, state, reason, task, started_at, ended_at, time, timeline } = report;
  const [verdict, paint] = VERDICTS[outcome];
  const moves = timeline.filter(({ kind }) => kind === 'move').length;
  const spent = [
    `worked ${seconds(time.worked_seconds)}`,
    `waited ${seconds(time.waited_seconds)}`,
    time.needs_you_seconds > 0 && `needed you ${seconds(time.needs_you_seconds)}`,
    time.idle_seconds > 0 && `idle ${seconds(time.idle_seconds)}`,
    time.down_seconds > 0 && `down ${seconds(time.down_seconds)}`,
    count(moves, 'move'),
  ].filter((part) => part !== false);
  const span = `${clock(started_at, now)} to ${ended_at ? clock(ended_at, now) : 'now'}`;
  const field = (name: string, lines: string[]) => hang(colour.dim(name.padEnd(9)), lines, 9);
  const why = outcome === 'needs-you' ? '' : (reason ?? `It is ${state}.`);
  return [
    ...hang(`${colour.bold(paint(verdict))}${why && '  '}`, wrap(why, width - verdict.length - 2), verdict.length + 2),
    ...abridged(quoted(wrapEach(report.last_words ?? '', width - 2)), limits.output),
    '',
    ...field('Session', wrap(`${id} in ${shortPath(workspace)}`, width - 9)),
    ...(task ? field('Task', wrap(oneLine(task, limits.text), width - 9)) : []),
    ...field('Time', flow([span, ...spent], width - 9, ' · ')),
    ...gitFields(report).flatMap(([name, text]) => field(name, [plain(text)])),
  ];
}

function timelineLines(timeline: Moment[], { width, now, limits }: Page): string[] {
  const timeWidth = Math.max(0, ...timeline.map(({ at }) => clock(at, now).length)) + 2;
  const room = width - timeWidth - 2;
  const blocks = timeline.map(({ at, kind, summary, details, seconds: length }) => {
    const text =
      (kind === 'message' || kind === 'task' ? oneLine(summary, limits.text) : summary) +
      (length ? ` [${seconds(length)}]` : '');
    const lines = [
      ...wrap(text, room).map(MOMENT_COLOURS[kind] ?? asIs),
      ...details.flatMap((detail) => wrap(plain(detail), room).map(colour.dim)),
    ];
    return hang(colour.dim(clock(at, now).padEnd(timeWidth)), lines, timeWidth);
  });
  return abridged(blocks, limits.moments / 2, limits.moments / 2);
}

function quotaLines({ accounts }: Report, { width }: Page): string[] {
  const lead = Math.max(0, ...accounts.map(({ account }) => account.length)) + 2;
  return accounts.flatMap(({ account, worked_seconds, used_pct }) => {
    const used = Object.entries(used_pct)
      .filter(([, pct]) => pct > 0)
      .map(([key, pct]) => `${pct < 1 ? '<1' : Math.round(pct)}% of ${plain(windowName({ key }))} used`);
    return hang(account.padEnd(lead), flow([`worked ${seconds(worked_seconds)}`, ...used], width - lead - 2, ' · '));
  });
}

const diffstat = ({ added, deleted }: { added: number; deleted: number }): string[] => [
  added > 0 ? colour.green(`+${added}`) : '',
  deleted > 0 ? colour.red(`-${deleted}`) : '',
];

function changesSection({ changes, git_problem }: Report, { width, limits }: Page): string[] {
  if (!changes) return section('Changes', wrap(git_problem ?? '', width - 2));
  const { commits, files, flagged_tests } = changes;
  if (commits.length + files.length === 0) return section('Changes', [], 'none');
  const flagged = new Set(flagged_tests);
  const isFlagged = ({ path }: FileChange) => flagged.has(path);
  const ordered = [...files.filter(isFlagged), ...files.filter((file) => !isFlagged(file))];
  const rows = table(
    ordered.map((file) => [
      file.change,
      ...diffstat(file),
      isFlagged(file) ? colour.yellow(`${plain(file.path)}  ! test`) : plain(file.path),
    ]),
  );
  const log = commits.map(({ id, subject }) => [`${colour.dim(id.slice(0, 8))}  ${oneLine(subject, width - 12)}`]);
  const lines = spaced([
    abridged(log, 0, limits.commits),
    abridged(
      rows.map((row) => [row]),
      Math.max(limits.files, flagged.size),
    ),
  ]);
  const totals = [`${count(commits.length, 'commit')}, ${count(files.length, 'file')}`, ...diffstat(changes)];
  return section('Changes', lines, totals.filter(Boolean).join(' '));
}

function commandLines({ commands }: Report, { now, limits }: Page): string[] {
  const rows = (fate: string, list: Report['commands']['ended']) =>
    list.map(({ at, command }) => [colour.dim(clock(at, now)), fate, oneLine(command, limits.text)]);
  return table([...rows(colour.yellow('ended'), commands.ended), ...rows('left running', commands.left_running)]);
}

function checkSection({ check, until }: Report, { width, now, limits }: Page): string[] {
  if (!check) return until ? section('Check', [`$ ${plain(until)}`], 'has not run') : [];
  const { ok, exit_code, timed_out, at, runs, failures, command, output } = check;
  const result = (ok ? colour.green : colour.red)(checkWords({ ok, exitCode: exit_code, timedOut: timed_out }));
  const tally = wrap(
    runs === 1
      ? `It ran once, at ${clock(at, now)}.`
      : `${failures} of ${runs} runs failed. The last was at ${clock(at, now)}.`,
    width - 2,
  );
  const lines = [...tally.map(colour.dim), `$ ${plain(command)}`, ...abridged(quoted(output), 0, limits.output)];
  return section('Check', lines, result);
}

function pointLines({ restore_points }: Report, { now, limits }: Page): string[] {
  if (restore_points.length === 0) return [];
  const blocks = restore_points.map(({ n, at, label, skipped, inspect, restore }) => [
    `${n}. ${plain(label)}  ${colour.dim(clock(at, now))}`,
    `   ${colour.dim('inspect')}  ${plain(inspect)}`,
    `   ${colour.dim('undo')}     ${plain(restore)}`,
    ...(skipped.length > 0 ? [`   ${colour.dim('lacks')}    ${oneLine(skipped.join(', '), limits.text)}`] : []),
  ]);
  return abridged(blocks, limits.points / 2, limits.points / 2);
}

export function reportLines(report: Report, frame: Frame, full = false): string[] {
  const unlimited = Object.fromEntries(Object.keys(BRIEF).map((key) => [key, Number.POSITIVE_INFINITY]));
  const page = { ...frame, limits: { ...BRIEF, ...(full && unlimited) } };
  const { note, needs_you } = report;
  const needs = needs_you.flatMap((need) => hang(`${colour.yellow('!')} `, wrap(need, page.width - 4), 2));
  return spaced([
    summary(report, page),
    section('For you', needs),
    section('Decided without you', timelineLines(report.decided, page)),
    section('Timeline', timelineLines(report.timeline, page)),
    section('Quota used', quotaLines(report, page)),
    changesSection(report, page),
    section('Commands', commandLines(report, page)),
    checkSection(report, page),
    note
      ? section('Latest note', abridged(quoted(note.text), page.limits.note), colour.dim(clock(note.at, page.now)))
      : [],
    section('Restore points', pointLines(report, page)),
  ]);
}
