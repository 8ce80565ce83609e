import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, fileText, hearNotifications, script } from './support/agent.ts';
import { exhaust, jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

describe.for(BOTH)('on %s', (provider) => {
  test('a trust dialog and a permission prompt each need the user, and the session recovers when they answer', async ({
    w,
  }) => {
    const heard = hearNotifications(w);
    await w.addAccount(`${provider}/a`);
    w.workspace = join(w.root, 'stranger');
    write(join(w.workspace, 'README.md'), 'Untrusted.\n');
    w.git('init', '-q');
    const cmd = 'touch allowed';
    const escalation = JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' });
    const asking = {
      type: 'custom_tool_call',
      call_id: 'call_1',
      name: 'exec',
      input: `await tools.exec_command(${escalation})`,
    };
    script(w, provider === 'claude' ? { shell: cmd } : { item: asking }, { text: 'Done.' });
    const native = provider === 'claude' ? ['--', '--permission-mode', 'manual'] : [];
    const start = await openTerminal(w, ['aiq', 'long', provider, '--task', 'Go.', ...native]);
    await start.waitFor('start with --sandbox');
    await w.run('tmux', ['-S', start.socket, 'kill-server']);
    expect((await untilState(w, 'needs-you')).reason).toMatch(/trust/i);
    await w.until('notification', () => heard().length === 1);

    const terminal = await openTerminal(w, ['aiq', 'long', 'attach']);
    await terminal.waitFor('Trust this folder?');
    await terminal.press(...(provider === 'claude' ? ['Down'] : []), 'Enter');
    await w.until('permission prompt', async () => /permission|approval/.test((await w.session()).reason), 60, 300);
    await terminal.waitFor(provider === 'claude' ? /1\. Yes/ : /Yes, proceed/);
    expect(fileText(w, 'allowed')).toBeUndefined();
    await w.until('allowed command', () => terminal.press('Enter').then(() => fileText(w, 'allowed') === ''), 30, 1500);
    await untilState(w, 'idle');
  });
});

test('a question to the user and a long silence each need the user', async ({ w }) => {
  w.configure('[long]\nsilence_seconds = 2\n');
  await w.addAccount('claude/a');
  let answer: () => void;
  const options = ['a', 'b'].map((label) => ({ label, description: label }));
  const question = {
    tool: {
      name: 'AskUserQuestion',
      input: { questions: [{ question: 'Which?', header: 'H', options, multiSelect: false }] },
    },
  };
  w.override = () => new Promise((resolve) => (answer = () => resolve(question)));
  await w.startLong('claude/a');
  expect((await untilState(w, 'needs-you')).reason).toContain('silent');
  answer();
  await w.until('question', async () => (await w.session()).reason?.includes('its question'), 30, 300);
});

test('a successor that cannot start unattended gives way to the next', async ({ w }) => {
  w.job.steps = 4;
  await w.addAccount('codex/a');
  await w.addAccount('codex/b', { resetsIn: 1800 });
  await w.addAccount('codex/c', { used: 50 });
  await w.startLong('codex/a');
  await untilSteps(w, 1);
  // What was checked at the start no longer holds: the best successor opens on its sign-in menu, or now and then exits.
  w.ledger('codex/b').authOk = false;
  exhaust(w, 'codex/a');
  await jobFinishes(w);
  expect(await w.ok(['long', 'report'])).toMatch(
    /Left codex\/b: (it waited for a sign-in|the agent exited with status 1)/,
  );
  expect([w.turns('codex/b').length, (await w.session()).account]).toEqual([0, 'codex/c']);
});
