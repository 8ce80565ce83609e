/** One seeded night of sessions against the pure core. The same seed always plays the same night. */

import { messageOf } from '@aiq/core/errors';
import { TRAITS } from '@aiq/core/fixtures/accounts';
import { NO_INTENT } from '@aiq/core/intent';
import { newSession } from '@aiq/core/session/state';
import { statusOf } from '@aiq/core/session/status';
import { HOUR, MINUTE, SECOND } from '@aiq/core/time';
import { startDaemon } from './daemon.ts';
import { newHabits } from './habits.ts';
import { startHeadless } from './headless.ts';
import { checkDawn } from './invariants.ts';
import type { Job, Run } from './job.ts';
import { strike } from './mishaps.ts';
import { newSeat, type Seat } from './pool.ts';
import { after, DUSK, newStage, note, type Stage } from './stage.ts';
import { subscribe } from './vendor.ts';

const DAWN = DUSK + 8 * HOUR;
/** Enough of a trace to see how a night went wrong. */
const TRACE_LINES = 150;

function newRun(stage: Stage, id: string, seats: Seat[]): Run {
  const { random, now, steep } = stage;
  const hasTask = random.chance(0.7);
  const size = {
    units: random.int(3, 35),
    burn: random.pick(steep ? [1, 2, 3] : [0.1, 0.5, 1]),
    check: hasTask ? random.pick(['honest', 'green', null]) : null,
  };
  const job: Job = {
    id,
    tier: random.pick([null, 0, 1]),
    ...size,
    habits: newHabits(stage, size),
    findings: { open: false, unsent: false, sentBack: 0 },
    taught: hasTask ? new Set() : null,
    ...{
      calls: 0,
      changes: 0,
      changedAt: 0,
      detouredAt: -1,
      wasted: 0,
      sinceChange: 0,
      shared: false,
      userPresent: false,
      interrupted: false,
    },
    obedient: random.chance(0.75),
    delegates: random.chance(0.3),
    owed: hasTask ? 'yes' : 'no',
    words: new Map(),
    replays: new Set(),
    agents: [],
    answeredAt: now,
    tries: [],
    wrapUps: new Map(),
  };
  const state = newSession(
    {
      id,
      workspace: `/${id}`,
      providers: random.pick([['north'], ['north', 'south'], ['south', 'north']]),
      ordered: random.chance(0.7),
      intent: { ...NO_INTENT, tier: job.tier },
      until: job.check,
      review: hasTask && random.chance(0.3),
      stopAt: random.chance(0.15) ? now + random.int(30 * SECOND, random.pick([5 * MINUTE, HOUR])) : null,
      hasTask,
      account: null,
      conversation: null,
      obstacles: {},
    },
    now,
  );
  const allowed = random.chance(0.1) ? seats.filter(() => random.chance(0.6)).map(({ truth }) => truth.id) : null;
  const folder = { hold: false, guard: false, mail: {} };
  return { job, state, allowed, folder, outbox: [], steps: 0, steppedAt: 0 };
}

function play(stage: Stage): void {
  const { random } = stage;
  const seats = Object.keys(TRAITS).flatMap((provider, i) =>
    Array.from({ length: random.int(1 - i, 3 - i) }, (_, n) => newSeat(stage, subscribe(stage, provider, n + 1))),
  );
  const runs = Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, (_, n) => newRun(stage, `job${n + 1}`, seats));
  for (const { known, truth } of seats)
    stage.log?.(truth.id, JSON.stringify({ reservePct: known.reservePct, ...truth }));
  for (const { job, state } of runs) stage.log?.(job.id, JSON.stringify({ ...job, until: state.settings.until }));
  const daemon = startDaemon(stage, seats, runs);
  for (const run of runs) daemon.dispatch(run, { type: 'created' });
  for (const run of runs)
    if (!run.state.job) after(stage, 5 * SECOND, () => strike(stage, daemon, [run], seats, 'type'));

  for (let n = random.pick([0, 0, 2, 6]); n > 0; n--) {
    const kind = random.pick(['worker', 'milestone'] as const);
    after(stage, random.int(0, random.pick([MINUTE, 10 * MINUTE])), () => startHeadless(stage, daemon, seats, kind));
  }

  let mishaps = random.int(0, 12);
  for (let n = 0; n < mishaps; n++) {
    after(stage, random.int(0, random.pick([30 * SECOND, MINUTE, 2 * MINUTE, 20 * MINUTE])), () => {
      mishaps--;
      strike(stage, daemon, runs, seats);
    });
  }

  const rests = ({ state, job }: Run) =>
    state.endedAt !== null ||
    (!job.userPresent && ['idle', 'done'].includes(statusOf(state, stage.now).state)) ||
    state.verdict.halt?.kind === 'done';
  let over = false;
  const lookIn = () => {
    over =
      mishaps === 0 &&
      daemon.isUp() &&
      runs.every((run) => rests(run) || (run.state.verdict.halt && !run.state.prompts.pending));
    after(stage, 2 * MINUTE, lookIn);
  };
  after(stage, MINUTE, lookIn);
  for (let next = stage.agenda.pop(); next && next.at < DAWN && !over; next = stage.agenda.pop()) {
    stage.now = next.at;
    next.run();
  }
  for (const run of runs) {
    checkDawn(stage, run);
    note(stage, run.job.id, `dawn: ${statusOf(run.state, stage.now).state}`);
  }
}

/** The whole of a night in words, up to the invariant that it broke, if any. */
export function traceNight(seed: number): string[] {
  const trace: string[] = [];
  try {
    play(newStage(seed, trace));
  } catch (error) {
    trace.push(messageOf(error));
  }
  return trace;
}

/** Returns how often each notable thing happened. A broken invariant throws, with the seed and the end of the trace. */
export function playNight(seed: number): Record<string, number> {
  const stage = newStage(seed, null);
  try {
    play(stage);
    return stage.tally;
  } catch (cause) {
    const trace = traceNight(seed).slice(-TRACE_LINES).join('\n');
    throw new Error(`${messageOf(cause)}\nSEED=${seed} plays this night again, which ended:\n${trace}`, { cause });
  }
}
