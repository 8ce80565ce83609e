import { join } from 'node:path';
import { hasHistory, TASK } from '@aiq/rehearsal/agent';
import { write } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, says, script } from './support/agent.ts';
import { jobFinishes, untilState } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const READY = { claude: 'bypass permissions on', codex: 'Ask Codex to do anything' };
const SHIFT_ENTER = ['1b', '5b', '31', '33', '3b', '32', '75'];

describe.for(BOTH)('on %s', (provider) => {
  test('with no set-up a session runs on the ordinary login, ends when the user quits, and can be resumed', async ({
    w,
  }) => {
    w.signIn(`${provider}/mine`, { used: 25, home: join(w.home, `.${provider}`) });
    script(w, { shell: 'echo did-step-1' }, { text: 'First answer.' });
    const terminal = await openTerminal(w, ['aiq', 'long', provider, '--yolo'], {
      insideTmux: provider === 'codex',
      env: { COLORTERM: 'truecolor' },
    });
    await terminal.waitFor(READY[provider], 60);
    await terminal.waitFor(new RegExp(`${provider}/default · 5-hour 25%.*used · idle`));
    expect(await terminal.screen({ colors: true })).toContain('\x1b[38;');

    await terminal.type('line one');
    await terminal.waitFor('line one');
    await terminal.press('-H', ...SHIFT_ENTER);
    await terminal.type('line two');
    await terminal.waitFor(/line one\s*\n\s*line two/);
    await w.until('prompt', () => terminal.press('Enter').then(() => w.turns().length > 0), 30, 1000);
    expect(says(w.turns()[0], 'line one\nline two')).toBe(true);
    await terminal.waitFor('First answer.');
    const { conversation } = await untilState(w, 'idle');

    await terminal.press('C-b', 'd');
    expect(await terminal.exit()).toBe(0);
    await terminal.waitFor('goes on');
    const again = await openTerminal(w, ['aiq', 'long', provider]);
    await again.waitFor('First answer.');
    await again.type(provider === 'claude' ? '/exit' : '/quit');
    await w.until('end', () => again.press('Enter').then(async () => !(await w.session())), 30, 1000);
    expect(await again.exit()).toBe(0);
    await again.waitFor('The user quit the agent.');

    w.job.steps = 1;
    await w.ok(['long', 'resume', '--detach', '--yolo', '--task', TASK]);
    await jobFinishes(w);
    expect(hasHistory(w.turns().at(-1))).toBe(true);
    expect((await w.session()).conversation).toBe(conversation);
  });
});

test('awkward folders and a task as Windows saves it reach the agent as they are', async ({ w }) => {
  w.env.AIQ_DATA_DIR = join(w.root, `it's my #data $HOME ${'long'.repeat(20)}`);
  w.useWorkspace("wörk #(touch pwned) it's $x");
  w.signIn('claude/a', { used: 95, home: join(w.env.AIQ_DATA_DIR, 'claude/a') });
  w.signIn('codex/b', { home: join(w.env.AIQ_DATA_DIR, 'codex/b') });
  await w.ok(['account', 'add', 'Claude', 'a']);
  await w.ok(['account', 'add', 'codex', 'b']);
  const task = `--yes; $(touch pwned) "ü" '\\n\n${'Keep going. '.repeat(20)}`.trim();
  const file = write(join(w.root, 'task.md'), `\ufeff${task.replace('\n', '\r\n')}\r\n`);
  w.job.steps = 4;
  await w.ok(['long', 'auto', '--account', 'a', '--detach', '--yolo', '--task-file', file]);
  await jobFinishes(w);
  expect([says(w.turns()[0], task), says(w.turns('codex/b')[0], task)]).toEqual([true, true]);
  expect(w.git('status', '--porcelain')).toBe('?? steps.log\n');
});
