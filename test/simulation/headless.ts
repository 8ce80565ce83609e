/** Workers and milestones on the sessions' accounts: admitted by the pool, with no gate, and stopped by their own guard. */

import { rankForWorkers } from '@aiq/core/dispatch';
import type { Load } from '@aiq/core/headroom';
import { withUnread } from '@aiq/core/quota';
import type { AgentId, Signal } from '@aiq/core/signal';
import { followRun, judgeRun, leftUnread, newRunMeter } from '@aiq/core/spending/headless';
import { plainNeed } from '@aiq/core/standing';
import { SECOND } from '@aiq/core/time';
import type { Daemon } from './daemon.ts';
import type { Seat } from './pool.ts';
import { inform, poll } from './pool.ts';
import type { Stage } from './stage.ts';
import { after, note } from './stage.ts';
import { readingOf, serve, trulyLeft } from './vendor.ts';

const RULES = { cap: 3, weeklyReservePct: 5 };

/** The milestone's guard is in the daemon and dies with it, which ends the run. A worker's is its own process. */
export function startHeadless(stage: Stage, daemon: Daemon, seats: Seat[], kind: 'worker' | 'milestone'): void {
  const { random, policy } = stage;
  const tier = random.pick([null, 0, 1] as const);
  const load = plainNeed(['north', 'south'], { tier });
  const ranked = rankForWorkers(
    seats.map(({ known }) => known),
    load,
    RULES,
    policy,
    stage.now,
  );
  const seat = seats.find(({ known }) => known.id === ranked.find(({ slots }) => slots > 0)?.account.id);
  if (seat && (kind === 'worker' || daemon.isUp())) run(stage, daemon, seat, load, kind);
}

function run(stage: Stage, daemon: Daemon, seat: Seat, load: Load, kind: 'worker' | 'milestone'): void {
  const { random, policy } = stage;
  const { known, truth } = seat;
  const { tier } = load;
  const meter = newRunMeter(stage.now);
  const burn = random.pick(stage.steep ? [1, 2] : [0.1, 0.5, 1]);
  const fanOut = random.pick([0, 0, 2, 8]);
  let [units, subagents, alive] = [random.int(1, 60), 0, true];
  known.leases.worker++;
  note(stage, truth.id, known.leases.session > 0 ? `${kind} beside a session` : kind);

  function end(): void {
    if (!alive) return;
    alive = false;
    known.windows = withUnread(known.windows, leftUnread(meter, known, load, stage.now));
    known.leases.worker--;
    daemon.accountsChanged(seat);
  }

  function judge(...signals: Signal[]): void {
    if (!alive) return;
    for (const signal of signals) {
      followRun(meter, signal, stage.now);
      if (inform(seat, { at: stage.now, signal })) daemon.accountsChanged(seat);
    }
    const verdict = judgeRun(meter, { account: known, load, silent: false }, policy, stage.now);
    if (verdict.kind === 'stop') note(stage, truth.id, `${kind} stopped by the guard`);
    // The stop takes a moment, in which another request may go out.
    if (verdict.kind === 'stop' || (kind === 'milestone' && !daemon.isUp())) after(stage, random.int(0, 100), end);
    else if (verdict.poll) after(stage, random.int(300, 3 * SECOND), () => poll(stage, seat));
  }

  function request(agent: AgentId): void {
    if (!alive) return;
    const refusal = serve(stage, truth, tier, burn * random.real(0.6, 1.4));
    stage.log?.(kind, `${agent ?? 'main'} request on ${truth.id}: ${trulyLeft(truth, tier).toFixed(1)}% left`);
    after(stage, random.int(200, 4 * SECOND), () => {
      if (refusal) return [judge(refusal), end()];
      const reading: Signal = { type: 'reading', windows: readingOf(truth, stage.now), canBill: truth.bills };
      const goesOn = --units > 0;
      const call: Signal[] = goesOn ? [{ type: 'tool-start', id: '', agent, edits: true }] : [];
      judge({ type: 'request', agent }, ...call, reading);
      if (!goesOn) return end();
      if (agent === null && subagents < fanOut) {
        const started = `sub-${++subagents}`;
        judge({ type: 'subagent-start', agent: started });
        request(started);
      }
      return after(stage, random.int(10, 3 * SECOND), () => request(agent));
    });
  }

  after(stage, random.int(300, 2 * SECOND), () => [judge(), request(null)]);
}
