import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { says } from './support/agent.ts';
import { useShims } from './support/everyday.ts';
import { openTerminal, type Terminal } from './support/terminal.ts';
import { test } from './support/test.ts';

/** Opens a conversation on the account `a`, which then runs out by `spend`, and has the next prompt refused. */
async function runIntoLimit(w: World, provider: string, spend: (ledger) => void): Promise<Terminal> {
  await w.addAccount(`${provider}/a`, { used: 10 });
  await w.addAccount(`${provider}/b`, { used: 60 });
  await useShims(w);
  w.override = ({ account }) => ({ text: `Served by ${account}.` });
  const terminal = await openTerminal(w, [provider, 'the first question']);
  expect(await terminal.waitFor(`Served by ${provider}/a.`)).not.toContain('limit. Quit');
  spend(w.ledger(`${provider}/a`));
  await terminal.type('and more');
  await terminal.waitFor('and more');
  await w.until('a refusal', () => w.turns().at(-1)?.status === 429 || terminal.press('Enter'), 30, 1000);
  return terminal;
}

async function close(w: World, { socket }: Terminal): Promise<void> {
  await w.run('tmux', ['-S', socket, 'kill-server']);
  await w.until('the end of the CLI', async () =>
    (await w.json('status')).accounts.every(({ leases }) => !leases.interactive),
  );
}

function expectGoneOn(w: World, account: string): void {
  const turn = w.turns().at(-1);
  expect([turn?.account, says(turn, 'the first question')]).toEqual([account, true]);
}

const fillFiveHours = ({ fiveHour }) => Object.assign(fiveHour, { used: 100 });

for (const [provider, command] of [
  ['claude', 'claude --continue'],
  ['codex', 'codex resume --last'],
] as const) {
  test(`at a limit ${provider} shows the command that goes on, which takes another account`, async ({ w }) => {
    const terminal = await runIntoLimit(w, provider, fillFiveHours);
    await terminal.waitFor(`aiq: ${provider}/a is at its limit.`);
    await terminal.waitFor(`on another account: ${command}`);
    await terminal.waitFor('for the night: aiq long resume --task "Go on."');
    await close(w, terminal);

    const again = await openTerminal(w, [...command.split(' '), 'go on']);
    await again.waitFor(`Served by ${provider}/b.`);
    expectGoneOn(w, `${provider}/b`);
  });
}

test('the command for the night goes on with the conversation, also from the menu that offers credits', async ({
  w,
}) => {
  const terminal = await runIntoLimit(w, 'claude', ({ weekly }) => Object.assign(weekly, { used: 100 }));
  await terminal.waitFor('Switch to usage credits');
  await close(w, terminal);
  await w.ok(['long', 'resume', '--task', 'Go on.', '--detach']);
  await w.until('a successor', () => w.turns('claude/b').length > 0);
  expectGoneOn(w, 'claude/b');
  expect(w.turns('claude/a').map(({ status }) => status)).toEqual([200, 429]);
});

test("a model's own cap, which no status line shows, is got past too", async ({ w }) => {
  const terminal = await runIntoLimit(w, 'claude', (ledger) => {
    ledger.scoped = { Opus: { used: 100, resetsAt: ledger.weekly.resetsAt } };
  });
  await w.until(
    'the notice',
    async () => (await terminal.screen()).includes('claude/a is at its limit') || terminal.press('Escape'),
    30,
    1500,
  );
  await close(w, terminal);
  await (await openTerminal(w, ['claude', '--continue', 'go on'])).waitFor('Served by claude/b.');
  expectGoneOn(w, 'claude/b');
});
