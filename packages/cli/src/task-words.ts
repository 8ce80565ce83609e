/** How the queue's commands put a task into words. */

import type { TaskView } from '@aiq/api/documents/tasks';
import type { TaskState } from '@aiq/core/task/protocol';
import { clip } from '@aiq/core/text';
import { colour, indent, plain } from './output.ts';

const COLOURS: Partial<Record<TaskState, (text: string) => string>> = {
  running: colour.green,
  done: colour.green,
  paused: colour.yellow,
  'needs-approval': colour.red,
  'needs-you': colour.red,
};

export const paintTaskState = (state: TaskState): string => COLOURS[state]?.(state) ?? state;

export const oneLine = (text: string, length: number): string =>
  clip(
    plain(
      text
        .slice(0, 4 * length)
        .replace(/\s+/g, ' ')
        .trim(),
    ),
    length,
  );

/** Why a task is in its state, and what the agent asks. */
export const reasonLines = ({ reason, question }: TaskView): string[] =>
  [reason, question && `Question: ${question}`].flatMap((text) => (text ? [indent(plain(text))] : []));

export const stateLines = (view: TaskView): string[] => [
  `${view.progress ? 'Batch' : 'Task'} ${colour.bold(view.id)}: ${paintTaskState(view.state)}`,
  ...reasonLines(view),
];

export const itemCount = (progress: NonNullable<TaskView['progress']>): number =>
  Object.values(progress).reduce((sum, items) => sum + items, 0);

export function progressBar(progress: NonNullable<TaskView['progress']>, width: number): string {
  const { landed, unchanged, parked } = progress;
  const total = itemCount(progress);
  const cells = (items: number) => Math.floor((items / total) * width);
  const [good, through] = [cells(landed + unchanged), cells(landed + unchanged + parked)];
  return (
    colour.green('█'.repeat(good)) + colour.red('▒'.repeat(through - good)) + colour.dim('░'.repeat(width - through))
  );
}
