/** A batch for people: how far it is, what runs, what is parked, and how to merge. */

import type { TaskDetail } from '@aiq/api/documents/task-detail';
import { countWords } from '@aiq/core/batch/status';
import { SECOND } from '@aiq/core/time';
import { colour, indent, plain, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { oneLine, progressBar, stateLines } from '../task-words.ts';
import { clock, duration, spaced } from './layout.ts';

type Item = NonNullable<TaskDetail['items']>[0];

const BAR_WIDTH = 30;
const TEXT_WIDTH = 100;
/** What fits a glance. `--json` has every item. */
const MOST = { parked: 20, landed: 10, reasonLines: 8 };

function section(title: string, items: Item[], shown: Item[], linesOf: (items: Item[]) => string[]): string[] {
  const hidden = items.length - shown.length;
  const more = hidden > 0 ? [colour.dim(`… and ${hidden} more (--json has all)`)] : [];
  return items.length > 0 ? [colour.bold(title), ...[...linesOf(shown), ...more].map((line) => indent(line))] : [];
}

const nameOf = ({ n, item }: Item): string => `${n}. ${oneLine(item, TEXT_WIDTH)}`;

function reasonOf({ reason }: Item): string[] {
  const [first = '', ...rest] = plain(reason ?? '').split('\n');
  return reason ? [first, ...rest.slice(1 - MOST.reasonLines)].map((line) => `   ${line}`) : [];
}

const parkedLines = (item: Item): string[] => [
  nameOf(item),
  ...reasonOf(item),
  ...(item.ref ? [colour.dim(`   Its work: git show ${item.ref}`)] : []),
];

export function batchLines(task: TaskDetail, now: number): string[] {
  const { items, batch, progress, state } = task;
  if (!items || !batch || !progress) return [];
  const having = (wanted: Item['state']) => items.filter((item) => item.state === wanted);
  const [running, parked, landed] = [having('running'), having('parked'), having('landed')];
  const flagged = items.filter((item) => item.state !== 'parked' && item.reason);
  const forecast = batch.forecast_end ? `; done at about ${clock(batch.forecast_end, now)}` : '';
  const quota = Object.entries(batch.used_pct).map(([account, pct]) => `${Math.round(pct)}% on ${account}`);
  const isOver = state !== 'running' && state !== 'queued';
  const facts = [
    ['Goal', oneLine(task.goal, TEXT_WIDTH)],
    ['Branch', `${task.branch} in ${shortPath(task.workspace)}`],
    ['Worked', `${duration(batch.worked_seconds * SECOND)}, ${batch.jobs} at a time`],
    ...(quota.length > 0 ? [['Quota', `${quota.join(', ')}, of a 5-hour window`]] : []),
    ...(isOver && landed.length > 0
      ? [
          ['Read', plain(batch.log)],
          ['Merge', plain(batch.merge)],
        ]
      : []),
  ];
  return spaced([
    [...stateLines(task), `${progressBar(progress, BAR_WIDTH)} ${countWords(progress)}${forecast}`],
    table(facts),
    section('Running', running, running, (shown) => shown.map(nameOf)),
    section('Parked', parked, parked.slice(0, MOST.parked), (shown) => shown.flatMap(parkedLines)),
    section('For you', flagged, flagged.slice(0, MOST.parked), (shown) =>
      shown.flatMap((item) => [nameOf(item), ...reasonOf(item)]),
    ),
    section('Landed', isOver ? landed : [], landed.slice(0, MOST.landed), (shown) =>
      shown.map((item) => `${colour.dim(item.commit?.slice(0, 8) ?? '')}  ${nameOf(item)}`),
    ),
  ]);
}
