/** The record of a task's progress that the next milestone, on any tool, starts from. */
import type { Task } from './state.ts';

/** The start of every checkpoint, by which aiq knows a file for its own. */
export const CHECKPOINT_MARK = '<!-- Written by aiq';

export function checkpointText({ milestones, run, result, unfinished, checkFailure }: Task): string {
  const sections = {
    Summary: result?.summary ?? 'No milestone has given a result yet.',
    Tests: result?.tests,
    'Next step': result?.next_step,
    Question: result?.question,
    'Unfinished milestone':
      unfinished && `The last milestone gave no result: ${unfinished}. The tree may hold half of its work.`,
    'Failing check': checkFailure?.replace(/^/gm, '    '),
  };
  return `${[
    `Milestones so far: ${run?.kind === 'milestone' ? milestones - 1 : milestones}. Status: ${result?.status ?? 'continue'}.`,
    ...Object.entries(sections).flatMap(([title, text]) => (text ? [`## ${title}`, text] : [])),
  ].join('\n\n')}\n`;
}

export const checkpointFile = (task: Task): string =>
  `${CHECKPOINT_MARK}, which replaces this file after every milestone. -->\n\n# Checkpoint of task ${task.id}\n\n${checkpointText(task)}`;
