/** Gives a task that is free to run its next milestone, or a reason to wait. */

import { whyNot } from '../planner.ts';
import { canWork } from '../standing.ts';
import { SECOND } from '../time.ts';
import { passedOver } from './passed-over.ts';
import type { PassedOver, TaskEffect, TaskWorld } from './protocol.ts';
import { isGrantFor, type Offer, offersFor, waitFor } from './seats.ts';
import type { Task, Wait } from './state.ts';

/** A vetting older than this is repeated before a run starts or the user is asked. */
export const VETTED_MS = 10 * SECOND;

const turn = (reason: string): Wait => ({ kind: 'turn', reason, until: null });

function start(task: Task, { account, price }: Offer, others: PassedOver[], now: number): TaskEffect[] {
  const seat = { tool: account.provider, account: account.id };
  const moved = task.seat !== null && task.seat.account !== seat.account;
  const from = task.seat?.account;
  if (moved || task.stuck?.remedy === 'replace') task.conversation = null;
  task.denied = { ...task.denied, what: [] };
  task.progress.surveying = false;
  const [n, approved, resumes] = [++task.milestones, price?.cost ?? null, task.conversation];
  task.run = { kind: 'milestone', ...seat, n, startedAt: now, approved, resumes, stop: null };
  task.seat = seat;
  // An approval is spent here, in the state that is saved before the process starts.
  task.proposal = null;
  const message = `Task ${task.id} moved from ${from} to ${seat.account}.`;
  return [
    {
      type: 'record',
      entry: { type: 'milestone-start', n, ...seat, approved, resumed: resumes !== null, passedOver: others },
    },
    { type: 'start', moved },
    ...(moved ? [{ type: 'notify', event: 'moved', account: seat.account, message } as const] : []),
  ];
}

function obstacleTo(task: Task, world: TaskWorld): Wait | null {
  if (!world.workspaceExists) return { kind: 'barred', reason: `Its folder ${task.workspace} is gone.`, until: null };
  if (world.queuePaused) return { ...turn('The queue is paused. `aiq queue resume` goes on.'), shared: true };
  if (world.occupant) return turn(`It waits for its workspace, which is held by ${world.occupant}.`);
  if (task.notBefore <= world.now) return null;
  return { kind: 'turn', reason: `The last milestone failed: ${task.unfinished}.`, until: task.notBefore };
}

/** Changes `task`, which is open, idle and neither paused nor halted. */
export function scheduleRun(task: Task, world: TaskWorld): TaskEffect[] {
  const waitedFor = task.wait;
  task.wait = obstacleTo(task, world);
  if (task.wait && !task.proposal) return [];
  if (task.checkDue) {
    task.run = { kind: 'check', stop: null };
    return [{ type: 'check' }];
  }

  const offers = offersFor(task, world);
  const working = offers.filter(({ standing }) => canWork(standing));
  const free = working.filter(({ price }) => price === null);
  const asked = working.find((offer) => task.proposal && isGrantFor(task.proposal, offer));
  // Whatever needs no approval comes first, and paid overflow last, even where the user was asked about it before.
  const outdone = asked?.price?.cost === 'overflow' && working[0]?.price?.cost !== 'overflow';
  const standing = free.length === 0 && !outdone ? asked : undefined;
  if (!standing) task.proposal = null;
  if (task.wait || (standing && !task.proposal?.approved)) return [];

  const choices = free.length > 0 ? free : standing ? [standing] : working;
  const mayStart = free.length > 0 || standing !== undefined;
  const choice = mayStart ? choices.find((offer) => offer.standing.slots > 0) : choices[0];
  if (!choice) {
    const busy = whyNot(choices.map((offer) => offer.standing)) || 'its accounts are busy';
    const wait = choices.length > 0 ? turn(`It waits for a free worker: ${busy}.`) : waitFor(offers, task);
    task.wait = { ...wait, shared: !Object.values(world.vetted).some(({ fault }) => fault) };
    return [];
  }

  // Before the user is asked, every account gets its chance to show a reading that makes the question needless.
  const unvetted = (mayStart ? [choice] : choices)
    .map(({ account }) => account.id)
    .filter((id) => Math.abs(world.now - (world.vetted[id]?.at ?? -Infinity)) > VETTED_MS);
  if (unvetted.length > 0) {
    task.wait = waitedFor?.kind === 'barred' ? waitedFor : null;
    return [{ type: 'vet', accounts: unvetted, holds: choice.account.id }];
  }
  if (mayStart || !choice.price) return start(task, choice, passedOver(task, offers, choice, world), world.now);
  const { id: account, provider: tool, fingerprint } = choice.account;
  task.proposal = { number: ++task.proposals, tool, account, fingerprint, ...choice.price, approved: false };
  return [];
}
