import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { LAST_WORDS } from '@aiq/rehearsal/agent';
import { write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { isRunning, linesOf, useScript, useShims } from './support/everyday.ts';
import { test } from './support/test.ts';

const ANSWER = 'Port 8080 belongs to nginx.';
const WORKER = { claude: ['-p', '--allowedTools=Bash'], codex: ['exec', '--yolo'] };
const JSON_FLAGS = { claude: ['--output-format=stream-json', '--verbose'], codex: ['--json'] };

/** The vendor has used the account up behind aiq's back. */
function exhaust(w: World, id: string, used = 100): void {
  Object.assign(w.ledger(id).fiveHour ?? {}, { used });
}

const start = (w: World, command: string, args: string[]) => spawn(command, args, { cwd: w.workspace, env: w.env });

test('auto retries across providers with the same prompt, input and tier, outside a repository', async ({ w }) => {
  await w.addAccount('claude/a', { resetsIn: 1800 });
  await w.addAccount('codex/b', { resetsIn: 3600 });
  await w.addAccount('claude/c', { used: 60 });
  exhaust(w, 'claude/a');
  exhaust(w, 'codex/b');
  w.override = () => ({ text: ANSWER });
  const prompt = `--help "it's" $(touch x) *`;
  const flags = ['--model-tier', '2', '--effort', '3'];

  const result = await w.aiq(['run', 'auto', '-p', prompt, ...flags], { input: 'piped-words', cwd: w.home });
  expect(result).toMatchObject({ code: 0, stdout: `${ANSWER}\n` });
  expect(w.trace()).toBe('claude/a:429 x1, codex/b:429 x1, claude/c:200 x1');
  for (const { blocks, model, body } of w.turns()) {
    expect(blocks.join('\n')).toContain(prompt);
    expect(blocks.join('\n')).toContain('piped-words');
    expect(model).toMatch(/sonnet|terra/);
    expect(JSON.stringify(body)).toContain('"effort":"high"');
  }

  // The two are benched until their own resets, and the last refusal leaves nothing to try.
  exhaust(w, 'claude/c');
  const refused = await w.aiq(['run', 'auto', '-p', 'again']);
  expect(refused).toMatchObject({ code: 75, stdout: '', stderr: expect.stringContaining('refused: pool-exhausted') });
  const { accounts } = await w.json<{ accounts: { eligible: boolean }[] }>('status');
  expect(accounts.map(({ eligible }) => eligible)).toEqual([false, false, false]);
  expect(w.turns()).toHaveLength(4);
  expect(readdirSync(join(w.data, 'workers'))).toEqual([]);
});

for (const provider of ['claude', 'codex'] as const) {
  test(`a ${provider} worker is retried only while it has done nothing`, async ({ w }) => {
    for (const [index, name] of ['a', 'b', 'c', 'd', 'e'].entries())
      await w.addAccount(`${provider}/${name}`, { used: 15 * index });
    await useShims(w);
    Object.assign(w.job, { steps: 0, stepSeconds: 0 });

    exhaust(w, `${provider}/a`);
    const session = provider === 'claude' ? ['--session-id', '11111111-1111-4111-8111-111111111111'] : ['--ephemeral'];
    const json = await w.run(provider, [...WORKER[provider], ...JSON_FLAGS[provider], ...session, 'work']);
    expect(json.code).toBe(0);
    expect(json.stdout).not.toContain('hit your');
    expect(json.stdout.match(/"subtype":"init"|"thread\.started"/g)).toHaveLength(1);
    expect(w.trace()).toBe(`${provider}/a:429 x1, ${provider}/b:200 x1`);

    w.job.steps = 3;
    const forgetful = provider === 'claude' ? '--no-session-persistence' : '--ephemeral';
    for (const [done, [name, flags]] of Object.entries({ b: [], c: [forgetful] }).entries()) {
      exhaust(w, `${provider}/${name}`, 99);
      const cut = await w.run(provider, [...WORKER[provider], ...flags, 'work']);
      expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining('it may have changed files') });
      expect(w.steps()).toHaveLength(done + 1);
      expect(w.turns().at(-1)).toMatchObject({ account: `${provider}/${name}`, status: 429 });
    }

    w.job.steps = 0;
    exhaust(w, `${provider}/d`);
    const flags = ['--model-tier', '3', '--effort', '3', '--', ...WORKER[provider], forgetful, 'work'];
    expect(await w.ok(['run', provider, ...flags])).toBe(`${LAST_WORDS}\n`);
    expect(w.turns().at(-1)).toMatchObject({ account: `${provider}/e`, model: expect.stringMatching(/haiku|luna/) });
    if (provider === 'codex') expect(JSON.stringify(w.turns().at(-1)?.body)).toContain('"effort":"high"');
  });
}

test('auto keeps normal permissions unless told, and a revoked login is passed over', async ({ w }) => {
  await w.addAccount('claude/a');
  await w.addAccount('claude/lost', { resetsIn: 900 });
  rmSync(join(w.data, 'claude/lost/.credentials.json'));
  await w.addAccount('codex/b');
  await w.addAccount('codex/c', { used: 50 });
  w.ledger('codex/b').authOk = false;
  w.override = ({ blocks }) => (blocks.join().includes('proof') ? { text: ANSWER } : { shell: 'touch ~/proof' });
  const run = async (...flags: string[]) => {
    await w.ok(['run', 'auto', '-p', 'go', ...flags], { env: { IS_SANDBOX: '1' } });
    return (await w.run('rm', [join(w.home, 'proof')])).code === 0;
  };
  expect(await run('--providers', 'Claude')).toBe(false);
  expect(await run('--providers', 'claude', '--yolo')).toBe(true);
  w.configure('[auto]\nbypass = true\nproviders = ["codex"]\n');
  expect(await run()).toBe(true);
  expect(w.turns().at(-1)?.account).toBe('codex/c');
  expect(await w.ok(['account', 'list'])).toMatch(/claude\/lost.*signed.out.*\n.*codex\/b.*signed.out/);
});

test('a worker is kept from paid usage, before it starts and while it runs', async ({ w }) => {
  await w.addAccount('claude/near', { used: 92, paid: true });
  const near = await w.aiq(['run', 'claude', '--', '-p', 'hi']);
  expect(near).toMatchObject({ code: 75, stderr: expect.stringContaining('too close to paid usage') });

  await w.addAccount('claude/keyed');
  write(join(w.workspace, '.claude/settings.json'), '{"apiKeyHelper": "echo made-up"}');
  const keyed = await w.aiq(['run', 'claude', '--account', 'keyed', '--', '-p', 'hi']);
  expect(keyed).toMatchObject({ code: 78, stderr: expect.stringContaining('apiKeyHelper') });
  expect(w.turns()).toEqual([]);

  await w.addAccount('codex/paid', { used: 70, paid: true });
  w.configure('[poll]\ninterval_seconds = 1\n');
  w.override = () => {
    exhaust(w, 'codex/paid', 98);
    return new Promise(() => {});
  };
  const long = await w.aiq(['run', 'codex', '--', 'exec', 'work']);
  expect(long).toMatchObject({ code: 75, stderr: expect.stringContaining('aiq stopped the worker on codex/paid') });
});

for (const provider of ['claude', 'codex'] as const) {
  test(`a ${provider} worker's own readings stop it short of paid usage, and its output is as asked`, async ({ w }) => {
    await w.addAccount(`${provider}/paid`, { used: 50, cost: 5, paid: true });
    const run = (...flags: string[]) => w.aiq(['run', provider, '--', ...WORKER[provider], ...flags, 'work']);
    Object.assign(w.job, { steps: 1, stepSeconds: 0.5 });
    expect(await run()).toMatchObject({ code: 0, stdout: `${LAST_WORDS}\n` });
    if (provider === 'claude')
      expect(JSON.parse((await run('--output-format', 'json')).stdout)).toMatchObject({ result: LAST_WORDS });

    w.job.steps = 30;
    expect(await run()).toMatchObject({ code: 75, stdout: '', stderr: expect.stringContaining('paid usage') });
    expect(w.steps().length).toBeGreaterThan(3);
    expect(w.paidRequests).toBe(0);
  });
}

test('fifty workers at once get exactly the slots that there are', async ({ w }) => {
  await w.addAccount('claude/a');
  await w.addAccount('claude/b', { used: 50 });
  await w.addAccount('claude/reserved', { weekly: { used: 96 } });
  const [log, go] = [join(w.root, 'started'), join(w.root, 'go')];
  useScript(w, 'claude', `basename "$CLAUDE_CONFIG_DIR" >> ${log}; until [ -e ${go} ]; do sleep 0.1; done`);
  await useShims(w);

  const refusals: string[] = [];
  const runs = Array.from({ length: 50 }, async () => {
    const { code, stderr } = await w.run('claude', ['-p', 'hi']);
    if (code !== 0) refusals.push(`${code} ${stderr.split('\n')[0]}`);
  });
  await w.until('every decision', () => refusals.length + linesOf(log).length === 50, 100);
  expect(linesOf(log).sort().join('')).toBe('aaabbb');
  expect(new Set(refusals)).toEqual(new Set(['75 aiq: refused: at-worker-cap']));

  const waiter = w.run('claude', ['-p', 'hi'], { env: { AIQ_WAIT: '10m' } });
  expect((await w.aiq(['run', 'claude', '--wait', '0.3', '--', '-p', 'hi'])).stderr).toContain('refused: wait-timeout');
  expect((await w.run('claude', ['-p', 'hi'], { env: { AIQ_WAIT: 'soon' } })).code).toBe(78);
  write(go, '');
  expect((await waiter).code).toBe(0);
  await Promise.all(runs);
});

test('signals, exit codes and output pass through, and a killed worker frees its slot', async ({ w }) => {
  await w.addAccount('claude/a');
  const pids = join(w.root, 'pids');
  const script = `case $2 in
    big) head -c 3000000 /dev/zero; sleep 600 & exit 42 ;;
    endless) exec yes ;;
    trap) trap 'exit 7' INT ;;
  esac
  sleep 0.5; sleep 600 & echo $! >> ${pids}; wait`;
  useScript(w, 'claude', script, '[selection]\nmax_workers_per_account = 1');
  await useShims(w);

  // Its stdin stays open and idle, and its `sleep` keeps stdout open.
  const big = start(w, 'claude', ['-p', 'big']);
  const [output, exit] = await Promise.all([text(big.stdout), once(big, 'exit')]);
  expect([output.length, ...exit]).toEqual([3_000_000, 42, null]);
  expect((await w.run('sh', ['-c', 'claude -p endless | head -n 1'])).stdout).toBe('y\n');

  const cases = [
    ['plain', 'SIGKILL', [null, 'SIGKILL']],
    ['plain', 'SIGTERM', [null, 'SIGTERM']],
    ['trap', 'SIGINT', [7, null]],
  ] as const;
  for (const [index, [word, signal, ending]] of cases.entries()) {
    const worker = start(w, 'claude', ['-p', word]);
    const pid = Number(await w.until('worker', () => linesOf(pids)[index]));
    worker.kill(signal);
    expect(await once(worker, 'exit')).toEqual(ending);
    if (word === 'plain') await w.until("end of the worker's child", () => !isRunning(pid));
  }
});
