/** Usage: npm run soak -- [MOVES] [SEED]     Moves one real session again and again, killing things at random. Linux only. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '@aiq/rehearsal/files';
import fc from 'fast-check';
import { createWorld } from '../support/checkout.ts';
import { jobFinishes } from '../support/checks.ts';
import { reportFailure } from './failure.ts';

const [moves = 200, seed = 1] = process.argv.slice(2).map(Number);
const ACCOUNTS = ['claude/a', 'claude/b', 'codex/c', 'codex/d'];
const FAULTS = ['none', 'none', 'none', 'daemon', 'daemon', 'agent', 'tmux', 'power'] as const;
const rounds = fc.sample(
  fc.record({ fault: fc.constantFrom(...FAULTS), afterMs: fc.nat(1500), hard: fc.boolean(), next: fc.nat(2) }),
  { seed, numRuns: moves, unbiased: true },
);

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const w = await createWorld({ sample: true, keepRequests: 50 });
const daemonPid = () => Number(readFileSync(join(w.data, 'daemon.pid'), 'utf8'));
const kill = (pid: number | undefined) => pid && attempt(() => process.kill(pid, 'SIGKILL'));

async function strike(fault: (typeof FAULTS)[number]): Promise<void> {
  if (fault === 'daemon') kill(daemonPid());
  if (fault === 'agent') kill(w.agents()[0]?.pid);
  if (fault === 'tmux') kill(w.processes().find(({ command }) => /tmux.* new-session /.test(command))?.pid);
  if (fault === 'power') await w.powerCut();
  // As the service manager would.
  if (fault === 'daemon' || fault === 'power') await w.ok(['daemon', 'start']);
}

/** What must not grow. The database keeps each move's history on purpose, and is listed apart. */
function measure() {
  const kilobytes = (...args: string[]) =>
    Number.parseInt(
      execFileSync('du', ['-skc', ...args], { cwd: w.data, encoding: 'utf8' })
        .trim()
        .split('\n')
        .at(-1) ?? '',
      10,
    );
  return {
    rssMb: Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${daemonPid()}/status`, 'utf8'))?.[1]) / 1024),
    openFiles: readdirSync(`/proc/${daemonPid()}/fd`).length,
    processes: w.processes().length,
    workingKb: kilobytes('launches', 'sessions', join(w.workspace, '.aiq')),
    databaseKb: kilobytes('aiq.db', 'aiq.db-wal'),
  };
}

/** Leaves one account to go to, and takes the current one away: by a drain, or by its limit. */
async function push(from: string, to: string, hard: boolean): Promise<void> {
  w.ledger(to).fiveHour = { used: 0, resetsAt: Math.floor(Date.now() / 1000) + 3600 };
  await w.ok(['account', 'enable', to]);
  // A reset that is close keeps a bench short. Only Codex is limited, since Claude caches its readings for a minute.
  if (hard && from.startsWith('codex') && to.startsWith('codex'))
    w.ledger(from).fiveHour = { used: 100, resetsAt: Math.floor(Date.now() / 1000) + 4 };
  else await w.ok(['account', 'disable', from]);
}

try {
  w.job = { ...w.job, steps: Infinity, stepSeconds: 0.1 };
  for (const account of ACCOUNTS) await w.addAccount(account, { cost: 0.01 });
  for (const account of ACCOUNTS.slice(1)) await w.ok(['account', 'disable', account]);
  let current = 'claude/a';
  await w.startLong(current);
  const samples: ReturnType<typeof measure>[] = [];
  for (const [index, { fault, afterMs, hard, next }] of rounds.entries()) {
    const to = ACCOUNTS.filter((account) => account !== current)[next] ?? current;
    await push(current, to, hard);
    await sleep(afterMs);
    // The second half spares the daemon, so that a leak in it would have time to show.
    await strike(index >= moves / 2 && (fault === 'daemon' || fault === 'power') ? 'none' : fault);
    // A limited account is back within seconds, and would be a fair place to return to.
    await w.ok(['account', 'disable', current]);
    const since = Date.now();
    await w.until(
      `move ${index + 1} to ${to} (${fault})`,
      () => w.turns(to).filter(({ at }) => at > since).length >= 3,
      120,
    );
    current = to;
    samples.push(measure());
    if ((index + 1) % 10 === 0)
      console.log(`move ${index + 1}, step ${w.steps().length}`, JSON.stringify(samples.at(-1)));
  }
  w.job.steps = w.steps().length + 2;
  await jobFinishes(w);

  const median = (key: keyof (typeof samples)[number], from: number, to: number) => {
    const values = samples
      .slice(from * moves, to * moves)
      .map((sample) => sample[key])
      .sort((a, b) => a - b);
    return values[values.length >> 1] ?? 0;
  };
  for (const key of ['rssMb', 'openFiles', 'processes', 'workingKb'] as const) {
    const [early, late] = [median(key, 0.6, 0.75), median(key, 0.85, 1)];
    assert.ok(late <= early * 1.15 + 4, `${key} grew from ${early} to ${late}`);
  }
  console.log(`Passed: ${moves} moves and ${w.job.steps} steps, each step once, with seed ${seed}.`);
} catch (error) {
  await reportFailure(w, seed, error);
} finally {
  await w.close({ keep: process.exitCode === 1 && Boolean(process.env.KEEP) });
}
