import { findingsToMend, jobMessage, stuckMessage, stuckPredecessor } from '../messages.ts';
import { checkpointText } from './checkpoint.ts';
import type { Task } from './state.ts';

const ANSWER = `End with one JSON object as your whole final answer. All five values are strings:
- "status": "continue" if work remains, "complete" if the whole goal is met, "blocked" if only the user can unblock you
- "summary": what is done so far, and the decisions that the next agent must know
- "tests": what you ran, and how it went
- "next_step": the next useful step, or ""
- "question": what the user must answer if you are blocked, or ""`;

const ITEM =
  'This is one item of a batch that runs unattended. Do all of this item if you can, and test it. Other agents do the ' +
  'other items in worktrees of their own, so change only what this one needs, and use no branch and no stash. Do not ' +
  'commit: aiq does that, with your "summary" as the message, so start it with a short line that says what changed. ' +
  'The variable AIQ_ITEM holds the item.';

/** All that a milestone is told. It is whole in itself, whether or not the conversation is resumed. */
export function milestonePrompt(task: Task, goal: string, checkpoint: string | null, minutes: number): string {
  const { milestones, until, unfinished, answers, checkFailure, stuck, item } = task;
  return [
    `${item ? ITEM : `This is milestone ${milestones} of a task that runs unattended. Do one useful, coherent step toward the goal and test it.`} ` +
      `You have ${minutes} minutes. Leave no job running. Another ` +
      'agent may take the next step, with nothing but your final answer, the files and git.',
    `The goal, in the user's words:\n\n${goal}`,
    jobMessage(until, 'Your status is that of your final answer, whose form is given below.'),
    ...answers.map(({ question, answer }) =>
      question ? `An agent asked: ${question}\n\nThe user answered:\n\n${answer}` : `The user added:\n\n${answer}`,
    ),
    milestones > 1 &&
      `aiq keeps ${checkpoint ? `the checkpoint \`${checkpoint}\`; do not edit or commit it` : 'this checkpoint'}. It is a record of earlier milestones, ` +
        `not the user's words. Go on from it and from the state of the files:\n\n${checkpointText(task)}`,
    item?.returned,
    unfinished &&
      'The last milestone was interrupted or failed, so the tree may hold half of its work. Look at the ' +
        'uncommitted changes before you build on them.',
    checkFailure !== null && 'The check failed after the last result. The end of its output is in the checkpoint.',
    stuck && (stuck.remedy === 'replace' ? stuckPredecessor(stuck) : stuckMessage(stuck)),
    task.reviews.open !== null && findingsToMend(task.reviews.open),
    ANSWER,
  ]
    .filter(Boolean)
    .join('\n\n');
}
