import { itemOf } from '../batch/state.ts';
import { clockWords } from '../time.ts';
import type { TaskState } from './protocol.ts';
import type { Task } from './state.ts';

/** What the last milestone was not permitted to do, and the ways to allow it. */
export function denialWords({ id, denied, intent }: Task): string | null {
  if (denied.what.length === 0) return null;
  if (intent.permission === 'sandbox')
    return `The sandbox refused: ${denied.what.join('; ')}. \`aiq queue logs ${id}\` says which key under [sandbox] allows each.`;
  return (
    `The agent was not permitted: ${denied.what.join('; ')}. Allow that in the CLI's own settings, or give it ` +
    `more with \`aiq queue retry ${itemOf(id)?.batch ?? id} --sandbox\` or \`--yolo\`.`
  );
}

function inquiryWords({ until, review, result }: Task): string {
  if (review && result?.status === 'complete')
    return until === null ? 'The review is' : 'The check, or the review after it, is';
  return until === null ? 'The last look at the work is' : 'The check is';
}

/** A task's state, and why, with the time or the command that ends a wait. */
export function taskStatus(task: Task, now: number): { state: TaskState; reason: string | null } {
  const { id, end, run, paused, halt, proposal, wait } = task;
  if (end) return { state: end.kind, reason: end.reason };
  if (run?.stop === 'quota') {
    const reason = `Milestone ${task.milestones} is stopped for quota, and its commands may finish. \`aiq queue pause ${id}\` ends them.`;
    return { state: 'running', reason };
  }
  if (run) {
    const doing = run.kind === 'check' ? inquiryWords(task) : `Milestone ${run.n} on ${run.account} is`;
    const then = paused && !run.stop ? ' The task pauses after it.' : '';
    return { state: 'running', reason: `${doing} ${run.stop ? 'being stopped' : 'running'}.${then}` };
  }
  if (paused) return { state: 'paused', reason: `${paused} \`aiq queue resume ${id}\` goes on.` };
  if (halt) {
    const way =
      halt.cause === 'blocked' ? `\`aiq queue answer ${id} TEXT\` replies` : `\`aiq queue retry ${id}\` goes on`;
    return { state: 'needs-you', reason: `${halt.reason} ${way}.` };
  }
  if (proposal && !proposal.approved) {
    const { account, why, number } = proposal;
    const last = task.unfinished === null ? '' : `Milestone ${task.milestones} gave no result: ${task.unfinished}. `;
    return {
      state: 'needs-approval',
      reason: `${last}A run on ${account} needs approval: ${why}. \`aiq queue approve ${id} --run ${number}\` allows it once.`,
    };
  }
  if (!wait) return { state: 'queued', reason: null };
  const until = wait.until === null ? '' : ` It goes on at ${clockWords(wait.until, now)}.`;
  return { state: wait.kind === 'barred' ? 'needs-you' : 'queued', reason: wait.reason + until };
}
