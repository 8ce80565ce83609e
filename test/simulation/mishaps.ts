/** What users and machines do to a night. */
import type { SessionEvent } from '@aiq/core/session/protocol';
import { MINUTE, SECOND } from '@aiq/core/time';
import type { Daemon } from './daemon.ts';
import type { Run } from './job.ts';
import { liveAgent } from './job.ts';
import type { Seat } from './pool.ts';
import { after, note, type Stage } from './stage.ts';

/** Listed twice where it should be twice as likely. */
const MISHAPS = [
  'say',
  'say',
  'type',
  'interrupt',
  'drain',
  'attach',
  'visit',
  'pause',
  'leave',
  'agent crash',
  'agent crash',
  'daemon crash',
  'daemon crash',
  'power cut',
  'sign-out',
  'disable',
] as const;

export function strike(
  stage: Stage,
  daemon: Daemon,
  runs: Run[],
  seats: Seat[],
  mishap = stage.random.pick(MISHAPS),
): void {
  const { random } = stage;
  const run = runs[random.int(0, runs.length - 1)];
  const seat = seats.find(({ truth }) => truth.id === run?.state.route.account);
  if (!run || run.state.outcome) return;
  const { job } = run;
  const agent = liveAgent(job);
  const atKeyboard = agent?.ready && !agent.dialog ? agent : undefined;
  const command = (event: SessionEvent) => {
    if (event.type !== 'tick') job.wasted = 0;
    daemon.dispatch(run, event);
  };
  const word = (verb: string) => {
    const text = `${verb}-${job.words.size}`;
    job.words.set(text, { reached: false, answered: false, remembered: false });
    return text;
  };
  const setPresent = (userPresent: boolean) => {
    job.userPresent = userPresent;
    Object.assign(liveAgent(job)?.asking ?? {}, { unattendedAt: stage.now });
    if (!daemon.isUp() || run.state.outcome) return;
    daemon.catchUp(run);
    command({ type: 'tick' });
  };
  // Left out: leaving before a dead daemon is back. Only their presence tells a person's prompt from a reworded wake-up.
  const leave = () => {
    if (!daemon.isUp()) return after(stage, MINUTE, leave);
    daemon.catchUp(run);
    setPresent(false);
  };
  const visit = (longestMs: number) => {
    setPresent(true);
    after(stage, random.int(SECOND, longestMs), leave);
  };
  if (!daemon.isUp() && !['type', 'interrupt', 'agent crash'].includes(mishap)) return;
  note(stage, job.id, mishap);

  switch (mishap) {
    case 'say':
      daemon.catchUp(run);
      command({ type: 'say', text: word('said') });
      break;
    case 'type':
      if (!atKeyboard || atKeyboard.working) break;
      atKeyboard.prompt(word('typed'), 'user');
      visit(10 * SECOND);
      break;
    case 'interrupt':
      // Left out: once aiq has cut a turn short a key cannot take its continue back, and a key that silently ends a
      // hook, which waits at the gate for a dead daemon, takes that hook's mail with it.
      if (atKeyboard?.working && !run.folder.hold && (daemon.isUp() || !run.folder.guard))
        atKeyboard.interrupt(run.outbox.some(({ type }) => type === 'survey'));
      break;
    case 'drain':
    case 'attach':
      daemon.catchUp(run);
      command({ type: mishap });
      break;
    case 'pause': {
      const resume = () => {
        if (!daemon.isUp()) return after(stage, MINUTE, resume);
        Object.assign(liveAgent(job)?.asking ?? {}, { unattendedAt: stage.now });
        daemon.catchUp(run);
        if (!run.state.paused || run.state.outcome) return;
        // To resume a job that needs the user is to send it on.
        job.sentOn ||= run.state.verdict.halt?.kind === 'needs-you';
        command({ type: 'resume', changes: {}, account: null });
      };
      daemon.catchUp(run);
      command({ type: 'pause' });
      after(stage, random.int(SECOND, 30 * MINUTE), resume);
      break;
    }
    case 'visit':
      visit(20 * MINUTE);
      break;
    case 'leave':
      // Seldom, since nothing more can happen to a session that has ended.
      if (random.chance(0.7)) break;
      if (run.folder.hold || random.chance(0.5)) command({ type: 'stop' });
      else atKeyboard?.quit();
      break;
    case 'agent crash':
      agent?.die(random.pick([null, 1]));
      break;
    case 'daemon crash':
      daemon.crash(random.int(100, random.pick([SECOND, 2 * MINUTE])));
      break;
    case 'power cut':
      daemon.crash(random.int(MINUTE, 30 * MINUTE));
      for (const each of runs.flatMap(({ job }) => liveAgent(job) ?? [])) {
        each.killCommands();
        each.die(null);
      }
      break;
    case 'sign-out':
    case 'disable': {
      const set = (on: boolean) => {
        if (seat && mishap === 'sign-out') seat.truth.revoked = on;
        else if (seat) seat.known.enabled = !on;
        if (daemon.isUp()) daemon.pollAll();
      };
      set(true);
      after(stage, random.int(MINUTE, 60 * MINUTE), () => set(false));
    }
  }
}
