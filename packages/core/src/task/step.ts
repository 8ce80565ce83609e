/** The task machine: an event and the world in, the new task and its effects out. */
import { withSample } from '../burn.ts';
import { obey, stopRun } from './commands.ts';
import { checkEnded, milestoneEnded } from './outcomes.ts';
import { place } from './place.ts';
import type { TaskEffect, TaskEvent, TaskNotice, TaskWorld } from './protocol.ts';
import { reasonToStop } from './seats.ts';
import type { Milestone, Task } from './state.ts';
import { taskStatus } from './status.ts';

function watch(task: Task, run: Milestone, w: TaskWorld): TaskEffect[] {
  const why = run.stop ? null : reasonToStop(task, run, w);
  return why ? stopRun(task, why) : [];
}

function react(task: Task, event: TaskEvent, w: TaskWorld): TaskEffect[] {
  const run = task.run?.kind === 'milestone' ? task.run : null;
  switch (event.type) {
    case 'tick':
      if (run) return watch(task, run, w);
      return task.run || task.end || task.paused || task.halt ? [] : place(task, w);
    case 'yield':
      return stopRun(task, 'pause');
    case 'conversation':
      if (run) task.conversation = event.id;
      return [];
    case 'tier':
      if (run) task.tiers[run.tool] = event.tier;
      return [];
    case 'reading':
      if (!run) return [];
      for (const { key, usedPct } of event.windows) {
        const pct = usedPct - (run.meters[key] ?? Infinity);
        if (pct >= 0) task.burn[key] = withSample(task.burn[key], { pct, requests: 1 });
        run.meters[key] = usedPct;
      }
      return watch(task, run, w);
    case 'ended':
      return run ? milestoneEnded(task, run, event.ending, w) : [];
    case 'checked':
      return task.run?.kind === 'check' ? checkEnded(task, event.verdict, w.now) : [];
    default:
      return obey(task, event, w.now);
  }
}

const HALTS = {
  blocked: 'The agent has a question.',
  budget: 'It has used its milestones.',
  failures: 'Its milestones fail.',
  interruptions: 'Its milestones keep being interrupted.',
};

/** What there is to tell, under a key that lasts as long as the episode. Reasons can quote an agent, so these do not. */
function episodeOf(task: Task, now: number): { key: string; event: TaskNotice['event']; text: string } | null {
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
  const episode = episodeOf(task, now);
  // A run that the vendor refuses is part of the wait that it tried to end.
  if (task.run && task.told !== 'quota') task.told = null;
  if (!episode || episode.key === task.told) return [];
  task.told = episode.key;
  const account = task.proposal?.account ?? task.seat?.account ?? null;
  return [{ type: 'notify', event: episode.event, account, message: `Task ${task.id}: ${episode.text}` }];
}

/** Throws a `UserError` for a command that does not fit the task's state. `before` is never changed. */
export function stepTask(before: Task, event: TaskEvent, world: TaskWorld): { task: Task; effects: TaskEffect[] } {
  const task: Task = JSON.parse(JSON.stringify(before));
  const effects = react(task, event, world);
  if (event.type === 'ended' && event.ending.kind === 'result') task.told = null;
  return { task, effects: [...effects, ...announce(task, world.now)] };
}
