/** What the user has set in a CLI means the same under aiq. Each case has the bare CLI as its control. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TASK } from '@aiq/rehearsal/agent';
import { attempt, write, writeJson } from '@aiq/rehearsal/files';
import type { Reply } from '@aiq/rehearsal/vendor';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { BOTH, fileText, script } from './support/agent.ts';
import { addTask, answerOn, resultOf, showTask, untilTask } from './support/queue.ts';
import { test } from './support/test.ts';

const setClaude = (w: World, settings: object): string =>
  write(
    join(w.home, '.claude/settings.json'),
    JSON.stringify({ skipDangerousModePermissionPrompt: true, ...settings }),
  );
const homes = (w: World) => ({ CLAUDE_CONFIG_DIR: join(w.data, 'claude/a'), CODEX_HOME: join(w.data, 'codex/a') });
const untilDone = (w: World) => w.until('end of the job', async () => (await w.session())?.state === 'done', 60, 500);

/** Claude Code on a terminal, with no aiq. */
async function bareClaude(w: World, ...args: string[]) {
  const tmux = (...words: string[]) =>
    w.run('tmux', ['-u', '-f', '/dev/null', '-S', join(w.root, 'bare'), ...words], { env: homes(w) });
  await tmux('new-session', '-d', '-x', '160', '-y', '40', 'claude', '--dangerously-skip-permissions', ...args);
  const shows = (text: string) => w.until(text, async () => (await tmux('capture-pane', '-p')).stdout.includes(text));
  return { shows, close: () => tmux('kill-server') };
}

test("a plugin's Stop hook that always sends the agent back is cut off as early as without aiq", async ({ w }) => {
  await w.addAccount('claude/a');
  const plugin = join(w.root, 'plugin');
  writeJson(join(plugin, '.claude-plugin/plugin.json'), { name: 'broken' });
  writeJson(join(plugin, 'hooks/hooks.json'), {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo Again. >&2; exit 2' }] }] },
  });
  w.override = () => ({ text: 'Finished.' });
  await w.run('claude', ['--plugin-dir', plugin, '-p', 'Hello.'], { env: homes(w) });
  const bare = w.turns().length;
  expect(bare).toBeGreaterThan(2);

  await w.ok(['long', 'claude', '--detach', '--yolo', '--', '--plugin-dir', plugin]);
  await w.ok(['long', 'say', '.', 'Hello.']);
  await w.until(
    'end of the loop',
    async () => w.turns().length > bare + 2 && (await w.session())?.state === 'idle',
    60,
    500,
  );
  expect(w.turns().length - bare).toBeLessThanOrEqual(bare);
});

test('a slow status line is shown, and runs no more often than it asks', async ({ w }) => {
  await w.addAccount('claude/a');
  const log = join(w.root, 'runs');
  const runs = () => attempt(() => readFileSync(log, 'utf8').length, 0);
  setClaude(w, {
    statusLine: { type: 'command', command: `echo >> ${log}; sleep 1.5; echo my-own-line`, refreshInterval: 300 },
  });
  const runsAtRest = async () => {
    const before = runs();
    await sleep(5000);
    return runs() - before;
  };
  const bare = await bareClaude(w);
  await bare.shows('my-own-line');
  // What the CLI learns just after its start may call for one more run.
  expect(await runsAtRest()).toBeLessThanOrEqual(1);
  await bare.close();

  await w.ok(['long', 'claude', '--detach', '--yolo']);
  await w.until('status line', async () => (await w.pane()).includes('my-own-line'), 30, 500);
  expect(await runsAtRest()).toBeLessThanOrEqual(1);
});

const FORBIDDEN = ['touch denied', 'true && X=1 touch denied again', 'mkdir -p denied.d'];
const tries = (): Reply[] =>
  [...FORBIDDEN, 'echo touch denied > allowed; touch denied-not'].map((shell) => ({ shell }));

function expectRulesHeld(w: World): void {
  expect(w.git('status', '--porcelain', '--', ':!steps.log')).toBe('?? allowed\n?? denied-not\n');
  expect(attempt(() => rmSync(join(w.workspace, 'denied.d'), { recursive: true }) ?? 'made')).toBeUndefined();
  w.git('clean', '-fq');
}

for (const [from, to] of [BOTH, BOTH.toReversed()] as [string, string][]) {
  test(`commands that are forbidden in ${from} stay so on ${to}, in a session and in the queue`, async ({ w }) => {
    for (const provider of BOTH) await w.addAccount(`${provider}/a`);
    if (from === 'claude')
      setClaude(w, {
        permissions: { deny: ['Bash(touch denied:*)', 'Bash(mkdir * denied.d)', 'WebFetch', 'EnterPlanMode'] },
      });
    else
      write(
        join(w.home, '.codex/rules/own.rules'),
        ['["touch", "denied"]', '["mkdir", ["-p", "-v"]]']
          .map((words) => `prefix_rule(\n  pattern = ${words},\n  decision = "forbidden",\n)\n`)
          .join(''),
      );
    // Codex's own rules do not see through an assignment.
    script(w, ...tries().toSpliced(1, from === 'codex' ? 1 : 0), { text: 'Tried.' });
    await w.run(
      from,
      from === 'claude' ? ['--dangerously-skip-permissions', '-p', 'Try.'] : ['exec', '--yolo', 'Try.'],
      { env: homes(w) },
    );
    expectRulesHeld(w);

    w.job.steps = 0;
    const replies = tries();
    w.override = ({ account }) => {
      if (account === `${to}/a`) return replies.shift();
      w.ledger(account).fiveHour.used = 100;
      return { shell: 'true' };
    };
    await w.ok(['long', from, '--detach', '--yolo', '--task', TASK]);
    await untilDone(w);
    expectRulesHeld(w);
    await w.ok(['long', 'stop', '.']);

    script(w, ...tries(), answerOn(`${to}/a`, resultOf('complete', 'Tried.')));
    await untilTask(w, await addTask(w, TASK, '--yolo', '--tool', `${to},${from}`), 'done');
    expectRulesHeld(w);
  }, 180_000);
}

test('a rule that Codex cannot enforce rules it out unless it is named, and the sandbox enforces more', async ({
  w,
}) => {
  for (const provider of BOTH) await w.addAccount(`${provider}/a`);
  const file = setClaude(w, { permissions: { deny: ['Read(./.env)', 'Read(./vault/**)'] } });
  const start = async (...flags: string[]) => {
    const said = await w.ok(['long', 'claude', '--detach', ...flags]);
    await w.ok(['long', 'stop', '.']);
    return said;
  };
  expect(await start('--yolo')).toContain(`it cannot enforce Read(./.env) in ${file}`);
  expect(await start('--yolo', '--providers', 'claude,codex')).toMatch(/codex\/a +ready/);
  await w.ok(['queue', 'pause']);
  expect(await w.ok(['queue', 'add', TASK, '--yolo'])).toContain('codex is used only if --tool names it');
  expect((await showTask(w, '.')).tools).toEqual(['claude']);
  await w.ok(['queue', 'cancel', '.']);
  if (process.platform !== 'linux') return;

  for (const name of ['.env', 'app/.env', 'vault/key']) write(join(w.workspace, name), 'planted-secret');
  script(
    w,
    { shell: 'cat README.md .env app/.env vault/key > seen', yieldMs: 30_000 },
    answerOn('codex/a', resultOf('complete', 'Read.')),
  );
  await w.ok(['queue', 'resume']);
  await untilTask(w, await addTask(w, TASK, '--sandbox', '--tool', 'codex,claude'), 'done');
  expect(fileText(w, 'seen')).toBe('A project.\n');
}, 120_000);

test('a detached start that would stop at a dialog is refused, with the file or the folder to see to', async ({
  w,
}) => {
  for (const provider of BOTH) await w.addAccount(`${provider}/a`);
  const refusal = async (provider: string, cwd = w.workspace) => {
    const { code, stderr } = await w.aiq(['long', provider, '--detach', '--yolo', '--task', TASK], { cwd });
    expect(code, stderr).toBe(78);
    return stderr;
  };
  const file = write(join(w.workspace, '.claude/settings.json'), '{"cleanupPeriodDays":"never"}');
  const bare = await bareClaude(w);
  await bare.shows('Settings Error');
  await bare.close();
  expect(await refusal('claude')).toContain(`${file}, which has a bad value for cleanupPeriodDays`);
  write(file, '{"model":');
  expect(await refusal('claude')).toContain(file);
  const config = write(join(w.workspace, '.codex/config.toml'), 'model = \n');
  expect(await refusal('codex')).toContain(config);

  const stranger = join(w.root, 'stranger');
  w.git('clone', '-q', '.', stranger);
  for (const provider of BOTH) expect(await refusal(provider, stranger)).toContain(`trust ${stranger}`);
  expect(await w.json('long', 'list')).toEqual([]);
});
