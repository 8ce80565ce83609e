import { expect, test } from 'vitest';
import { account, modelWindow, NOW, shortWindow } from '../fixtures/accounts.ts';
import { NO_JOB, scene } from '../fixtures/scene.ts';
import { NO_INTENT } from '../intent.ts';
import { DEFAULT_POLICY } from '../policy.ts';
import { assess, canWork, plainNeed } from '../standing.ts';
import { HOUR, MINUTE } from '../time.ts';

const billing = (quota: Parameters<typeof account>[1], more = {}) =>
  account('north1', quota, { canBill: true, ...more });
const STOPPED = 'bench north1, end: it was about to run into paid usage [moving]';

/** How many requests get through when no reading comes. */
function blindRequests({ play, session }: ReturnType<typeof scene>): number {
  let sent = 0;
  while (sent < 200 && !play('request, +20s').session().launch?.ending) sent++;
  expect(session().launch?.ending).not.toBeNull();
  return sent;
}

test('an agent that ignores its wrap-up is stopped at the gate, short of paid usage', () => {
  scene([billing(92), account('north2', 10)]).play(`
    working, reading north1 93
    request, reading north1 94 -> [draining]
    request, reading north1 95 -> reads wrap-up [draining]
    request, reading north1 96, request, reading north1 97, request, reading north1 98 -> [draining]
    request                    -> ${STOPPED}
    gone                       -> resume north2: continue (quota) [moving]`);
});

test('near the end a request waits for the reading of the last one, then for a poll, and then the agent is stopped', () => {
  const waiting = () => scene([billing(95)]).play('working, reading north1 96, request, request');
  const atGate = ({ session }) => session().launch.meter.atGate.length;
  expect(atGate(waiting())).toBe(1);
  expect(atGate(waiting().play('reading north1 97'))).toBe(0);
  waiting().play(`
    +2s  -> poll [working]
    +14s -> ${'poll, '.repeat(6)}end: it was about to run into paid usage [moving]
    gone -> notify waiting [waiting]`);
});

test('paid usage may have been switched on since the last poll, so no request goes into a full window', () => {
  scene([account('north1', 50), account('north2', 10)]).play(`
    working, reading north1 100
    request -> reads wrap-up, bench north1, end: it used up its quota [moving]`);
});

test('an account of which nothing is known, or nothing for a day, is not used', () => {
  for (const unknown of [{ canBill: null }, { billingAt: NOW - 25 * HOUR }]) {
    const { status } = scene([account('north1', [], unknown)]).play('create -> notify waiting [waiting]');
    expect(status().reason).toMatch(
      /cannot tell whether it can bill.*`extra_usage = true` under \[accounts."north1"\]/,
    );
  }
});

test('a model that the plan may not include is stopped before its first request', () => {
  const { send, play, session } = scene([
    account('north1', 0, { paidModels: ['large'], canBill: true }),
    account('north2', 0),
  ]);
  play('create, opens');
  const signal = { type: 'model', agent: null, name: 'the-large-one', tier: 0 };
  send({ type: 'heard', token: session().launch.token, signals: [{ at: NOW, signal }] });
  play(`
    submits -> end: it was about to run into paid usage [moving]
    gone    -> start north2: prompt [starting]`);
});

test('an agent whose hooks have gone silent is ended at its second response', () => {
  const { send, play, session } = scene([billing(10)]).play('working, +61s');
  const records = (id, at) =>
    send({ type: 'heard', token: session().launch.token, signals: [{ at, signal: { type: 'recorded', id } }] });
  for (const id of ['one', 'one']) records(id, NOW + MINUTE);
  expect(session().launch.ending).toBeNull();
  records('two', NOW + MINUTE);
  expect(session().launch.ending).toMatchObject({ why: "aiq's hooks did not run" });
  play('gone -> resume north1: continue (crash) [starting]');
});

test('an agent that asks for nothing more is left to finish', () => {
  scene([billing(90)], NO_JOB).play(`
    working
    reading north1 99 -> [working]
    turn-end          -> notify needs-you [idle]`);
});

test('requests that no reading covers are counted, and more heavily the more agents share the account', () => {
  const sent = (more = {}) => blindRequests(scene([billing(70, more)]).play('working'));
  expect(sent()).toBeGreaterThan(10);
  expect(sent()).toBeLessThan(28);
  expect(sent({ leases: { session: 1, interactive: 0, worker: 1 } })).toBeLessThan(14);
});

test('a crash does not wipe out the requests that no reading covers', () => {
  const tenRequests = `working${', request, +2s'.repeat(10)}`;
  const unbroken = blindRequests(scene([billing(70)]).play(tenRequests));
  expect(blindRequests(scene([billing(70)]).play(`${tenRequests}, exits killed, gone, works`))).toBeLessThan(unbroken);
});

test('subagents that outlive a failed turn are stopped too', () => {
  scene([billing(50)]).play(`
    working, subagent a, fails server, reading north1 99
    request a -> ${STOPPED}`);
});

test('a reset is tried with one request, and believed only once a reading shows it', () => {
  const bench = { since: NOW, until: NOW + 5 * MINUTE, scope: 'all', strikes: 0 };
  const woken = () =>
    scene([billing([shortWindow(97, { resetsAt: NOW + 5 * MINUTE })], { bench })]).play(`
      create, +5m, works -> notify waiting, start north1: prompt, poll [working]`);
  expect(woken().play('request, +20s').session().launch.ending).not.toBeNull();
  woken().play('reading north1 1, request -> [working]');
});

test('a reset is not even tried where one request could bill', () => {
  scene([billing([shortWindow(99, { resetsAt: NOW + MINUTE })])]).play(`
    create, +5m      -> notify waiting [waiting]
    reading north1 0 -> start north1: prompt [starting]`);
});

test('an account that can bill is not used without a fresh reading', () => {
  const { status } = scene([billing([shortWindow(10, { observedAt: NOW - HOUR })])]).play(
    'create -> notify waiting [waiting]',
  );
  expect(status().reason).toContain('`aiq status --refresh`');
});

test("a model's own cap benches only that model", () => {
  const { effects } = scene([billing([shortWindow(10), modelWindow(90)])], { intent: { ...NO_INTENT, tier: 0 } }).play(`
    working, reading north1 99 weekly:large
    request -> reads checkpoint, ${STOPPED}`);
  expect(effects.find(({ type }) => type === 'bench')).toMatchObject({ scope: 0 });
});

test('a request that is held back does not void the check of a finished task', () => {
  scene([billing(50)], { until: 'make test' }).play(`
    working, note complete, reading north1 99
    request            -> reads checkpoint, bench north1, end: it was about to run into paid usage, check [moving]
    request, gone      -> [working]
    check passes       -> notify done [done]`);
});

test('with extra usage allowed, a full account that can bill is the last resort', () => {
  const paid = { ...account('north1', 100), canBill: true, extraUsage: true };
  const setting = { account: null };
  scene([paid, account('north2', 99)], setting).play('create -> start north2: prompt [starting]');
  scene([paid, account('north2', 100)], setting).play('create -> start north1: prompt [starting]');
});

test('with extra usage allowed the agent is not stopped', () => {
  scene([billing(90, { extraUsage: true })]).play(`
    working, reading north1 100
    request, request -> reads checkpoint [working]`);
});

test("the guard's stop binds neither a person nor work that may now be paid for", () => {
  const bench = { since: NOW, until: NOW + HOUR, scope: 'all', strikes: 0, cause: 'guard' };
  const works = (more, unattended) =>
    canWork(assess(billing(80, { bench, ...more }), plainNeed(['north'], { unattended }), DEFAULT_POLICY, NOW));
  expect([works({}, true), works({}, false), works({ extraUsage: true }, true)]).toEqual([false, true, true]);
});

test('a reserve is the end of the window', () => {
  const { status } = scene([account('north1', 60, { reservePct: 20 })]).play(`
    working, reading north1 77
    request                    -> reads checkpoint [working]
    reading north1 80, request -> bench north1, end: it reached its reserve [moving]
    gone                       -> notify waiting [waiting]`);
  expect(status().reason).toContain('20% reserve');
});

test('a login that would bill a key is passed over, and looked at again later', () => {
  scene([account('north1', 10), account('north2', 50)]).play(`
    create
    would-bill -> start north2: prompt [starting]
    would-bill -> notify needs-you [needs-you]
    +30m       -> start north1: prompt [starting]`);
});

test('a reading does not cover the request that it lets go', () => {
  const { session } = scene([billing(95)]).play('working, reading north1 96, request, request, reading north1 97');
  expect(session().launch.meter).toMatchObject({ atGate: [], requests: [expect.any(Number)] });
  expect(session().launch.meter.requests[0]).toBeGreaterThan(session().launch.meter.windows.five_hour.observedAt);
});

test('an Esc that silently ends a request at the gate is seen before the agent is stopped and continued', () => {
  scene([billing(95)]).play(`
    working, reading north1 96, request, request, +2s
    shows idle, reading north1 99 -> [idle]`);
});

test('requests past the end of a window do not pass for cheap ones', () => {
  const { play, session } = scene([billing(100, { extraUsage: true })]).play('working');
  for (let n = 0; n < 5; n++) play('request, +2s, reading north1 100');
  expect(session().usage.burn.five_hour).toBeUndefined();
});

test('near the end no request goes unread, however cheap the last ones were', () => {
  const { play, session } = scene([billing(90)]).play('working');
  for (let n = 0; n < 12; n++) play('request, reading north1 90');
  play('reading north1 98, request, request, +2s');
  expect(session().launch).toMatchObject({ ending: null, meter: { atGate: [{ agent: null }] } });
});

test('where a late reading could hide a full window, a request waits for a poll', () => {
  const { session, play } = scene([account('north1', 90)]).play('working, reading north1 98, request');
  // This reading came while the request was under way, and does not have its cost.
  play('+1s, reading north1 99, +1s, request, +2s');
  expect(session().launch.meter.atGate).toHaveLength(1);
  play('reading north1 99');
  expect(session().launch.meter.atGate).toEqual([]);
});

test('a status line that is two responses behind does not let a request into a full window', () => {
  const { session, play } = scene([account('north1', 90)]).play('working');
  for (let used = 91; used <= 98; used++) play(`request, +2s, reading north1 ${used}`);
  play('+1s, request');
  expect(session().launch.meter.atGate).toHaveLength(1);
  play('reading north1 100 -> notify waiting [waiting]');
});
