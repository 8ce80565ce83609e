/** Drives the session machine as the real daemon does: save, then act; after a crash, repeat what is pending. */

import { TRAITS } from '@aiq/core/fixtures/accounts';
import { describeStep } from '@aiq/core/fixtures/trace';
import { continueMessage, wrapUpMessage } from '@aiq/core/messages';
import { withUnread } from '@aiq/core/quota';
import { isHeldBack } from '@aiq/core/session/launch';
import { mailOf } from '@aiq/core/session/mailbox';
import type { Action, Brief, SessionEvent } from '@aiq/core/session/protocol';
import { step } from '@aiq/core/session/step';
import { MINUTE, SECOND } from '@aiq/core/time';
import { startAgent } from './agent.ts';
import { reviewOf } from './habits.ts';
import { checkAlone, checkStep } from './invariants.ts';
import type { Agent, Run } from './job.ts';
import { wordsIn } from './job.ts';
import { inform, poll, putOnBench, type Seat } from './pool.ts';
import { after, note, type Stage } from './stage.ts';

export type Daemon = ReturnType<typeof startDaemon>;

const POLL_MS = 5 * MINUTE;
/** These run one after the other. */
const PANE_ACTIONS: Action['type'][] = ['start', 'end'];

function promptOf({ prompt, inbox, leftovers }: Brief): string {
  if (prompt.kind === 'prompt') return prompt.text ?? 'Do the task.';
  const unanswered = [...(prompt.refused === null ? [] : [prompt.refused]), ...inbox];
  return continueMessage({ ...prompt, ...leftovers, unanswered, ownNote: 'note', handoff: null });
}

const isUsersAct = (event: SessionEvent): boolean =>
  event.type === 'heard'
    ? event.signals.some(({ signal }) => signal.type === 'prompt' && signal.text.startsWith('typed-'))
    : ['say', 'drain', 'resume', 'attach'].includes(event.type);

const agentOf = ({ job, state }: Run): Agent | undefined =>
  job.agents.findLast(({ token }) => token === state.launch?.token);

export function startDaemon(stage: Stage, seats: Seat[], runs: Run[]) {
  const { random } = stage;
  const accounts = seats.map(({ known }) => known);
  const stirred = new Set<Run>();
  const alarms = new Map<Run, number | null>();
  let up = true;
  let life = 0;

  /** Timers die with the daemon. */
  function later(delay: number, run: () => void): void {
    const planned = life;
    after(stage, delay, () => up && planned === life && run());
  }

  function dispatch(run: Run, event: SessionEvent): void {
    for (const account of accounts)
      account.leases.session = runs.filter(({ state }) => state.launch?.account === account.id).length;
    const { now, policy } = stage;
    const before = run.state;
    const world = {
      now,
      policy,
      accounts,
      allowed: run.allowed,
      obstacles: {},
      traits: TRAITS,
      occupant: null,
      userPresent: run.job.userPresent,
    };
    const { session, effects } = step(before, event, { ...world, note: agentOf(run)?.note ?? null });
    run.state = session;
    if (isUsersAct(event)) Object.assign(run.job.findings, { unsent: false, sentBack: 0 });
    stage.log?.(run.job.id, describeStep(event, session, effects, now));
    for (const effect of effects) {
      if (effect.type === 'record') continue;
      if (effect.type === 'remember')
        Object.assign(run.job.words.get(wordsIn(effect.text)[0] ?? '') ?? {}, { remembered: true });
      else if (effect.type === 'bench') {
        note(stage, effect.account, 'stopped by the guard');
        const bench = { since: now, until: effect.until, scope: effect.scope, strikes: 0 };
        for (const seat of seats) if (seat.known.id === effect.account) putOnBench(seat, bench);
      } else if (effect.type === 'unread') {
        for (const known of accounts)
          if (known.id === effect.account) known.windows = withUnread(known.windows, effect.pct);
      } else {
        run.outbox.push(effect);
        later(random.int(1, 50), () => act(run, effect, false));
      }
    }
    const { launch } = session;
    if (launch?.token !== before.launch?.token) run.folder = { hold: false, guard: false, mail: {} };
    if (launch)
      Object.assign(run.folder, {
        hold: isHeldBack(launch),
        guard: launch.meter.guarded,
        mail: mailOf(session, launch),
      });
    if (launch?.meter.atGate.length === 0 && agentOf(run)?.spool.length === 0) agentOf(run)?.release();
    for (const { hook, reply } of launch?.asks ?? [])
      if (reply !== null && agentOf(run)?.asking?.hook === hook) agentOf(run)?.reply(reply);
    checkStep(stage, run, effects, seats);
    setAlarm(run);
  }

  /** One timer for each session, which is put back when it rings before the deadline. */
  function setAlarm(run: Run): void {
    const { wakeAt } = run.state.outlook;
    if (wakeAt === null || (alarms.get(run) ?? Number.POSITIVE_INFINITY) <= wakeAt) return;
    alarms.set(run, wakeAt);
    later(wakeAt - stage.now, () => {
      if (alarms.get(run) !== wakeAt) return;
      alarms.delete(run);
      if (run.state.outlook.wakeAt !== null && run.state.outlook.wakeAt <= stage.now) tick(run);
      else setAlarm(run);
    });
  }

  function drain(run: Run): void {
    const agent = agentOf(run);
    const seat = seats.find(({ truth }) => truth === agent?.account);
    if (!agent || !seat || agent.spool.length === 0) return;
    const signals = agent.spool.splice(0);
    const informed = signals.filter((heard) => inform(seat, heard)).length > 0;
    dispatch(run, { type: 'heard', token: agent.token, signals });
    if (informed) accountsChanged(seat, run);
  }

  function checkAlive(run: Run): void {
    const agent = agentOf(run);
    const { launch } = run.state;
    if (!agent || agent.alive || !launch || launch.cli.pid === null || launch.ending) return;
    const { token, status } = agent;
    dispatch(run, { type: 'exited', token, status, signalled: status === null, lastLines: '', sight: agent.sight() });
  }

  function catchUp(run: Run): void {
    drain(run);
    checkAlive(run);
  }

  function tick(run: Run): void {
    catchUp(run);
    if (run.state.endedAt === null) dispatch(run, { type: 'tick' });
  }

  function stir(run: Run): void {
    if (!up || stirred.has(run)) return;
    stirred.add(run);
    later(random.chance(0.9) ? 10 : random.int(10, 3 * SECOND), () => {
      stirred.delete(run);
      catchUp(run);
    });
  }

  function accountsChanged(seat: Seat | null, source?: Run): void {
    for (const run of runs) {
      const { launch, prompts } = run.state;
      const concerned = !seat || !launch || launch.account === seat.truth.id || launch.meter.low || prompts.pending;
      if (run !== source && concerned) later(0, () => tick(run));
    }
  }

  function pollAll(): void {
    for (const seat of seats) poll(stage, seat);
    accountsChanged(null);
  }

  function keepPolling(): void {
    later(POLL_MS, () => {
      pollAll();
      keepPolling();
    });
  }

  function act(run: Run, action: Action, repeated: boolean): void {
    const { job } = run;
    const { launch } = run.state;
    const agent = agentOf(run);
    const finish = (outcome?: SessionEvent) => {
      run.outbox = run.outbox.filter((pending) => pending !== action);
      if (outcome) dispatch(run, outcome);
    };
    const again = (delay: number) => later(delay, () => act(run, action, repeated));
    if ('token' in action && action.token !== launch?.token) finish();
    else if (
      PANE_ACTIONS.includes(action.type) &&
      run.outbox.find(({ type }) => PANE_ACTIONS.includes(type)) !== action
    )
      again(50);
    else if (action.type === 'start') {
      const { token, conversation, brief } = action;
      const { truth: account, known } = seats.find(({ truth }) => truth.id === launch?.account) ?? {};
      const isAlone = () => (known?.leases.session ?? 0) + (known?.leases.worker ?? 0) <= 1;
      if (!agent && (!account || random.chance(stage.odds.badStart / 4))) {
        const obstacle = random.chance(0.3) ? ({ kind: 'billing', reason: 'it would bill a key' } as const) : null;
        finish({ type: 'not-started', token, reason: 'it could not be run', obstacle });
        return;
      }
      if (!agent && account && !launch?.ending) {
        checkAlone(job);
        const casting = {
          token,
          job,
          account,
          conversation,
          folder: run.folder,
          stir: () => stir(run),
          isWatched: () => up,
          isAlone,
        };
        job.agents.push(startAgent(stage, casting, brief && promptOf(brief)));
      }
      later(random.int(1, 200), () => {
        finish({ type: 'started', token, pid: job.agents.length });
        catchUp(run);
      });
    } else if (action.type === 'wake') {
      const { token, brief } = action;
      const fails = random.chance(stage.odds.badWake);
      if (!repeated && !fails && agent?.alive && agent.ready)
        agent.prompt('ask' in brief ? wrapUpMessage('note', brief.ask) : promptOf(brief), 'user');
      later(20, () => finish(fails && !repeated && random.chance(0.5) ? { type: 'wake-failed', token } : undefined));
    } else if (action.type === 'end') {
      const { token } = action;
      const running = (agent?.commandsUntil() ?? 0) > stage.now;
      if (running && stage.now < (launch?.ending?.graceUntil ?? 0)) {
        if (!launch?.ending?.commands.length) dispatch(run, { type: 'awaiting-commands', token, commands: ['make'] });
        again(SECOND);
        return;
      }
      agent?.killCommands();
      if (agent?.alive) agent.die(null);
      later(random.int(1, 300), () => {
        drain(run);
        finish({ type: 'gone', token, ended: running ? ['make'] : [], left: [] });
      });
    } else if (action.type === 'look') {
      drain(run);
      finish(agent?.alive ? { type: 'looked', token: action.token, sight: agent.sight() } : undefined);
    } else if (action.type === 'poll') {
      later(random.int(300, 3 * SECOND), () => {
        const seat = seats.find(({ truth }) => truth.id === launch?.account);
        if (seat) poll(stage, seat);
        finish();
        accountsChanged(seat ?? null);
      });
    } else if (action.type === 'check') {
      const { runsCheck, editsSince, review } = action.inquiry;
      const ok = job.check === 'green' || job.units <= 0;
      const check = runsCheck ? { ok, exitCode: ok ? 0 : 1, timedOut: false, output: '' } : null;
      const [tree, edited] = [String(job.changes), job.changedAt > (editsSince ?? Infinity)];
      const findings = { before: tree, after: tree, check, edited, cautions: [] };
      const isReviewed = review && check?.ok !== false && (!edited || review.despiteEdits);
      later(random.int(100, isReviewed ? 2 * MINUTE : runsCheck ? 20 * SECOND : 200), () => {
        // A review that nobody waits for any more is ended.
        const verdict = isReviewed && run.state.verdict.checkId === action.id ? reviewOf(stage, job) : undefined;
        finish({ type: 'checked', id: action.id, findings: { ...findings, review: verdict } });
      });
    } else if (action.type === 'survey') {
      const tree = String(job.changes);
      later(random.int(10, 200), () => finish({ type: 'surveyed', tree }));
    } else if (action.type === 'fingerprint') finish({ type: 'fingerprinted', tree: String(job.changes) });
    else {
      if (action.type === 'scout' && seats.some(({ polledAt }) => stage.now - polledAt > MINUTE))
        later(2 * SECOND, pollAll);
      finish();
    }
  }

  keepPolling();
  return {
    isUp: (): boolean => up,
    dispatch,
    catchUp,
    pollAll,
    accountsChanged: (seat: Seat): void => void (up && accountsChanged(seat)),
    crash(downMs: number): void {
      up = false;
      life++;
      stirred.clear();
      alarms.clear();
      after(stage, downMs, () => {
        up = true;
        stage.log?.('daemon', 'is back');
        for (const run of runs) Object.assign(agentOf(run)?.asking ?? {}, { unattendedAt: stage.now });
        for (const run of runs) for (const action of run.outbox) later(1, () => act(run, action, true));
        for (const run of runs) tick(run);
        later(2 * SECOND, pollAll);
        keepPolling();
      });
    },
  };
}
