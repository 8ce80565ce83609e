import { describe, expect, test } from 'vitest';
import { account, NOW, shortWindow } from '../fixtures/accounts.ts';
import { NO_JOB, scene } from '../fixtures/scene.ts';
import { MINUTE } from '../time.ts';

const alone = [account('north1', 50)];
const pair = [...alone, account('north2', 10)];

describe('a death', () => {
  test('during work resumes on the same account, once the predecessor is gone', () => {
    scene(pair).play(`
      working
      exits killed -> end: the agent was killed [moving]
      +5m          -> [moving]
      gone         -> resume north1: continue (crash) [starting]`);
  });

  test('while idle comes back idle, however often it happens over the days', () => {
    const { play } = scene(pair, NO_JOB).play('working, turn-end');
    for (let day = 0; day < 6; day++)
      play(
        '+24h, reading north1 10, exits killed, gone, opens -> end: the agent was killed, resume north1: idle [idle]',
      );
  });

  test("by the user's hand ends the session", () => {
    scene(pair).play(`
      working
      quits, exits 0 -> close [stopped]
      say hello, +1h -> [stopped]`);
  });

  test("that repeats is spaced and capped, then shown with the pane's last lines", () => {
    const died = 'end: the agent exited with status 1';
    const { status, play } = scene(alone).play(`
      working, exits 1, gone
      works, exits 1, gone           -> ${died} [waiting]
      +1s, works, exits 1, gone, +1s -> resume north1: continue (crash), ${died} [waiting]
      +1s, works, exits 1, gone, +3s -> resume north1: continue (crash), ${died} [waiting]
      +1s, works, exits 1, gone, +9h -> resume north1: continue (crash), ${died}, notify needs-you [needs-you]`);
    expect(status().detail).toBe('last words');
    play('attach -> resume north1: continue (crash) [starting]');
  });

  test('is no repeat when a good launch came in between', () => {
    const { play } = scene(pair).play('working');
    for (let round = 0; round < 6; round++) {
      play('exits killed, gone, works, drain, request, turn-end, gone, works');
      play('+1s -> [working]');
    }
  });

  test('of an earlier launch counts for nothing', () => {
    const { send, session } = scene(pair).play('working, fails limit, gone, works');
    send({ type: 'gone', token: 's-1', ended: [], left: [] });
    expect(session().launch).toMatchObject({ token: 's-2', work: { turn: { kind: 'working' } }, ending: null });
  });
});

describe('a failed turn', () => {
  test.each(['server', 'throttle'])('of kind %s is continued in place after growing pauses', (cause) => {
    scene(pair).play(`
      working
      fails ${cause}, +4s          -> [waiting]
      +1s                          -> wake north1: continue (error) [working]
      submits, fails ${cause}, +9s -> [waiting]
      +1s, works                   -> wake north1: continue (error) [working]`);
  });

  test('that the transcript then calls a limit moves at once, and once', () => {
    scene(pair).play(`
      working, fails throttle
      fails limit       -> end: it hit its limit [moving]
      fails limit, gone -> resume north2: continue (quota) [moving]`);
  });

  test('that aiq cannot explain is shown to the user', () => {
    scene(pair).play(`
      working, fails other, +5s, submits, fails other, +10s
      submits, fails other, +1h -> notify needs-you [needs-you]`);
  });
});

describe('a launch', () => {
  test('that does not take its prompt in ten seconds is tried again, then elsewhere', () => {
    scene(pair).play(`
      create, spawns
      +9s                -> [starting]
      +1s, gone          -> end: it did not take its prompt, start north1: prompt [starting]
      spawns, +20s, gone -> end: it did not take its prompt, start north2: prompt [starting]
      spawns, +10s, gone -> end: it did not take its prompt [waiting]
      +2s                -> start north2: prompt [starting]`);
  });

  test('that a wake does not reach is replaced by one that has the prompt as an argument', () => {
    scene(pair, NO_JOB).play(`
      working, turn-end, say hello
      +5s, gone -> end: it could not be woken, resume north1: continue (message) [starting]`);
  });

  test('at a start-up dialog waits for the user who started it', () => {
    scene(pair).play(`
      create, spawns, shows start-up-dialog
      +5m                  -> notify needs-you [needs-you]
      shows nothing, works -> [working]`);
  });

  test('at a start-up dialog in the night gives way to the next successor', () => {
    scene([...pair, account('north3', 40)]).play(`
      working, reading north1 100, fails limit, gone
      spawns, shows start-up-dialog, +2s -> end: it waited for its start-up dialog [moving]
      gone                               -> resume north3: continue (quota) [moving]`);
  });

  test("never answers the vendor's question about changing account", () => {
    scene(pair).play(`
      working, reading north1 100, fails limit, gone, spawns, shows account-switch-dialog, +2s
      gone -> start north2: continue (quota) [moving]`);
  });
});

describe('a stall', () => {
  test.each(['permission', 'question', 'limit'])('at a %s dialog is told within 30 s, and moves nothing', (kind) => {
    const { play, status } = scene(pair, NO_JOB).play(`
      working, shows ${kind}-dialog
      +29s -> notify needs-you [needs-you]
      +10m -> [needs-you]`);
    expect(status().reason).toContain(`its ${kind} dialog`);
    play('shows nothing, request -> [working]');
  });

  test('is a long silence, unless a command is running', () => {
    scene(pair).play(`
      working, shows command
      +1h                 -> [working]
      shows nothing, +16m -> notify needs-you [needs-you]
      request             -> [working]`);
  });
});

test('after the clock is set back a dialog is still seen, and a finished turn still judged', () => {
  scene([account('north1', 10)], { until: 'check' }).play(`
    working, edits, clock-back 2
    shows permission-dialog, +30s -> notify needs-you [needs-you]
    shows nothing, turn-end       -> check [working]`);
});

test("one account's failed launches are not held against the next", () => {
  const { session } = scene([account('north1', 10), account('north2', 50)]).play(`
    create, spawns, exits 1, gone, spawns, exits 1, gone
    spawns, +11s -> end: it did not take its prompt [moving]`);
  expect([session().route.account, Object.keys(session().route.obstacles)]).toEqual(['north2', ['north1']]);
});

describe('a wrap-up that a resume may replay', () => {
  const resumed = () =>
    scene([account('north1', 50), account('north2', 90)], NO_JOB).play(
      'working, drain, request, fails limit, gone, reading north2 97, works',
    );

  test('is still no reason to rest after a hold', () => {
    const { play } = resumed().play('reading north2 100, request -> notify waiting [waiting]');
    play('reading north2 0, turn-end -> wake north2: continue (quota) [working]');
  });

  test('is not forgotten when the next prompt of the user is refused too', () => {
    const { send, play } = scene(pair, NO_JOB).play('working, drain, request');
    const refused = { type: 'turn-failed', cause: 'limit', detail: '429' };
    const signals = [refused, { type: 'prompt', text: 'more', by: 'user' }, refused];
    send({ type: 'heard', token: 's-1', signals: signals.map((signal) => ({ at: NOW + 1000, signal })) });
    play('gone\nworks -> reads continue, notify moved [working]');
  });

  test('does not explain the end of a later turn that the user began', () => {
    resumed().play(`
      shows busy, turn-end, types one more thing, answered, reading north2 0
      shows idle, turn-end, +1s -> [idle]`);
  });
});

test('a turn that is wound down while a reset is late is no round of the check', () => {
  const late = account('north1', [shortWindow(50, { resetsAt: NOW + MINUTE })]);
  const { play } = scene([late], { until: 'make' }).play('working, +2m, reading north1 99');
  for (let round = 0; round < 5; round++)
    play('turn-end, check fails -> check, wake north1: continue (check) [working]\nworks');
});

test('an agent does not wrap up again for an account whose reset is late, until a reading shows it', () => {
  const late = account('north2', [shortWindow(100, { resetsAt: NOW - MINUTE })]);
  scene([...alone, late]).play(`
    working, reading north1 95, request, note continue, turn-end
    gone                       -> resume north2: continue (quota) [moving]
    submits, fails limit, gone -> end: it hit its limit, resume north1: continue (quota) [starting]
    works, +1m, request        -> reads checkpoint [working]
    reading north2 0, request  -> reads wrap-up [draining]`);
});
