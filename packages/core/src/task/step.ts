/** The task machine: an event and the world in, the new task and its effects out. */

import { copyOf } from '../copy.ts';
import type { NotifyEvent } from '../episode.ts';
import { followEpisode } from '../episode.ts';
import { obey, stopRun } from './commands.ts';
import { checkEnded, milestoneEnded } from './outcomes.ts';
import type { TaskEffect, TaskEvent, TaskWorld } from './protocol.ts';
import { scheduleRun } from './schedule.ts';
import type { Milestone, Task, Wait } from './state.ts';
import { taskStatus } from './status.ts';
import { takeTaskSurvey, takeWork } from './stuck.ts';

const BEHIND: Wait = {
  kind: 'behind',
  reason: 'It waits behind earlier tasks. `aiq queue list` shows what they wait for.',
  until: null,
};

/** An account that was disabled meanwhile may finish its milestone. The runner guards what it spends. */
function watch(task: Task, run: Milestone, { accounts, allowed }: TaskWorld): TaskEffect[] {
  const open = accounts.some(({ id }) => id === run.account) && (allowed?.includes(run.account) ?? true);
  return open || run.stop ? [] : stopRun(task, 'barred');
}

function react(task: Task, event: TaskEvent, world: TaskWorld): TaskEffect[] {
  const run = task.run?.kind === 'milestone' ? task.run : null;
  switch (event.type) {
    case 'tick':
      if (run) return watch(task, run, world);
      return task.run || task.end || task.paused || task.halt ? [] : scheduleRun(task, world);
    case 'behind':
      if (!task.run) Object.assign(task, { wait: BEHIND, proposal: null });
      return [];
    case 'yield':
      return stopRun(task, 'pause');
    case 'permit':
      task.intent.permission = event.permission;
      return stopRun(task, 'pause');
    case 'conversation':
      if (run) task.conversation = event.id;
      return [];
    case 'model':
      if (!run) return [];
      if (event.tier !== null) task.tiers[run.tool] = event.tier;
      return [{ type: 'record', entry: { type: 'milestone-model', n: run.n, model: event.name } }];
    case 'guarded':
      return run?.stop ? [] : stopRun(task, 'quota');
    case 'ended':
      return run ? milestoneEnded(task, run, event.ending, world) : [];
    case 'checked':
      return task.run?.kind === 'check' ? checkEnded(task, event.findings, world.now) : [];
    case 'worked':
      return run ? takeWork(task, event, world.policy) : [];
    case 'surveyed':
      return takeTaskSurvey(task, event.tree, world.policy);
    default:
      return obey(task, event, world.now);
  }
}

const HALTS = {
  blocked: 'The agent has a question.',
  budget: 'It has used its milestones.',
  failures: 'Its milestones fail.',
  check: 'Its check keeps failing, and nothing changes.',
  stuck: 'The agent is stuck.',
  review: 'Findings of its review are still open.',
  denied: 'The agent lacks a permission.',
  interruptions: 'Its milestones keep being interrupted.',
};

/** What there is to tell, under a key that lasts as long as the episode. Reasons can quote an agent, so these do not. */
function newsOf(task: Task, now: number): { key: string; event: NotifyEvent; text: string } | null {
  const { state, reason } = taskStatus(task, now);
  const { halt, proposal, wait, id } = task;
  if (state === 'done') return { key: state, event: state, text: `${reason}` };
  if (state === 'needs-approval') return { key: `run ${proposal?.number}`, event: state, text: `${reason}` };
  if (state === 'needs-you') {
    const text = `${halt ? HALTS[halt.cause] : 'It cannot run.'} \`aiq queue show ${id}\` tells more.`;
    return { key: halt?.cause ?? 'barred', event: state, text };
  }
  return state === 'queued' && wait?.kind === 'quota' ? { key: 'quota', event: 'waiting', text: `${reason}` } : null;
}

function announce(task: Task, now: number): TaskEffect[] {
  const news = newsOf(task, now);
  // A run that the vendor refuses is part of the wait that it tried to end.
  if (task.run && task.episode?.key !== 'quota') task.episode = null;
  if (!news) return [];
  const { episode, notifies } = followEpisode(task.episode, news.key, now);
  task.episode = episode;
  const account = task.proposal?.account ?? task.seat?.account ?? null;
  return notifies ? [{ type: 'notify', event: news.event, account, message: `Task ${task.id}: ${news.text}` }] : [];
}

/** Throws a `UserError` for a command that does not fit the task's state. `before` is never changed. */
export function stepTask(before: Task, event: TaskEvent, world: TaskWorld): { task: Task; effects: TaskEffect[] } {
  const task: Task = copyOf(before);
  const effects = react(task, event, world);
  if (event.type === 'ended' && event.ending.kind === 'result') task.episode = null;
  return { task, effects: [...effects, ...announce(task, world.now)] };
}
