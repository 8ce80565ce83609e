import { describe, expect, test } from 'vitest';
import { account, modelWindow, NOW, shortWindow } from '../fixtures/accounts.ts';
import { NO_JOB, scene } from '../fixtures/scene.ts';
import { NO_INTENT } from '../intent.ts';
import { clockWords, DAY, HOUR, MINUTE } from '../time.ts';

const alone = [account('north1', 50)];
const pair = [...alone, account('north2', 10)];
const across = [...alone, account('south1', 10)];

describe('running low', () => {
  test('a working agent wraps up in mid-turn, then its conversation resumes on the successor', () => {
    scene(pair).play(`
      create                  -> start north1: prompt [starting]
      works                   -> [working]
      reading north1 96       -> [draining]
      request                 -> reads wrap-up [draining]
      request                 -> [draining]
      note continue, turn-end -> end: it ran low [moving]
      gone                    -> resume north2: continue (quota) [moving]
      works                   -> notify moved [working]`);
  });

  test('the account that the user named is left too, in a session that began with no task', () => {
    scene(pair, { hasTask: false }).play(`
      create, opens, types migrate, answered, reading north1 96, request
      note continue, turn-end -> end: it ran low [moving]`);
  });

  test('a turn that a goal starts does not hide the end of the wrap-up', () => {
    const { send, session } = scene(pair).play('working, reading north1 96, request, note continue');
    const signals = [{ type: 'turn-end' }, { type: 'request', agent: null }].map((signal) => ({ at: NOW, signal }));
    send({ type: 'heard', token: 's-1', signals });
    expect(session().launch?.ending?.why).toBe('it ran low');
  });

  test('with no successor it keeps a note and works to the limit, then waits and says until when', () => {
    const { status } = scene(alone).play(`
      working, reading north1 95
      request            -> reads checkpoint [working]
      note continue, +1m -> [working]
      fails limit        -> end: it hit its limit [moving]
      gone               -> notify waiting [waiting]`);
    expect(status().reason).toContain(`until ${clockWords(NOW + 2 * HOUR, NOW)} for north1`);
  });

  test('at 100% the next request is held, and goes on at the reset in the same launch', () => {
    const { session, play } = scene(alone).play(`
      working, reading north1 97, request, answered
      reading north1 100, request -> notify waiting [waiting]
      +1h                         -> [waiting]`);
    expect(session().launch?.work.turn.kind).toBe('held');
    play(`
      +1h, +1s          -> [working]
      request           -> reads continue [working]
      answered, request -> [working]`);
    expect(session()).toMatchObject({ counters: { launches: 1 }, launch: { work: { turn: { kind: 'working' } } } });
  });

  test.for([
    ['reading north2 0', 'end: it used up its quota [moving]'],
    ['drain', 'end: the user drained it [moving]'],
    ['escape', '[idle]'],
  ])('a held agent gives way to "%s"', ([event, outcome]) => {
    scene([...alone, account('north2', 100)]).play(`
      working, reading north1 97, request, answered, reading north1 100, request
      ${event} -> ${outcome}`);
  });

  test('a checkpoint becomes a wrap-up when a successor gets room', () => {
    scene([...alone, account('north2', 100)]).play(`
      working, reading north1 97
      request                   -> reads checkpoint [working]
      reading north2 0, request -> reads wrap-up [draining]`);
  });

  test('two nearly spent accounts do not trade the session, but the last quota is still used', () => {
    scene([...alone, account('north2', 93)]).play(`
      working, reading north1 97
      request           -> reads checkpoint [working]
      fails limit, gone -> end: it hit its limit, resume north2: continue (quota) [moving]`);
  });

  test('a session stays low until it has twice the threshold, or a reset', () => {
    const { session, play } = scene(alone).play('working, reading north1 50, reading north1 96');
    const lowAfter = (trace: string) => play(trace) && session().launch?.meter.low;
    expect(['reading north1 93', 'reading north1 91', 'reading north1 95'].map(lowAfter)).toEqual([true, false, false]);
    expect(['reading north1 96', '+2h'].map(lowAfter)).toEqual([true, false]);
  });

  test('a steep burn starts the wrap-up early, and a jump caused elsewhere does not', () => {
    scene([account('north1', 70), account('north2', 10)]).play(`
      working, reading north1 74, request, reading north1 78, request
      reading north1 82          -> [working]
      request, reading north1 86 -> [draining]`);
    scene([account('north1', 10), account('north2', 10)]).play(`
      working, reading north1 11, request, reading north1 12, request
      reading north1 90 -> [working]`);
  });

  test('subagents are told too, and the move waits for them', () => {
    scene(pair).play(`
      working, subagent a, reading north1 97
      request a               -> reads wrap-up [draining]
      request                 -> reads wrap-up [draining]
      note continue, turn-end -> [draining]
      returns a, +2s          -> end: it ran low [moving]`);
  });

  test.each(['reading south1 97, request a, returns a', 'refuses a'])(
    'work that only a subagent was doing goes on after "%s"',
    (events) => {
      scene([account('south1', 50), account('south2', 10)]).play(`
        working, subagent a, turn-end, ${events}
        +2s, gone -> end: it ran low, resume south2: continue (quota) [moving]`);
    },
  );

  test('an account that was low only for its subagents does not take the session back', () => {
    scene([account('north1', 50), account('south1', 10)]).play(`
      working, reading north1 51, subagent a, subagent b, subagent c
      reading north1 88, request -> reads wrap-up [draining]
      returns a, returns b, returns c, note continue
      turn-end, gone -> end: it ran low, start south1: continue (quota) [moving]`);
  });

  test('a wrap-up that a hook claimed just before it was taken back still leads to a continue', () => {
    scene(pair).play(`
      working, reading north1 95
      claims                  -> reads wrap-up [draining]
      reading north2 100      -> [working]
      request                 -> [draining]
      note continue, turn-end -> wake north1: continue (quota) [working]`);
  });

  test('an agent that never ends its wrap-up is ended, but not in the middle of a command', () => {
    scene(pair).play(`
      working, reading north1 95, request
      +9m, reading north1 95, request -> [draining]
      +61s         -> end: it did not finish its wrap-up in time [moving]
      gone         -> resume north2: continue (quota) [moving]`);
    scene(pair).play(`
      working, reading north1 95, request, edits, shows command
      +14m -> [draining]`);
  });
});

describe('a limit or a sign-out', () => {
  test('moves the session at once, and gives running commands their grace', () => {
    const { session, play, brief } = scene(pair).play(
      'working, fails limit -> start north1: prompt, end: it hit its limit [moving]',
    );
    expect(session().launch?.ending?.graceUntil).toBeGreaterThan(NOW + 15 * MINUTE);
    play('gone migrate -> resume north2: continue (quota) [moving]');
    expect(brief()?.leftovers.ended).toEqual(['migrate']);
  });

  test('a revoked login moves the session and names the command that fixes it', () => {
    const { effects } = scene(pair).play(`
      working
      fails signed-out -> notify needs-you, end: it was signed out [moving]
      gone             -> resume north2: continue (signed-out) [moving]`);
    expect(effects.find(({ type }) => type === 'notify')).toMatchObject({
      message: expect.stringContaining('`aiq account login north1`'),
    });
  });

  test('the session waits for whichever account recovers first, and tries at once whatever the last poll said', () => {
    scene([...alone, account('north2', [shortWindow(100, { resetsAt: NOW + 10 * MINUTE })])]).play(`
      working, reading north1 100, fails limit
      gone -> notify waiting [waiting]
      +9m  -> [waiting]
      +1m  -> resume north2: continue (quota) [moving]`);
  });

  test('a late reset is tried with growing pauses, and announced once', () => {
    scene(alone).play(`
      working, reading north1 100, fails limit, gone
      +2h                        -> resume north1: continue (quota) [starting]
      submits, fails limit, gone -> end: it hit its limit [waiting]
      +3s                        -> [waiting]
      +1s                        -> resume north1: continue (quota) [starting]
      submits, fails limit, gone, +7s -> end: it hit its limit [waiting]
      +1s, works                 -> resume north1: continue (quota) [working]`);
  });

  test('a limit menu after the reset is left alone, and the launch is tried again', () => {
    scene(alone).play(`
      working, reading north1 100, fails limit, gone, +2h
      spawns, shows limit-dialog, +2s -> end: the vendor still shows its limit [moving]
      gone                            -> [waiting]
      +2s                             -> resume north1: continue (quota) [starting]`);
  });

  test("the pause for one account's limit menu does not keep the session from another's reset", () => {
    scene([...alone, account('north2', [shortWindow(100, { resetsAt: NOW + 1500 })])]).play(`
      create, spawns, shows limit-dialog, +1s
      gone -> [waiting]
      +1s  -> start north2: prompt [starting]`);
  });

  test('quota that comes back early ends the wait at the next poll', () => {
    scene(alone).play(`
      working, reading north1 100, fails limit, gone, +5m
      reading north1 0 -> resume north1: continue (quota) [starting]`);
  });

  test('a job started while every account is out waits, then sends its task once', () => {
    scene([account('north1', 100)], { policy: { staleAfterMs: DAY } }).play(`
      create -> notify waiting [waiting]
      +2h    -> start north1: prompt [starting]
      works, exits killed, gone -> end: the agent was killed, resume north1: continue (crash) [starting]`);
  });

  test("one model's cap moves only the sessions of that tier", () => {
    const accounts = [account('north1', [shortWindow(10), modelWindow(100)]), account('north2', 50)];
    scene(accounts, { intent: { ...NO_INTENT, tier: 0 } }).play('create -> start north2: prompt [starting]');
    scene(accounts, { intent: { ...NO_INTENT, tier: 1 } }).play('create -> start north1: prompt [starting]');
  });

  test("the vendor's own continue during a command's grace leaves aiq's one continue due", () => {
    scene(alone).play(`
      working, reading north1 100, fails limit, +2h
      auto-continues -> [moving]
      gone           -> resume north1: continue (quota) [starting]`);
  });

  test("a turn that the vendor starts during a pause takes the place of aiq's continue", () => {
    scene(alone, NO_JOB).play(`
      working, fails server
      auto-continues, answered -> [working]
      turn-end, +1h            -> [idle]`);
  });

  test("a user's refused prompts reach the successor word for word", () => {
    const { brief } = scene(pair).play(`
      working, turn-end, types rename it, types and test it, fails limit
      gone -> resume north2: continue (quota) [moving]`);
    expect(brief()?.prompt).toMatchObject({ refused: 'rename it\n\nand test it' });
  });

  test('a prompt typed before the first answer does not replace the task', () => {
    const { brief } = scene(pair).play(`
      create, submits, types be careful, fails limit
      gone           -> start north2: prompt [starting]
      works, request -> reads message [working]`);
    expect(brief()?.prompt).toEqual({ kind: 'prompt', text: null });
  });

  test('after a wait of over twelve hours a changed tree asks the user first', () => {
    const week = [account('north1', [shortWindow(50, { resetsAt: NOW + 13 * HOUR })])];
    const waited = () => scene(week).play('working, reading north1 100, fails limit, gone, tree a, +13h');
    waited().play('tree a -> resume north1: continue (quota) [starting]');
    waited().play(`
      tree b    -> notify needs-you [needs-you]
      say go on -> resume north1: continue (quota) [starting]`);
  });
});

describe('the note', () => {
  test.each([
    ['complete', 'notify done [done]'],
    ['blocked', 'notify needs-you [needs-you]'],
  ])('%s puts no successor to work', (status, outcome) => {
    const state = outcome.replace(/.* /, '');
    scene(pair).play(`
      working, reading north1 95, request
      note ${status}, turn-end -> ${outcome}
      +3h                      -> ${state}`);
    scene(pair).play(`
      working
      note ${status}, fails limit -> ${outcome}
      exits killed, gone, +3h     -> end: the agent was killed ${state}`);
  });

  test('a later prompt voids its status and reopens the session', () => {
    scene(pair).play(`
      working, note complete, turn-end
      types one more thing, answered -> [working]
      fails limit, gone              -> end: it hit its limit, resume north2: continue (quota) [moving]`);
  });

  test('a message that the agent has not seen outranks a note written after it', () => {
    scene(pair).play(`
      working, say one more thing
      note complete, turn-end -> wake north1: continue (message) [working]`);
  });

  test.each([
    ['note continue', 'start', 'current'],
    ['note continue, edits', 'resume', 'stale'],
    ['edits', 'resume', 'none'],
  ])('with a huge context, "%s" lets the successor %s', (events, how, note) => {
    const { session, entries } = scene(pair).play(`
      working, context 500000, ${events}, fails limit
      gone -> ${how} north2: continue (quota) [moving]`);
    expect(session().continuity.handoff).toEqual({ token: 's-1', account: 'north1', note });
    expect(entries('launch').at(-1)).toMatchObject({ choice: expect.stringContaining('note') });
  });
});

describe('the successor', () => {
  test('on another provider starts fresh', () => {
    const { brief } = scene(across).play(`
      working, reading north1 100, fails limit
      gone -> start south1: continue (quota) [moving]`);
    expect(brief()?.fresh).toBe(true);
  });

  test('is not another provider when the own reset is ten minutes away', () => {
    scene([account('north1', [shortWindow(50, { resetsAt: NOW + 9 * MINUTE })]), account('south1', 10)]).play(`
      working, reading north1 100, fails limit
      gone -> notify waiting [waiting]
      +9m  -> resume north1: continue (quota) [starting]`);
  });

  test('starts fresh, once, when the vendor cannot read the history', () => {
    scene(pair).play(`
      working, reading north1 100, fails limit, gone
      submits, fails history -> end: the vendor could not read the conversation [moving]
      gone                   -> start north2: continue (quota) [moving]
      works, fails history   -> notify moved [waiting]`);
  });

  test('starts fresh when the vendor refuses to resume', () => {
    scene(pair).play(`
      working, reading north1 100, fails limit, gone
      spawns, exits 1, gone -> end: the agent exited with status 1, start north2: continue (quota) [moving]`);
  });

  test('resumes the conversation that the user last opened', () => {
    const { effects } = scene(pair).play('working, conversation cleared, fails limit, gone');
    expect(effects.findLast(({ type }) => type === 'start')).toMatchObject({ conversation: 'cleared' });
  });

  test('is never an account that the workspace forbids, and the history says why', () => {
    const { entries } = scene([...pair, account('south1', 50)], { allowed: ['north1', 'south1'] }).play(`
      working, reading north1 100, fails limit
      gone -> start south1: continue (quota) [moving]`);
    expect(entries('launch').at(-1)).toMatchObject({
      passedOver: expect.arrayContaining([{ account: 'north2', reason: 'not allowed in this workspace' }]),
    });
  });
});

describe('an idle agent', () => {
  test('moves quietly within its provider, but not while someone is there', () => {
    scene(pair, NO_JOB).play(`
      working, shows user, turn-end
      reading north1 97, +5m -> [idle]
      shows nothing, +1m     -> end: it ran low while idle [moving]
      gone                   -> resume north2: idle [starting]
      opens, +1h             -> [idle]`);
  });

  test('goes back, and stays, when the vendor will not open its conversation on the successor', () => {
    scene(pair, NO_JOB).play(`
      working, turn-end, reading north1 97, +1m
      gone                  -> resume north2: idle [starting]
      spawns, exits 1, gone -> end: the agent exited with status 1, resume north1: idle [starting]
      opens, +1h            -> [idle]
      types more, fails limit, gone, spawns, exits 1
      gone                  -> start north2: continue (quota) [moving]`);
  });

  test('never changes provider, which would lose its conversation', () => {
    scene(across, NO_JOB).play(`
      working, turn-end
      reading north1 100, +5m -> [idle]
      exits killed, gone      -> end: the agent was killed, notify waiting [waiting]
      say go on               -> start south1: continue (message) [moving]`);
  });

  test('is not continued after an interruption, even one that fires no hook', () => {
    const wrappingUp = () => scene(pair, NO_JOB).play('working, reading north1 95, request');
    wrappingUp().play('escape, shows user, +1h -> [idle]');
    wrappingUp().play('shows idle user, +1h -> [idle]');
    wrappingUp().play('+595s, reading north1 95, request, shows idle user, +1m -> [idle]');
    scene(pair, NO_JOB).play(`
      working, shows idle, exits killed
      gone -> resume north1: idle [starting]`);
  });

  test('is asked for its note when a turn ends near the limit, and the status decides', () => {
    const asked = () =>
      scene(pair, NO_JOB).play(`
        working, reading north1 95
        turn-end -> wake north1: ask for the note [working]
        works`);
    asked().play('note continue, turn-end -> end: it ran low [moving]');
    asked().play('note complete, turn-end -> notify done [done]');
    asked().play('shows user, turn-end -> [idle]');
    asked().play('note continue, fails limit -> end: it hit its limit [moving]');
    for (const mishap of ['fails server', 'fails limit']) {
      const { status, play } = asked().play(`${mishap}, shows user, +1h -> notify needs-you [idle]`);
      expect(status().reason).toContain('aiq long say');
      expect(play('types more, answered, reading north1 0, turn-end').status().reason).toBeNull();
    }
    scene(alone, NO_JOB).play(`
      working, reading north1 100
      turn-end -> notify needs-you [idle]`);
  });

  test('gets a message that was sent while the request for its note went astray', () => {
    scene(pair, NO_JOB).play(`
      working, reading north1 95, turn-end, say more
      +6s, gone -> end: it could not be woken, resume north1: continue (message) [starting]`);
  });

  test('is asked again when it winds down again', () => {
    scene(alone, NO_JOB).play(`
      working, reading north1 50, request, reading north1 50, request, reading north1 94, turn-end, works
      note continue, turn-end -> wake north1: continue (quota) [working]
      works, edits, turn-end  -> wake north1: ask for the note [working]`);
  });

  test('is asked although the reading of its last request has yet to come', () => {
    scene([account('north1', 93)], NO_JOB).play(`
      working
      turn-end -> wake north1: ask for the note [working]`);
  });
});
