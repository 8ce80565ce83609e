import { hasHistory } from '@aiq/rehearsal/agent';
import { countOf, markerOf, notePathIn } from '@aiq/rehearsal/conversation';
import { describe, expect } from 'vitest';
import { agentPid, BOTH, running, says, script, startChat } from './support/agent.ts';
import { exhaust, jobFinishes, untilState } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const noteFor = (turn, text) => ({ shell: `printf '${text}' > ${notePathIn(turn.blocks.findLast(markerOf))}` });

describe.for(BOTH)('on %s', (provider) => {
  const [a, b] = [`${provider}/a`, `${provider}/b`];

  test('an interrupted agent stays idle through a crash, and a refused prompt reaches the successor', async ({ w }) => {
    await w.addAccount(a);
    await w.addAccount(b);
    script(w, { shell: 'sleep 4' });
    await w.startLong(a);
    const terminal = await openTerminal(w, ['aiq', 'long', 'attach']);
    await w.until('command', () => running(w, 'sleep 4'), 60);
    await terminal.waitFor('working');
    await terminal.press('Escape');
    await untilState(w, 'idle');

    const [turns, { pid }] = [w.turns().length, await w.session()];
    process.kill(await agentPid(w), 'SIGKILL');
    await w.until('idle successor', () => w.session().then((s) => s.state === 'idle' && s.pid !== pid), 60, 300);
    await terminal.waitFor(provider === 'claude' ? /sleep 4[\s\S]*bypass permissions/ : /interrupted[\s\S]*Ask Codex/);
    expect(w.turns().length).toBe(turns);

    exhaust(w, a);
    const prompt = 'Rename `users` to "people" & keep $HOME';
    script(w, { text: 'Renamed.' });
    await terminal.type(prompt);
    await terminal.waitFor('keep $HOME');
    await w.until('submitted prompt', () => terminal.press('Enter').then(() => w.turns().length > turns), 30, 1000);
    const first = await w.until('move', () => w.turns(b)[0], 60);
    expect(first.blocks.findLast((block) => block.includes('[aiq continue]'))).toContain(prompt);
  });

  test('a note that says blocked puts no successor to work, until the user answers', async ({ w }) => {
    w.job.steps = 2;
    await w.addAccount(a, { used: 95 });
    await w.addAccount(b);
    let wrote = false;
    w.override = (turn) => {
      if (turn.account === b) return undefined;
      if (countOf('wrap-up', turn) === 0) return { shell: 'sleep 0.6' };
      if (wrote) return { text: 'Which database?' };
      wrote = true;
      return noteFor(turn, 'status: blocked\\n\\nWhich database?');
    };
    await w.startLong(a);
    expect((await untilState(w, 'needs-you')).reason).toContain('aiq long say');
    expect(w.turns(b)).toEqual([]);
    w.override = () => undefined;
    await w.ok(['long', 'say', '.', 'use postgres']);
    await jobFinishes(w);
    expect(
      w
        .turns()
        .at(-1)
        .blocks.filter((block) => block.includes('use postgres')),
    ).toHaveLength(1);
  });
});

test('an agent that finished on a low account moves quietly and is not told to continue', async ({ w }) => {
  w.job.steps = 1;
  await w.addAccount('codex/a', { used: 95 });
  await w.addAccount('codex/b');
  await startChat(w, 'codex/a');
  await w.until('quiet move', () => w.session().then((s) => s.state === 'idle' && s.account === 'codex/b'), 60, 300);
  await w.until('history on screen', async () => (await w.pane()).includes('Every table is migrated'), 30, 300);
  expect(w.turns('codex/b')).toEqual([]);
});

test.for([
  ['complete', 'done'],
  ['continue', 'idle'],
])(
  'a turn that Claude ends near its limit gets one request for the note, and "%s" decides',
  async ([status, state], { w }) => {
    w.job.steps = 2;
    await w.addAccount('claude/a', { used: 93 });
    await w.addAccount('claude/b');
    script(
      w,
      { shell: 'sleep 0.6; echo did-step-1' },
      { text: 'Winding down.' },
      (turn) => noteFor(turn, `status: ${status}`),
      { text: 'Noted.' },
    );
    await startChat(w, 'claude/a');
    if (status === 'continue') await jobFinishes(w);
    await w.until('the note', () => w.turns().length >= 4, 60);
    await untilState(w, state);
    const last = w.turns().at(-1);
    // The first continue carried the user's message.
    expect([countOf('wrap-up', last), countOf('continue', last)]).toEqual([1, status === 'continue' ? 2 : 1]);
    expect(hasHistory(last) && says(last, 'Winding down.')).toBe(true);
  },
);

test('a CLI that the agent runs does not pass for the agent', async ({ w }) => {
  await w.addAccount('claude/a');
  w.override = (turn) => {
    if (!says(turn, 'Migrate every table')) return { text: 'Nested answer.' };
    return says(turn, 'Nested answer.') ? { shell: 'sleep 778' } : { shell: 'claude -p "A nested job" </dev/null' };
  };
  await w.startLong('claude/a');
  const { conversation } = await untilState(w, 'working');
  await w.until('the step after it', () => running(w, 'sleep 778'), 60);
  expect(await w.session()).toMatchObject({ state: 'working', conversation });
});
