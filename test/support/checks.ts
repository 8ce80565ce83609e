/** Stories and assertions that several tests share. */
import assert from 'node:assert/strict';
import { hasHistory, TASK } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { epoch } from '@aiq/rehearsal/ledger';
import { quotaOf, releaseReset, shortenWait } from '@aiq/rehearsal/short-wait';
import { parseAccount } from '@aiq/rehearsal/vendors';
import type { Session, World } from '@aiq/rehearsal/world';

/** Each look at a session starts a process, on cores that other tests share. */
const LOOK_MS = 300;

export function untilState(w: World, state: string, seconds = 60): Promise<Session> {
  const look = async () => {
    const session = await w.session();
    return session?.state === state ? session : undefined;
  };
  return w.until(`${state} session`, look, seconds, LOOK_MS);
}

export const untilSteps = (w: World, count: number, seconds = 60) =>
  w.until(`step ${count}`, () => w.steps().length >= count, seconds);

/** Empties the account's five-hour window, as use from elsewhere would. */
export function exhaust(w: World, id: string, resetsIn = 4 * 3600): void {
  w.ledger(id).fiveHour = { used: 100, resetsAt: epoch() + resetsIn };
}

/** The job ends with every step done once, by one agent at a time, and nothing paid. */
export async function jobFinishes(w: World, seconds = 90): Promise<void> {
  await w.until('finished job', () => w.finished, seconds);
  const expected = Array.from({ length: w.job.steps }, (_, index) => index + 1);
  assert.deepEqual(w.steps(), expected, 'steps were lost or repeated');
  assert.equal(w.mostAgents, 1, `${w.mostAgents} agents were open at once`);
  assert.equal(w.paidRequests, 0, `${w.paidRequests} requests were paid for`);
  assert.equal(w.standIns.counts.strangers, 0, 'a request had a login that is not made up');
}

function firstTurn(w: World, id: string) {
  const [turn] = w.turns(id);
  assert.ok(turn, `${id} never took over`);
  assert.ok(w.briefing(turn).includes(TASK), 'the successor was not told the task');
  return turn;
}

const sameProvider = (a: string, b: string) => parseAccount(a).provider === parseAccount(b).provider;

/** `from` runs low in the middle of one long turn, wraps up, and `to` finishes the job. */
export async function plannedMove(w: World, from: string, to: string, flags: string[] = []): Promise<void> {
  await w.addAccount(from, { used: 91 });
  await w.addAccount(to);
  await w.startLong(from, flags);
  await jobFinishes(w);
  assert.ok(
    w.turns(from).every(({ status }) => status === 200),
    `${from} ran into its limit`,
  );
  const last = w.turns(from).findLast(({ subagent }) => !subagent);
  assert.equal(last && countOf('wrap-up', last), 1, 'not exactly one wrap-up');
  const first = firstTurn(w, to);
  assert.ok(w.briefing(first).includes(w.noteFact), 'the successor did not get the note');
  if (sameProvider(from, to)) assert.ok(hasHistory(first), 'the conversation was not resumed');
  assert.equal((await w.session())?.account, to);
}

/** The only account is spent to the end, and the same conversation goes on after its reset. */
export async function resetWake(w: World, id: string, flags: string[] = []): Promise<void> {
  w.job.steps = 9;
  await w.addAccount(id, { used: 93 });
  shortenWait(w, id, 4);
  await w.startLong(id, flags);
  await untilState(w, 'waiting');
  assert.ok(quotaOf(w, id).used >= 99, 'quota was left unused');
  const reset = releaseReset(w, id);
  await jobFinishes(w);
  const [first, last] = [w.turns().find(({ at, status }) => at >= reset && status === 200), w.turns().at(-1)];
  assert.ok(first && last && hasHistory(first), 'the conversation was not resumed');
  assert.ok(countOf('checkpoint', first) > 0, 'with no successor, a checkpoint is due');
  assert.equal(countOf('wrap-up', first), 0, 'with no successor, no wrap-up is due');
  assert.equal(countOf('continue', last), 1, 'not exactly one continue');
}
