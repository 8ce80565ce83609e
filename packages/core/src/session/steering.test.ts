import { describe, expect, test } from 'vitest';
import { account, NOW } from '../fixtures/accounts.ts';
import { NO_JOB, scene } from '../fixtures/scene.ts';
import { HOUR } from '../time.ts';

const pair = [account('north1', 50), account('north2', 10)];

describe('say', () => {
  test('reaches a working agent in mid-turn, once', () => {
    const { effects } = scene(pair, NO_JOB).play(`
      working, say skip the audit tables
      request                     -> reads message [working]
      answered, request, turn-end -> [idle]`);
    expect(effects.filter(({ type }) => type === 'remember').slice(1)).toEqual([
      { type: 'remember', text: 'skip the audit tables' },
    ]);
  });

  test('survives a refusal and a move', () => {
    const { brief } = scene(pair, NO_JOB).play(`
      working, say hello, request, fails limit, gone
      works, request, turn-end -> notify moved [idle]`);
    expect(brief()?.inbox).toEqual(['hello']);
  });

  test('answers a blocked session', () => {
    scene(pair, NO_JOB).play(`
      working, note blocked, turn-end
      say use the staging database -> wake north1: continue (message) [working]
      works, turn-end              -> [idle]`);
  });

  test("is sent again when the user's own prompt got ahead of a wake that never came", () => {
    const overtaken = () => scene(pair, NO_JOB).play('working, turn-end, say hello, types something else, answered');
    overtaken().play('turn-end -> wake north1: continue (message) [working]');
    overtaken().play('works, turn-end -> [idle]');
  });

  test('is kept for a fresh conversation when the user interrupts its answer', () => {
    const { effects } = scene(pair, NO_JOB).play(`
      working, say hello, request
      escape -> [idle]`);
    expect(effects).toContainEqual({ type: 'remember', text: 'hello' });
  });
});

describe('drain and stop', () => {
  test('a drained agent wraps up and goes on elsewhere', () => {
    scene([account('north1', 10), account('north2', 50)]).play(`
      working
      drain, request          -> reads wrap-up [draining]
      note continue, turn-end -> end: the user drained it [moving]
      gone                    -> resume north2: continue (drain) [moving]`);
  });

  test('a drain ends a silent agent in time, although a wrap-up for quota was already waiting', () => {
    scene(pair).play(`
      working, edits, shows command, reading north1 97, +1m
      drain, +11m -> end: it did not finish its wrap-up in time [moving]`);
  });

  test('a drained idle agent stays idle', () => {
    scene(pair, NO_JOB).play(`
      working, turn-end
      drain, gone -> end: the user drained it, resume north2: idle [starting]`);
  });

  test('disabling an account moves its session', () => {
    scene(pair).play(`
      working
      disable north1, request -> reads wrap-up [draining]
      turn-end                -> end: disabled (\`aiq account enable north1\`) [moving]`);
  });

  test('stop gives no grace, and closes once the agent is gone', () => {
    const { session, play, effects } = scene(pair).play(`
      working, fails limit, gone, works
      stop -> end: the user stopped the session [stopped]`);
    expect(session().launch?.ending?.graceUntil).toBeLessThan(NOW + 1000);
    play('gone -> close [stopped]');
    const labels = effects.flatMap((effect) => (effect.type === 'restore-point' ? [effect.label] : []));
    expect(labels).toEqual(['start', 'left north1', 'end']);
  });
});

describe('pause, resume and set', () => {
  test('a paused agent is held, and nothing is judged or started until it is resumed', () => {
    scene(pair).play(`
      working
      pause, request, +5h -> [paused]
      exits killed, gone, +1h      -> end: the agent was killed [paused]
      reading north1 0, resume     -> resume north1: continue (crash) [starting]`);
    scene(pair).play(`
      working, note continue
      pause, turn-end, +1h -> [paused]
      resume -> wake north1: continue (unfinished) [working]`);
  });

  test('a prompt that the user types ends the pause', () => {
    scene(pair).play('working, pause\ntypes go on -> [working]');
  });

  test('a job that has ended goes on from where it was', () => {
    scene(pair, { stopAt: NOW + HOUR }).play(`
      working, shows command, +60m, gone
      reading north1 0, resume -> resume north1: continue (resumed) [starting]`);
  });

  test('a new check is what decides, also of a job that the old one had ended', () => {
    scene(pair, { until: 'true' }).play(`
      working, note complete, turn-end, check passes
      set make, check fails -> check, wake north1: continue (check) [working]`);
  });

  test('a session that was done waits for whatever has taken its workspace', () => {
    scene(pair).play(`
      working, note complete, turn-end, occupant task
      say more      -> notify waiting [waiting]
      occupant none -> wake north1: continue (message) [working]`);
  });
});

describe('--stop-at', () => {
  const stopAt = NOW + HOUR;

  test('wraps up in time, then starts nothing more', () => {
    scene(pair, { stopAt }).play(`
      working, shows command
      +54m, request           -> [working]
      +1m, request            -> reads wrap-up [draining]
      note continue, turn-end -> end: the stop time came, notify done [stopped]
      gone                    -> close [stopped]`);
  });

  test('is lifted by a person, and not by a prompt that the agent scheduled', () => {
    const late = () => scene(pair, { ...NO_JOB, stopAt }).play('working, turn-end 90, +90m');
    late().play('types Look again. -> end: the stop time came, notify done [stopped]');
    late().play('comes, types one more thing -> [working]');
    // aiq may not have seen them come yet.
    late().play('types one more thing -> [working]');
  });

  test('ends an agent that goes on, and a wait that would outlast it', () => {
    scene(pair, { stopAt }).play('working, shows command\n+60m -> end: the stop time came, notify done [stopped]');
    scene([account('north1', 50)], { stopAt }).play(`
      working, reading north1 100, fails limit, gone
      +3h -> close, notify done [stopped]`);
  });
});

describe('resume', () => {
  test('puts a job to work that was paused and then stopped', () => {
    scene(pair).play('working, pause, stop, gone\nresume -> resume north2: continue (resumed) [moving]');
  });

  test('lifts a stop time whose wrap-up has begun', () => {
    const { session } = scene(pair, { stopAt: NOW + HOUR }).play(`
      working, +56m, request, note continue, turn-end, gone
      resume -> resume north1: continue (quota) [starting]`);
    expect(session().settings.stopAt).toBeNull();
  });

  test('with new options starts the agent again', () => {
    const { send, play } = scene(pair).play('working, pause');
    send({ type: 'resume', changes: {}, account: null, relaunch: true });
    play('gone -> resume north1: continue (resumed) [starting]');
  });
});
