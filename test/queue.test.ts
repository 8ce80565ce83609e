/** The queue's commands, on custom tools that are small shell scripts. */
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { addTask, outcomesOf, resultOf, showTask, untilTask } from './support/queue.ts';
import { test } from './support/test.ts';

/** The tool `mine` saves its prompt and runs whatever `does` was last given. */
function useTool(w: World, config = '') {
  const script = join(w.root, 'tool.sh');
  const configure = (...args: string[]) =>
    w.configure(`[tools.mine]\ncommand = ${JSON.stringify(['sh', script, ...args])}\n${config}`);
  configure();
  return {
    configure,
    does: (lines: string) => writeFileSync(script, `cat /dev/stdin > ${w.root}/prompt\n${lines}\n`),
    prompt: () => readFileSync(join(w.root, 'prompt'), 'utf8'),
  };
}

const says = (...result: Parameters<typeof resultOf>) => `echo '${JSON.stringify(resultOf(...result))}'`;
const sleepers = (w: World) => w.processes().filter(({ command }) => /^sleep 598/.test(command));

async function approve(w: World, id: string): Promise<void> {
  await untilTask(w, id, 'needs-approval');
  await w.ok(['queue', 'approve', id]);
}

test('each run needs its own approval, and a question waits for its answer', async ({ w }) => {
  const notices = join(w.root, 'notices');
  const tool = useTool(w, `[notify]\ncommand = ["sh", "-c", "cat >> ${notices}; echo >> ${notices}"]`);
  writeFileSync(join(w.workspace, 'AUTOWORK_CHECKPOINT.md'), 'My own notes.\n');
  const secret = `sk-${'a1'.repeat(16)}`;
  tool.does(
    `echo "$MARK ${secret}" >/dev/stdout; aiq queue approve . 2>&1; ${says('blocked', `Saw ${secret}`, 'Which database?')}`,
  );
  const added = await w.ok(['queue', 'add', 'Fix `it` $(now)', '--tool', 'mine', '--json'], {
    env: { MARK: 'marked', UNSEEN: 'of-this-shell' },
  });
  const { id } = JSON.parse(added);
  const envFile = join(w.data, 'tasks', id, 'env.json');
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  const holders = async () => (await w.run('grep', ['-rl', 'of-this-shell', w.data])).stdout.trim();
  expect(await holders()).toBe(envFile);

  const run = (await untilTask(w, id, 'needs-approval')).approval?.run;
  tool.configure('changed');
  const stale = await w.aiq(['queue', 'approve', id, '--run', `${run}`]);
  expect([stale.code, (await showTask(w, id)).milestones]).toEqual([1, 0]);
  await untilTask(w, id, 'needs-approval');
  expect(await w.ok(['queue', 'decline', id])).toContain('paused');
  await w.ok(['queue', 'resume', id]);
  await approve(w, id);

  expect((await untilTask(w, id, 'needs-you')).question).toBe('Which database?');
  expect(tool.prompt()).toContain('Fix `it` $(now)');
  const log = await w.ok(['queue', 'logs', id, '--follow']);
  expect(log).toMatch(/marked \[redacted\][\s\S]*cannot approve/);
  expect(log + (await w.ok(['queue', 'show', id]))).not.toContain(secret);

  tool.does(says('complete', 'Used Postgres.'));
  await w.ok(['queue', 'answer', '.', 'Postgres, please']);
  await approve(w, id);
  await untilTask(w, id, 'done');
  expect(tool.prompt()).toMatch(/Which database\?[\s\S]*Postgres, please/);
  expect(readFileSync(join(w.workspace, 'AUTOWORK_CHECKPOINT.md'), 'utf8')).toBe('My own notes.\n');
  expect(readFileSync(join(w.workspace, `.aiq/checkpoint-${id}.md`), 'utf8')).toContain('Used Postgres.');
  expect(await holders(), 'the environment is in no database or log').toBe('');
  await w.until('last restore point', () => w.git('for-each-ref', `refs/aiq/${id}/2`));
  await w.until('last notification', () => readFileSync(notices, 'utf8').includes('"done"'));
  expect(readFileSync(notices, 'utf8').match(/"needs-you"/g)).toHaveLength(1);
  expect(readFileSync(notices, 'utf8')).not.toMatch(/Fix|database/);
});

test('runaway milestones end with a clear message, and the history stays', async ({ w }) => {
  const tool = useTool(w, '[queue]\nmilestone_timeout_seconds = 3\nmax_output_mb = 1');
  tool.does('echo All done');
  const id = await addTask(w, 'Run away', '--tool', 'mine', '--max-milestones', '4', '--until', 'echo red; false');
  for (const [next, reason] of [
    ['yes', /holds no JSON object/],
    ['sleep 598', /printed more than 1 MB/],
  ] as const) {
    await approve(w, id);
    await untilTask(w, id, 'needs-approval', reason);
    tool.does(next);
  }
  await approve(w, id);
  await untilTask(w, id, 'needs-you', /3 milestones failed in a row.*time limit/);
  expect(sleepers(w)).toEqual([]);

  tool.does(says('complete', 'Trust me.'));
  await w.ok(['queue', 'retry', id]);
  await approve(w, id);
  const spent = await untilTask(w, id, 'needs-you', /used its 4 milestones, and the check still fails/);
  expect(spent.history.map(({ outcome }) => outcome)).toEqual(['failed', 'failed', 'failed', 'complete']);

  renameSync(w.workspace, `${w.workspace}-moved`);
  expect(await w.ok(['queue', 'retry', id], { cwd: w.root })).toMatch(/needs-you[\s\S]*is gone/);
  renameSync(`${w.workspace}-moved`, w.workspace);
  expect((await untilTask(w, id, 'needs-approval')).checkpoint).toContain('red');
});

test('workspaces run side by side, one agent each, through pauses, a reboot and a cancel', async ({ w }) => {
  useTool(w).does('sleep 598');
  const elsewhere = join(w.root, 'else where');
  mkdirSync(elsewhere);
  await w.ok(['queue', 'pause']);
  const low = await addTask(w, 'Low', '--tool', 'mine');
  const high = await addTask(w, 'High', '--tool', 'mine', '--priority', '5');
  const other = await addTask(w, 'Other', '--tool', 'mine', '--dir', elsewhere);
  const list = () => w.json<{ id: string; state: string }[]>('queue', 'list');
  expect((await list()).map(({ id, state }) => `${id} ${state}`)).toEqual(
    [high, low, other].map((id) => `${id} queued`),
  );
  await w.ok(['queue', 'resume']);
  for (const id of [high, low, other]) await approve(w, id);
  await w.until('two agents', () => sleepers(w).length === 2);
  expect((await showTask(w, low)).reason).toContain(`task ${high}`);

  await w.ok(['queue', 'pause', high]);
  await untilTask(w, low, 'running');
  await w.until('two agents', () => sleepers(w).length === 2);
  await w.powerCut();
  expect(await w.ok(['queue', 'list'])).toContain('The daemon is not running');
  await w.ok(['daemon', 'start']);
  expect(outcomesOf(await untilTask(w, low, 'needs-approval'))).toEqual(['tools/mine interrupted']);
  expect(outcomesOf(await untilTask(w, high, 'paused'))).toEqual(['tools/mine stopped']);

  for (const stop of [
    ['queue', 'cancel', other],
    ['daemon', 'stop'],
  ]) {
    await approve(w, stop[2] ?? low);
    await w.until('an agent', () => sleepers(w).length === 1);
    await w.ok(stop);
    expect(sleepers(w)).toEqual([]);
  }
  expect((await list()).map(({ state }) => state)).toEqual(['paused', 'queued', 'cancelled']);
});

test('a task and a long session never share a workspace', async ({ w }) => {
  useTool(w).does('sleep 598');
  w.job.steps = Infinity;
  await w.addAccount('claude/a');
  await w.startLong('claude/a');
  const id = await addTask(w, 'Wait', '--tool', 'mine');
  await untilTask(w, id, 'queued', /held by session \w+ until that is done or stopped/);
  await w.ok(['long', 'stop', '.']);
  await approve(w, id);
  await untilTask(w, id, 'running');
  await expect(w.startLong('claude/a')).rejects.toThrow(`Task ${id} of the queue is working`);
});

test("a workspace rule binds custom tools, and a worktree's checkpoint stays out of git", async ({ w }) => {
  const tree = join(w.root, 'tree');
  w.git('worktree', 'add', '-q', tree);
  const allow = (account: string) => useTool(w, `[workspaces."${tree}"]\naccounts = ["${account}"]`);
  allow('claude/work').does(says('complete', 'Done there.'));
  const id = await addTask(w, 'Go', '--tool', 'mine', '--dir', tree);
  await untilTask(w, id, 'needs-you', /not allowed in this workspace/);
  allow('tools/mine');
  await approve(w, id);
  await untilTask(w, id, 'done');
  expect(readFileSync(join(tree, 'AUTOWORK_CHECKPOINT.md'), 'utf8')).toContain('Done there.');
  expect(w.git('-C', tree, 'status', '--porcelain')).toBe('');
});

test('bad input is refused in words, and adds nothing', async ({ w }) => {
  w.configure('[tools.gone]\ncommand = ["no-such-agent"]\n[tools.mine]\ncommand = ["true"]');
  rmSync(join(w.workspace, '.git'), { recursive: true });
  for (const [args, complaint, input] of [
    [['add', ' ', '--tool', 'mine'], /goal cannot be empty/],
    [['add', '-', '--tool', 'mine'], /larger than 1024 KB/, 'x'.repeat(1024 * 1024 + 1)],
    [['add', 'Go', '--tool', 'constructor'], /no tool "constructor".*mine/],
    [['add', 'Go', '--tool', 'gone'], /"no-such-agent", which was not found/],
    [['add', 'Go', '--tool', 'mine', '--dir', 'nowhere'], /no folder .*nowhere/],
    [['cancel', 'abc'], /no task "abc"/],
  ] as const) {
    const { code, stderr } = await w.aiq(['queue', ...args], { input });
    expect([code !== 0, stderr]).toEqual([true, expect.stringMatching(complaint)]);
  }
  expect(await w.json('queue', 'list')).toEqual([]);
});
