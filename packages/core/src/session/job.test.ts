import { describe, expect, test } from 'vitest';
import { account, NOW, shortWindow, weeklyWindow } from '../fixtures/accounts.ts';
import { NO_JOB, scene } from '../fixtures/scene.ts';
import { MINUTE } from '../time.ts';

const pair = [account('north1', 50), account('north2', 10)];
const until = 'make test';
const ASKED = 'wake north1: ask for the note [working]';
const SENT_ON = 'wake north1: continue (unfinished) [working]';
const SENT_BACK = 'wake north1: continue (check) [working]';

const job = (trace = '') => scene(pair).play(`working${trace && `, ${trace}`}`);
const checked = (trace = '') => scene(pair, { until }).play(`working${trace && `, ${trace}`}`);
const green = () => scene(pair, { until }).play('create, check passes, works');

describe('the end of a turn', () => {
  test('is done only with `complete` and a passing check', () => {
    job().play('note complete, turn-end -> notify done [done]');
    const { brief } = checked().play(`
      note complete, turn-end        -> check [working]
      check fails                    -> ${SENT_BACK}
      works, note complete, turn-end -> check [working]
      check passes                   -> notify done [done]`);
    expect(brief()?.prompt).toMatchObject({ check: { command: until, output: 'output' } });
  });

  test('with a check that was green from the start proves nothing', () => {
    green().play(`
      turn-end, check passes        -> check, ${ASKED}
      works, turn-end, check passes -> check, ${SENT_ON}`);
    green().play(`note continue, turn-end, check passes -> check, ${SENT_ON}`);
  });

  test('with no note, even when asked, is done if the check has turned green', () => {
    const { status } = checked().play(`
      turn-end, check passes        -> check, ${ASKED}
      works, turn-end, check passes -> check, notify done [done]`);
    expect(status().reason).toContain('did not say');
  });

  test('believes an agent that was asked and says `continue`, whatever it runs after that', () => {
    checked('turn-end, check passes').play(`works, note continue, edits, turn-end, check passes -> check, ${SENT_ON}`);
  });

  test('takes the answer of an agent that was asked and cannot write its note', () => {
    job().play(`answers complete -> ${ASKED}\nworks, answers complete -> notify done [done]`);
  });

  test('with no job is left alone', () => {
    scene(pair, NO_JOB).play('working\nturn-end, +8h -> [idle]');
  });

  test('is left to someone who is there, until they leave', () => {
    job('comes').play(`
      note continue, turn-end, +1h -> [idle]
      leaves                       -> ${SENT_ON}`);
    checked('comes').play(`turn-end, check fails -> check, ${SENT_BACK}`);
  });

  test('runs no check for a blocked note, a wrap-up or an interruption, or while subagents work', () => {
    checked().play('note blocked, turn-end -> notify needs-you [needs-you]');
    checked().play('reading north1 97, request, turn-end -> reads wrap-up, end: it ran low [moving]');
    checked().play('escape, +1h -> [idle]');
    checked().play('subagent a, turn-end, +1m -> [working]\nreturns a, +1s -> check [working]');
  });

  test('whose subagents aiq stopped is sent on, however green the check', () => {
    green().play(`
      subagent a, turn-end, reading north1 97, request a, returns a
      +2s, gone -> end: it ran low, resume north2: continue (quota) [moving]`);
  });

  test("that the user's own Stop hook sends back is no end", () => {
    checked('shows busy').play(`
      turn-end, +20s        -> [working]
      runs, +1m             -> [working]
      shows idle, turn-end  -> check [working]`);
  });

  test('voids a status that an edit has overtaken, and not one that a command followed', () => {
    job().play(`note complete, edits, turn-end -> ${ASKED}`);
    job().play('note complete, runs, turn-end -> notify done [done]');
  });

  test('says what the agent did to its tests', () => {
    const { status, effects } = checked('note complete, turn-end, check passes same tests-were-deleted');
    expect(status().reason).toContain('tests-were-deleted');
    expect(effects.findLast(({ type }) => type === 'notify').message).toContain('tests-were-deleted');
  });

  test('asks the user after three rounds that change nothing', () => {
    checked().play(`
      turn-end, check fails a
      works, turn-end, check fails b
      works, turn-end, check fails b
      works, turn-end, check fails b -> check, ${SENT_BACK}
      works, turn-end, check fails b -> check, notify needs-you [needs-you]`);
  });

  test('ignores a check that a new prompt has overtaken', () => {
    checked('turn-end, types one more thing').play('check passes -> [working]');
  });
});

describe('background work', () => {
  test('that recurs for ever, or comes after the stop time, is not awaited for ever', () => {
    checked().play('turn-end 1 recurring -> [working]\nruns, +15m, turn-end 1 recurring -> check [working]');
    scene(pair, { stopAt: NOW + 20 * MINUTE }).play(
      'working, note continue, turn-end 50\n+20m, gone -> end: the stop time came, notify done, close [stopped]',
    );
  });

  test('is awaited, and the job is judged after it', () => {
    checked('shows command').play(`
      turn-end, +10m     -> [working]
      shows nothing, +5s -> check [working]`);
  });

  test('that never ends is awaited for the grace only, and a server from before not at all', () => {
    checked('shows command').play('turn-end, +14m -> [working]\n+1m -> check [working]');
    checked('shows command old, say more, request, answered, +1m').play('turn-end -> check [working]');
  });

  test('includes a wake-up that the agent has set', () => {
    checked().play('turn-end 30, +30m -> [working]\n+3m -> check [working]');
  });
});

describe('a question or a permission prompt', () => {
  test.each(['permission', 'question unseen'])('(%s) is told at once, and declined after two minutes', (kind) => {
    const { status, play, entries } = job().play(`asks ${kind}, +1s -> notify needs-you [needs-you]`);
    expect(status().detail).toBe('Which one?');
    play('+118s -> [needs-you]\n+2s -> replies away [working]');
    expect(entries('declined')).toHaveLength(1);
  });

  test('is answered by `say`, which later agents hear of too', () => {
    const { effects } = job('asks question unseen').play('say the first -> replies message [working]');
    expect(effects.findLast(({ type }) => type === 'remember').text).toMatch(/^the first.*Which one\?/s);
  });

  test('is left to someone who comes, for as long as they stay', () => {
    job('asks permission, +1s').play(`
      comes, +1h    -> [needs-you]
      leaves, +110s -> [needs-you]
      +20s          -> replies away [working]`);
    expect(job('asks question unseen, comes').session().launch.asks).toEqual([]);
  });

  test('that no hook can answer goes with its launch', () => {
    job('shows question-dialog').play(`
      +3m  -> notify needs-you, end: nobody gave it its question dialog [moving]
      gone -> resume north1: continue (away) [starting]`);
  });

  test('is never declined outside a job', () => {
    scene(pair, NO_JOB).play('working\nasks permission, +8h -> notify needs-you [needs-you]');
  });

  test('for plan mode or another worktree is refused at once', () => {
    job().play('asks departure -> replies away [working]');
  });
});

describe('an agent that gets nowhere', () => {
  const accounts = [account('north1', 0), account('north2', 0), account('south1', 0)];

  /** Makes requests until the job halts, and gives the points that they cost. */
  function spend(played, callOf: (n: number) => string, cost: number, most: number): number {
    const used = {};
    for (let n = 0; n < most && played.status().state !== 'needs-you'; n++) {
      if (played.session().launch.ending) played.play('gone');
      if (!played.session().launch) break;
      if (played.session().prompts.pending) played.play('works');
      const id = played.session().route.account;
      const { ending, meter } = played.play(`calls ${callOf(n)}, request`).session().launch;
      // A request that is still at the gate when its launch ends is never sent.
      if (ending && meter.atGate.length > 0) continue;
      used[id] = (used[id] ?? 0) + cost;
      played.play(`+2s, reading ${id} ${Math.floor(used[id])}`);
    }
    return Object.values<number>(used).reduce((sum, points) => sum + points, 0);
  }
  const frozen = (policy = {}) => scene(accounts, { policy }).play('freezes, working');

  test.each([0.25, 1, 2])('in a loop at %d a call is told, replaced and stopped within 25 points', (cost) => {
    const played = frozen();
    expect(spend(played, (n) => `make-${n % 2}`, cost, 500)).toBeLessThanOrEqual(25);
    expect(played.entries('stuck').map(({ remedy }) => remedy)).toEqual(['tell', 'replace', 'give-up']);
    expect(played.entries('launch').at(-1)).toMatchObject({ account: 'south1', how: 'fresh' });
    expect(played.status().detail).toContain('make-0');
  });

  /** It has been told, and its last request has gone out. At 16 points it is due to be replaced. */
  function told(points: number) {
    const played = frozen();
    for (let used = 1; used <= points; used++) played.play(`calls make, request, +2s, reading north1 ${used}`);
    expect(played.entries('stuck')).toMatchObject([{ remedy: 'tell' }]);
    return played;
  }

  test('is stopped at its next request, so that an Esc which fired no hook is not overruled', () => {
    told(16).play('calls make, request -> end: it was stuck [moving]');
    told(16).play('shows idle, +1m -> [idle]');
  });

  test('is told again after a move, since its warning may never have gone out', () => {
    told(15).play('fails limit, gone\nworks -> reads stuck, notify moved [working]');
  });

  test('is not replaced once its note says `complete`', () => {
    told(16).play(`
      note complete, calls make, request -> end: it went on after its last note, notify done [done]`);
  });

  test('is told from one whose turns the vendor winds down by the work between its notes', () => {
    function remediesFor(work: string) {
      const played = scene([account('north1', [shortWindow(0), weeklyWindow(95)])]).play('freezes, working');
      for (let used = 2; used <= 16; used += 2)
        played.play(`${work}note continue, calls note, request, +2s, reading north1 ${used}, turn-end, works`);
      return played.entries('stuck');
    }
    expect(remediesFor('')).toEqual([]);
    expect(remediesFor('calls make, ')).toMatchObject([{ remedy: 'tell' }]);
  });

  test('with no loop is stopped within 100 points', () => {
    const played = frozen();
    expect(spend(played, (n) => `read-${n}`, 1, 500)).toBeLessThanOrEqual(100);
    expect(played.status().reason).toContain('without changing a file');
  });

  test.each([
    ['forty cheap polls', frozen(), () => 'ci', 0.2, 40],
    ['30 points of reading', frozen(), (n) => `read-${n}`, 1, 30],
    ['one test run again and again between edits', scene(accounts).play('working'), () => 'test', 1, 80],
    ['a loop with the limit switched off', frozen({ stuckFactor: 0 }), () => 'make', 1, 80],
  ])('is not seen in %s', (_, played, callOf, cost, calls) => {
    spend(played, callOf, cost, calls);
    expect(played.entries('stuck')).toEqual([]);
  });
});
