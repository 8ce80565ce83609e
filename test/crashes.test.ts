import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasHistory, TASK } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { write } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { agentPid, BOTH, killDaemon, running, script } from './support/agent.ts';
import { jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { test } from './support/test.ts';

describe.for(BOTH)('on %s', (provider) => {
  const a = `${provider}/a`;

  test('the work goes on after a power cut and after the death of tmux, told once each time', async ({ w }) => {
    w.job.steps = 7;
    await w.addAccount(a);
    await w.startLong(a);
    await untilSteps(w, 2);
    const before = await w.session();
    await w.powerCut();
    await w.ok(['daemon', 'start']);
    await untilSteps(w, w.steps().length + 2);
    expect(countOf('continue', w.turns().at(-1))).toBe(1);

    w.job.steps = 1000;
    const { stdout } = await w.run('tmux', ['-S', before.tmux_socket, 'display', '-p', '#{pid}']);
    process.kill(Number(stdout), 'SIGKILL');
    await w.until('second continue', () => countOf('continue', w.turns().at(-1)) === 2, 60);
    w.job.steps = w.steps().length + 2;
    await jobFinishes(w);
    expect(hasHistory(w.turns().at(-1)) && countOf('continue', w.turns().at(-1))).toBe(2);
    expect(await w.session()).toMatchObject({ id: before.id, conversation: before.conversation });
  });

  test("a dead agent's command gets its grace and is then ended, and what it detached lives on", async ({ w }) => {
    w.configure('[long]\ncommand_grace_seconds = 3\n');
    w.job.steps = 1;
    await w.addAccount(a);
    script(
      w,
      { shell: 'setsid sleep 777 >/dev/null 2>&1 </dev/null & sleep 0.1' },
      { shell: 'sleep 3' },
      { shell: 'sleep 888; true' },
    );
    await w.startLong(a);
    await w.until('command', () => running(w, 'sleep 888'), 60);
    const killedAt = Date.now();
    process.kill(await agentPid(w), 'SIGKILL');
    await jobFinishes(w);
    const first = w.turns().find(({ at }) => at > killedAt);
    expect([running(w, 'sleep 888'), running(w, 'sleep 777')]).toEqual([false, true]);
    expect(w.briefing(first)).toMatch(/were ended.*\n- sleep 888[\s\S]*left running:\n- sleep 777/);
  });
});

test('a killed daemon is started again by a hook, a stopped one is not, and neither disturbs the agent', async ({
  w,
}) => {
  w.job.steps = 1000;
  await w.addAccount('claude/a');
  await w.addAccount('claude/b');
  await w.startLong('claude/a', [], { env: { MY_SECRET: 'hunter2-hunter2' } });
  await untilSteps(w, 1);
  const { pid, id } = await w.session();
  const status = () => w.json('daemon', 'status');

  await w.ok(['daemon', 'stop']);
  await untilSteps(w, w.steps().length + 2);
  expect(await status()).toEqual({ running: false, pid: null, url: null });
  await Promise.all([1, 2, 3].map(() => w.ok(['daemon', 'start'])));
  const killed = await killDaemon(w);
  await w.until('revived daemon', () => status().then((s) => s.running && s.pid !== killed), 60, 300);
  expect((await w.session()).pid).toBe(pid);
  expect(countOf('continue', w.turns().at(-1))).toBe(0);

  // A torn payload, a line that is no event and a torn transcript line are skipped.
  const dir = join(w.data, 'launches', `${id}-1`);
  write(join(dir, 'p.1'), '{"session_id":"x","hook_event');
  await w.run('sh', [
    '-c',
    `printf 'Stop p.1 -\\n\\377 nonsense\\n' >> ${dir}/events; for f in ${w.home}/.claude/projects/*/*.jsonl; do echo '{"type":' >> $f; done`,
  ]);
  await w.ok(['long', 'drain', '.']);
  await w.until('move', () => w.turns('claude/b').length > 0, 60);
  w.job.steps = w.steps().length + 1;
  await jobFinishes(w);
  expect((await status()).running).toBe(true);

  expect(statSync(join(w.data, 'sessions', `${id}.json`)).mode & 0o077).toBe(0);
  await w.ok(['long', 'stop', '.']);
  await w.until('clean-up', () => readdirSync(join(w.data, 'launches')).length === 0);
  expect((await w.run('grep', ['-rl', 'hunter2-hunter2', w.data])).stdout).toBe('');
  const log = readdirSync(join(w.data, 'logs'))
    .map((name) => readFileSync(join(w.data, 'logs', name), 'utf8'))
    .join('');
  expect(log).toContain('skipped a Stop payload');
  expect(log).not.toContain(TASK);
});

test('an agent that keeps dying is restarted a few times, and then the session needs the user', async ({ w }) => {
  await w.addAccount('claude/a');
  const real = (await w.run('sh', ['-c', 'command -v claude'])).stdout.trim();
  const broken = write(join(w.root, 'broken'), '');
  const wrapper = `#!/bin/sh\nif [ -n "$AIQ_LAUNCH" ] && [ -e ${broken} ]; then echo x >> ${broken}; echo 'libfoo.so is missing'; exit 3; fi\nexec ${real} "$@"\n`;
  write(join(w.root, 'bin/claude'), wrapper, 0o755);
  w.job.steps = 1;
  await w.startLong('claude/a');
  expect((await untilState(w, 'needs-you')).reason).toMatch(/status 3, 5 times in a row[\s\S]*libfoo.so is missing/);
  expect(readFileSync(broken, 'utf8')).toBe('x\n'.repeat(5));

  await w.run('rm', [broken]);
  await w.ok(['long', 'drain', '.']);
  await jobFinishes(w);
  expect(existsSync(broken)).toBe(false);
});

test('a daemon that dies while its only session waits is started again by the pane', async ({ w }) => {
  w.job.steps = 1;
  await w.addAccount('codex/a', { used: 100, resetsIn: 15 });
  await w.startLong('codex/a');
  await killDaemon(w);
  await jobFinishes(w);
});
