import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { endFamily } from './end-processes.ts';
import { PATIENT } from './fixtures/sandbox.ts';
import { membersOf, sight } from './process-family.ts';
import { identify, isAlive, sendSignal, USES_PROC } from './process-identity.ts';
import { listProcesses } from './processes.ts';
import { supervise } from './supervise.ts';

/** Runs a command in a Unix session of its own, as the vendors' CLIs do, and prints the pids of its shell and its program. */
const AGENT = `require('node:child_process').spawn('/bin/sh', ['-c', 'sleep 60 & echo $$ $!; wait'], { detached: true, stdio: 'inherit' })`;

function owned(pid: number) {
  const id = identify(pid);
  onTestFinished(() => void (isAlive(id) && sendSignal(pid, 'SIGKILL')));
  return id;
}

async function startAgent() {
  const command = { file: process.execPath, args: ['-e', AGENT], env: { PATH: process.env.PATH } };
  const run = supervise(command, { stdin: 'pipe', token: `test-${process.pid}-${performance.now()}` });
  onTestFinished(run.release);
  owned(run.child.pid);
  const pids = String(await once(run.child.stdout, 'data'))
    .trim()
    .split(' ');
  return { run, command: pids.map((pid) => owned(Number(pid))) };
}

async function crash(run): Promise<void> {
  run.child.kill('SIGKILL');
  await run.exited;
}

test("a living agent is ended with its command, and another agent's are left alone", async () => {
  const [one, other] = [await startAgent(), await startAgent()];
  await one.run.end();
  expect([one.run.family.root, ...one.command].map(isAlive)).toEqual([false, false, false]);
  expect([other.run.family.root, ...other.command].map(isAlive)).toEqual([true, true, true]);
});

test('the command of an agent that has crashed is found, and ended after its grace', async () => {
  const { run, command } = await startAgent();
  if (!USES_PROC) await expect.poll(() => run.family.seen?.groups, PATIENT).toEqual([command[0].pid]);
  await crash(run);
  const waitedFor = [];
  await run.end({
    until: () => (waitedFor.length > 0 ? 0 : Date.now() + 1000),
    onWaiting: async (commands) => void waitedFor.push(...commands),
  });
  expect(waitedFor).toEqual([`sleep 60 (pid ${command[1].pid})`]);
  expect(command.map(isAlive)).toEqual([false, false]);
});

test('an orphan that shows no token is known by its group, also once its shell has gone', async () => {
  const { run, command } = await startAgent();
  const family = { ...run.family, token: null, seen: await sight(run.family) };
  await crash(run);
  sendSignal(command[0].pid, 'SIGKILL');
  await endFamily({ ...family, seen: undefined });
  expect(isAlive(command[1])).toBe(true);
  await endFamily(family);
  expect(isAlive(command[1])).toBe(false);
});

test("a stranger that has since got a group's number is no orphan", async () => {
  const { pid } = owned(spawn('sleep', ['60'], { detached: true }).pid);
  const all = await listProcesses();
  const commandsIfSeen = (at: number) =>
    membersOf(all, { root: null, token: null, startedAt: Date.now() - 3_600_000, seen: { at, groups: [pid] } })
      .commands;
  expect(commandsIfSeen(Date.now())).toMatchObject([{ pid }]);
  expect(commandsIfSeen(Date.now() - 600_000)).toEqual([]);
});
