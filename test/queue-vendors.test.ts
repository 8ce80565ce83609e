/** The queue with the real Claude Code, Codex and Gemini CLIs. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Exchange } from '@aiq/rehearsal/stand-ins';
import type { Reply } from '@aiq/rehearsal/vendor';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { exhaust } from './support/checks.ts';
import { addTask, answerOn, outcomesOf, resultOf, untilTask } from './support/queue.ts';
import { test } from './support/test.ts';

const promptOf = ({ blocks }: Exchange) => blocks.findLast((block) => block.includes('This is milestone')) ?? '';
const milestoneOf = (turn: Exchange) => Number(/This is milestone (\d+)/.exec(promptOf(turn))?.[1]);
const turnsOf = (w: World, n: number) => w.turns().filter((turn) => milestoneOf(turn) === n);

const sleepers = (w: World) => w.processes().filter(({ command }) => /^sleep 597/.test(command));

/** Plays each milestone's replies in turn. */
function script(w: World, milestones: ((turn: Exchange) => Reply)[][]): void {
  w.override = (turn) => {
    const n = milestoneOf(turn);
    return milestones[n - 1]?.[turnsOf(w, n).length - 1]?.(turn) ?? { text: 'Nothing more.' };
  };
}

const shell = (command: string) => () => ({ shell: command });
const answer = (status: string, summary: string) => (turn: Exchange) =>
  answerOn(turn.account, resultOf(status, summary));
const spendAll = (w: World) => (turn: Exchange) => {
  exhaust(w, turn.account);
  return { shell: 'echo last' };
};

test('one task crosses Claude Code, Codex and Gemini through limits, a daemon kill and an approval', async ({ w }) => {
  for (const id of ['claude/a', 'codex/b', 'gemini/c']) await w.addAccount(id);
  const check = 'sh check.sh "a (b) * ;" 2>&1 && sh check.sh again';
  await w.run('sh', ['-c', 'echo "echo checked by \\$AIQ_LAUNCH \\$2 >> checks; test -e ported" > check.sh']);
  script(w, [
    [
      shell("node -e \"require('fs').writeFileSync('forbidden', '')\""),
      shell('sh check.sh "a (b) * ;" more'),
      shell(check),
      answer('complete', 'Parser ported.'),
    ],
    [spendAll(w)],
    [shell('sleep 597')],
    [answer('continue', 'Writer ported.')],
    [spendAll(w)],
    [
      () => ({ tool: { name: 'write_file', input: { file_path: 'ported', content: 'yes' } } }),
      answer('complete', 'All ported.'),
    ],
  ]);
  const id = await addTask(w, 'Port the importer', '--tool', 'claude,codex,gemini', '--until', check);

  await w.until("Codex's command", () => sleepers(w).length > 0, 90);
  process.kill((await w.json<{ pid: number }>('daemon', 'status')).pid, 'SIGKILL');
  const asking = await untilTask(w, id, 'needs-approval');
  expect(sleepers(w)).toEqual([]);
  expect(asking.approval).toMatchObject({ account: 'gemini/c' });
  expect(w.turns('gemini/c')).toEqual([]);

  await w.ok(['queue', 'approve', id]);
  const done = await untilTask(w, id, 'done');
  expect(outcomesOf(done)).toEqual([
    'claude/a complete',
    'claude/a limit',
    'codex/b interrupted',
    'codex/b continue',
    'codex/b limit',
    'gemini/c complete',
  ]);
  expect(done.history.map(({ check }) => check?.ok)).toEqual([false, undefined, undefined, false, undefined, true]);

  const first = (n: number) => turnsOf(w, n)[0] as Exchange;
  const prompts = (n: number) => first(n).blocks.filter((block) => block.includes('This is milestone')).length;
  expect([2, 3, 5, 6].map(prompts), 'resumed on the same account only').toEqual([2, 1, 3, 1]);
  expect(promptOf(first(3))).toContain('Parser ported.');
  expect(promptOf(first(4))).toMatch(/interrupted when the daemon[\s\S]*may hold half/);
  expect(first(5).blocks.join(), 'the sandbox is on').toMatch(/sandbox_mode` is `workspace-write/);
  expect(JSON.stringify(first(5).body.text), 'and the schema holds on a resume').toContain('next_step');
  expect(promptOf(first(6))).toContain('Writer ported.');
  expect(readFileSync(join(w.workspace, 'checks'), 'utf8'), 'the agent may run the check').toContain(`task-${id}-1`);
  expect(readFileSync(join(w.workspace, 'checks'), 'utf8'), 'with no further argument').not.toContain('more');
  expect(existsSync(join(w.workspace, 'forbidden')), 'and no other command').toBe(false);
  expect(readFileSync(join(w.workspace, 'AUTOWORK_CHECKPOINT.md'), 'utf8')).toContain('All ported.');
  expect(w.git('status', '--porcelain')).not.toContain('AUTOWORK');
  expect(await w.ok(['queue', 'logs', id])).toMatch(
    /> Bash: sh check.sh[\s\S]*> .*sh -l?c 'echo last'[\s\S]*All ported/,
  );
  const status = await w.json<{ accounts: { id: string; eligible: boolean }[] }>('status');
  expect(status.accounts.filter(({ id, eligible }) => eligible && id !== 'gemini/c')).toEqual([]);
  expect(w.paidRequests).toBe(0);
});

for (const tool of ['claude', 'codex']) {
  test(`${tool}: a milestone is stopped short of a reserve and of paid usage, until that is approved`, async ({
    w,
  }) => {
    const [reserved, billing] = [`${tool}/reserved`, `${tool}/billing`];
    w.configure(`[long]\nstuck_factor = 0\n[accounts."${reserved}"]\nreserve_pct = 20`);
    await w.addAccount(reserved, { used: 68, cost: 2 });
    await w.addAccount(billing, { used: 72, cost: 2, paid: true });
    w.override = (turn) =>
      w.paidRequests > 0 ? answerOn(turn.account, resultOf('complete', 'Paid for.')) : { shell: 'sleep 0.3' };
    const id = await addTask(w, 'Work for ever', '--tool', tool, '--yolo');

    expect((await untilTask(w, id, 'needs-approval')).approval).toMatchObject({ account: billing, cost: 'can-bill' });
    expect(w.ledger(reserved).fiveHour?.used).toSatisfy((used) => used > 70 && used <= 80);
    expect(w.turns(billing)).toEqual([]);

    await w.ok(['queue', 'approve', id]);
    await untilTask(w, id, 'needs-approval', /would go on into paid usage/);
    expect(w.turns(billing).length).toBeGreaterThan(1);
    expect(w.paidRequests).toBe(0);

    await w.ok(['queue', 'approve', id]);
    const done = await untilTask(w, id, 'done');
    expect(outcomesOf(done)).toEqual([`${reserved} stopped`, `${billing} stopped`, `${billing} complete`]);
  });

  test(`${tool}: a running command gets its grace after a stop for quota, with no further request`, async ({ w }) => {
    const account = `${tool}/a`;
    await w.addAccount(account, { used: 50 });
    const has = (name: string) => existsSync(join(w.workspace, name));
    w.override = () => ({ shell: 'touch began; until test -e go; do sleep 0.1; done; echo last; touch migrated' });
    const id = await addTask(w, 'Migrate', '--tool', tool, '--yolo');
    await w.until('the command', () => has('began'));
    w.configure(`[accounts."${account}"]\nreserve_pct = 60`);
    await untilTask(w, id, 'running', /its commands may finish/);
    const requests = w.turns().length;
    writeFileSync(join(w.workspace, 'go'), '');
    expect(outcomesOf(await untilTask(w, id, 'queued', /waits for quota/))).toEqual([`${account} stopped`]);
    expect([has('migrated'), w.turns().length]).toEqual([true, requests]);

    w.override = () => ({ shell: 'sleep 597' });
    w.configure('');
    await w.until('the next command', () => sleepers(w).length > 0);
    w.configure(`[accounts."${account}"]\nreserve_pct = 60`);
    await untilTask(w, id, 'running', /its commands may finish/);
    await w.ok(['queue', 'pause', id]);
    expect(sleepers(w), 'a pause ends the grace').toEqual([]);
  });
}

test('no approval is asked for a run that could not start', async ({ w }) => {
  await w.addAccount('gemini/c');
  const untrusted = join(w.root, 'untrusted');
  mkdirSync(untrusted);
  const id = await addTask(w, 'Port it', '--tool', 'gemini', '--dir', untrusted);
  expect((await untilTask(w, id, 'needs-you', /trust/)).milestones).toBe(0);
});

test('Claude Code may give its result in words', async ({ w }) => {
  await w.addAccount('claude/a');
  script(w, [[() => ({ text: JSON.stringify(resultOf('complete', 'Ported.')) })]]);
  const id = await addTask(w, 'Port it', '--tool', 'claude');
  expect(outcomesOf(await untilTask(w, id, 'done'))).toEqual(['claude/a complete']);
});
