/** Proves the stand-ins and the world with the real CLIs alone, so that a failure elsewhere is aiq's. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasHistory } from '@aiq/rehearsal/agent';
import { epoch } from '@aiq/rehearsal/ledger';
import { PROVIDERS } from '@aiq/rehearsal/vendors';
import { expect } from 'vitest';
import { openBareCli } from './bare-cli.ts';
import { createWorld } from './checkout.ts';
import { openTerminal } from './terminal.ts';
import { test } from './test.ts';

for (const provider of PROVIDERS) {
  test(`${provider} starts a subagent, hits the limit and resumes on another home`, async ({ w }) => {
    const [a, b] = [`${provider}/a`, `${provider}/b`];
    Object.assign(w.job, { steps: 3, stepSeconds: 0.1, subagents: 1, subagentSteps: 1 });
    const cli = await openBareCli(w, provider);
    cli.signIn(a);
    cli.signIn(b);
    const sideJobDone = () => w.turns().filter((turn) => turn.subagent && turn.status).length === 2;
    w.override = async ({ account, subagent }) => {
      if (account !== a || subagent || w.steps().length !== 1) return undefined;
      await w.until('end of the subagent', sideJobDone);
      w.ledger(a).fiveHour.used = 100;
      return undefined;
    };
    await cli.start(a);
    await cli.turnEnds();
    expect(w.turns(a).at(-1).status).toBe(429);
    expect(readFileSync(join(w.workspace, 'subagents.log'), 'utf8')).toBe('step\n');
    await cli.stop();
    // A Codex that resumes after a limit now and then drops its prompt.
    await w.until(
      'finished job',
      async () => {
        await cli.resume(b);
        return w.until('finished job', () => w.finished, 20).catch(() => false);
      },
      60,
    );
    expect(hasHistory(w.turns(b)[0])).toBe(true);
    expect(w.steps()).toEqual([1, 2, 3]);
    expect(w.standIns.counts).toEqual({ paid: 0, strangers: 0 });
  });
}

const HEADLESS = {
  claude: { capped: 'Opus', args: (model) => ['-p', '--model', model, 'Hello'], models: ['opus', 'sonnet'] },
  codex: { capped: 'Astra', args: (model) => ['exec', '-m', model, 'Hello'], models: ['gpt-6-astra', 'gpt-6-sol'] },
};

for (const [provider, { capped, args, models }] of Object.entries(HEADLESS)) {
  test(`${provider} meets a cap on one model, paid usage and a revoked login`, async ({ w }) => {
    const id = `${provider}/a`;
    w.job.steps = 0;
    w.signIn(id, { home: join(w.home, `.${provider}`), scoped: { [capped]: { used: 100, resetsAt: epoch() + 9000 } } });
    const ask = (model) => w.run(provider, args(model));
    const refused = await ask(models[0]);
    expect(refused.code).toBe(1);
    expect(refused.stdout + refused.stderr).toMatch(new RegExp(`${capped} limit|limit for ${capped}`, 'i'));
    expect((await ask(models[1])).code).toBe(0);
    w.ledger(id).paid = true;
    expect((await ask(models[0])).code).toBe(0);
    expect(w.paidRequests).toBe(1);
    w.ledger(id).authOk = false;
    expect((await ask(models[1])).code).toBe(1);
  });
}

test('a world takes its processes and files with it, and spares those of another', async ({ w }) => {
  const other = await createWorld();
  const isRunning = async (pid) => /^[^Z]/.test((await w.run('ps', ['-o', 'stat=', '-p', String(pid)])).stdout);
  let pids = [];
  const mine = await openTerminal(w, ['sh', '-c', 'read word; echo "got $word"; exit 3']);
  try {
    const terminal = await openTerminal(other, ['sh', '-c', 'nohup sleep 999 & env -i sleep 998 & echo up; wait']);
    await terminal.waitFor('up');
    pids = other.processes().map(({ pid }) => pid);
    expect(pids.length).toBeGreaterThanOrEqual(5);
  } finally {
    await other.close();
  }
  for (const pid of pids) expect(await isRunning(pid)).toBe(false);
  expect(existsSync(other.root)).toBe(false);
  await mine.type('a; $b');
  await mine.press('Enter');
  expect(await mine.exit()).toBe(3);
  await mine.waitFor('got a; $b');
});
