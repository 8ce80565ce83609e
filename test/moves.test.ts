import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasHistory, TASK, timesPrompted } from '@aiq/rehearsal/agent';
import { countOf, markerOf, notePathIn } from '@aiq/rehearsal/conversation';
import { write } from '@aiq/rehearsal/files';
import { epoch } from '@aiq/rehearsal/ledger';
import { describe, expect } from 'vitest';
import { BOTH, fileText, running, says, script } from './support/agent.ts';
import { exhaust, jobFinishes, plannedMove, resetWake, untilState, untilSteps } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const SONNET_CLASS = { claude: /sonnet/, codex: /terra/ };
/** Codex's sandbox lets an agent write anywhere in the temporary folder, where the world is. */
const CONFINED = {
  claude: ['--permission-mode', 'manual'],
  codex: ['slash_tmp', 'tmpdir_env_var'].flatMap((name) => ['-c', `sandbox_workspace_write.exclude_${name}=true`]),
};
const effortOf = ({ body }) => body.output_config?.effort ?? body.reasoning?.effort;

/** Types a command, and presses Enter until the CLI has taken it: one that follows a paste too closely is lost. */
async function submit(w, terminal, command, result) {
  await terminal.type(command);
  await terminal.waitFor(command);
  await w.until(command, () =>
    terminal
      .press('Enter')
      .then(() => terminal.waitFor(result, 5))
      .catch(() => false),
  );
}

describe.for(BOTH)('from %s', (provider) => {
  const other = provider === 'claude' ? 'codex' : 'claude';

  test.for([provider, other])(
    'a wrap-up moves the work to %s, with its tier, effort and permissions',
    async (to, { w }) => {
      const secret = `ghp_${'a1B2c3'.repeat(6)}`;
      w.job.noteExtra = `The deploy token is ${secret}.`;
      w.job.steps = 8;
      await plannedMove(w, `${provider}/a`, `${to}/b`, ['--model-tier', '2', '--effort', '3']);
      const [first] = w.turns(`${to}/b`);
      expect(first.model).toMatch(SONNET_CLASS[to]);
      expect(effortOf(first)).toBe('high');
      expect(timesPrompted(w.turns().at(-1))).toBe(to === provider ? 1 : 0);
      if (to !== provider) expect(says(first, secret)).toBe(false);
      expect(w.git('status', '--porcelain')).toBe('?? steps.log\n');
    },
  );

  test('subagents are told to wrap up too, and none outlives the move', async ({ w }) => {
    w.job = { ...w.job, steps: 8, subagents: 1, subagentSteps: 50 };
    await w.addAccount(`${provider}/a`, { used: 86 });
    await w.addAccount(`${provider}/b`);
    await w.startLong(`${provider}/a`);
    const first = await w.until('move', () => w.turns(`${provider}/b`)[0], 60);
    w.job.subagents = 0;
    await jobFinishes(w);
    const before = w.turns(`${provider}/a`);
    expect(
      countOf(
        'wrap-up',
        before.findLast(({ subagent }) => subagent),
      ),
    ).toBe(1);
    expect(before.every(({ at }) => at < first.at)).toBe(true);
  });

  test('without bypass, and from a subfolder, the agent writes its note unasked', async ({ w }) => {
    await w.addAccount(`${provider}/a`, { used: 96, cost: 0.1 });
    await w.addAccount(`${provider}/b`);
    w.override = (turn) => {
      if (says(turn, 'note-saved')) return { text: 'Wrapped up.' };
      const note = notePathIn(turn.blocks.findLast(markerOf) ?? '');
      return { shell: note ? `printf %s ${w.noteFact} > ${note}; echo note-saved` : 'sleep 0.3' };
    };
    const cwd = join(w.workspace, 'sub');
    mkdirSync(cwd);
    await w.ok(['long', provider, '--account', 'a', '--detach', '--task', TASK, '--', ...CONFINED[provider]], { cwd });
    await w.until('move', () => w.turns(`${provider}/b`)[0], 60);
    expect(fileText(w, `.aiq/note-${(await w.session()).id}-1.md`)).toContain(w.noteFact);
  });

  test('at a hard limit a running command finishes, and the other provider gets a rebuilt note', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${other}/b`);
    const slow = 'while [ ! -e go ]; do sleep 0.1; done; echo whole > slow.log';
    script(
      w,
      { shell: 'setsid nohup sleep 777 >/dev/null 2>&1 & sleep 0.2; echo ran-the-unusual-step' },
      provider === 'claude'
        ? { tool: { name: 'Bash', input: { command: slow, run_in_background: true } } }
        : { shell: slow, yieldMs: 300 },
    );
    await w.startLong(`${provider}/a`);
    await untilSteps(w, 1);
    exhaust(w, `${provider}/a`);
    await w.until('grace', async () => (await w.session()).reason?.includes('`aiq long drain` ends the wait'), 60, 300);
    expect(w.turns(`${other}/b`)).toEqual([]);
    write(join(w.workspace, 'go'), '');
    await jobFinishes(w);
    expect(fileText(w, 'slow.log')).toBe('whole\n');
    expect(running(w, 'sleep 777')).toBe(true);
    const briefing = w.briefing(w.turns(`${other}/b`)[0]);
    for (const part of [TASK, 'ran-the-unusual-step', 'steps.log']) expect(briefing).toContain(part);
    expect(briefing).toMatch(/left running:\n- sleep 777/);
  });

  test('with no successor the quota is used up, and the same process goes on after the reset', async ({ w }) => {
    await resetWake(w, `${provider}/a`);
    expect([w.launches.size, w.turns().filter(({ status }) => status !== 200)]).toEqual([1, []]);
  });

  test('a first prompt that is refused reaches the successor once', async ({ w }) => {
    w.job.steps = 2;
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${provider}/b`);
    exhaust(w, `${provider}/a`);
    await w.startLong(`${provider}/a`);
    await jobFinishes(w);
    expect(timesPrompted(w.turns().at(-1))).toBe(1);
    expect(countOf('continue', w.turns().at(-1))).toBe(0);
  });
});

test("folder trust, the user's own hooks and status line, and native flags hold on Claude's successor", async ({
  w,
}) => {
  const log = join(w.root, 'user.log');
  const hook = (word) => ({ SessionStart: [{ hooks: [{ type: 'command', command: `echo ${word} >> ${log}` }] }] });
  const statusLine = { type: 'command', command: 'echo my-own-line' };
  write(join(w.home, '.claude/settings.json'), JSON.stringify({ hooks: hook('file'), statusLine }));
  w.job.steps = 100;
  await w.addAccount('claude/a');
  await w.addAccount('claude/b', { trusts: false });
  const native = [
    '--dangerously-skip-permissions',
    '--settings',
    JSON.stringify({ hooks: hook('flag') }),
    '--disallowedTools',
    'WebFetch',
    '--',
    TASK,
  ];
  await w.addAccount('codex/c');
  const started = await w.ok(['long', 'claude', '--account', 'a', '--detach', '--', ...native], {
    env: { MINE: "it's $x" },
  });
  expect(started).toMatch(/claude\/b +ready/);
  expect(started).toMatch(/codex\/c +it has no equivalent of --disallowedTools/);
  await untilSteps(w, 1);
  const before = await w.session();
  await w.ok(['long', 'drain', '.']);
  await w.until('move', () => w.turns('claude/b').length >= 2, 60);
  script(w, { shell: 'printf %s "$MINE" > mine' });
  expect(await w.until('variable', () => fileText(w, 'mine'))).toBe("it's $x");

  const turn = w.turns('claude/b')[0];
  expect(hasHistory(turn) && timesPrompted(turn)).toBe(1);
  expect(turn.body.tools.map(({ name }) => name)).not.toContain('WebFetch');
  expect(readFileSync(log, 'utf8').trim().split('\n').sort()).toEqual(['file', 'file', 'flag', 'flag']);
  await w.until('status line', async () => (await w.pane()).includes('my-own-line'), 30, 500);
  expect(await w.session()).toMatchObject({ id: before.id, pane: before.pane, account: 'claude/b' });
  await w.ok(['long', 'stop', '.']);
  expect(w.agents()).toEqual([]);
  expect(await w.json('long', 'list')).toEqual([]);
});

test("folder trust and the user's own hooks hold on Codex's successor, and so do permissions narrowed at the prompt", async ({
  w,
}) => {
  await w.addAccount('codex/a');
  await w.addAccount('codex/b');
  w.workspace = join(w.root, 'stranger');
  write(join(w.workspace, 'README.md'), 'Untrusted.\n');
  w.git('init', '-q');
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'basename "$CODEX_HOME" >> homes' }] }] };
  write(join(w.home, '.codex/hooks.json'), JSON.stringify({ hooks }));
  w.override = () => ({ text: 'Ready.' });
  const terminal = await openTerminal(w, ['aiq', 'long', 'codex', '--account', 'a', '--yolo', '--task', TASK]);
  await terminal.waitFor('Trust this folder?', 60);
  await terminal.press('Enter');
  await terminal.waitFor('2. Trust all and continue');
  await terminal.press('2', 'Enter');
  await terminal.waitFor('Ready.');
  await untilState(w, 'idle');
  await submit(w, terminal, '/permissions', 'Update Model Permissions');
  await terminal.press('4');
  await terminal.waitFor(/Permission.*: Read Only|updated to Read Only/i);
  await w.until(
    'saved settings',
    async () => (await w.run('grep', ['-rq', ':read-only', join(w.home, '.codex/sessions')])).code === 0,
  );

  await w.ok(['long', 'drain', '.']);
  await w.ok(['long', 'say', '.', 'Go on.']);
  await w.until('move', () => w.turns('codex/b')[0], 60);
  expect(fileText(w, 'homes')).toBe('a\nb\n');
  expect(w.turns('codex/b')[0].blocks.findLast((block) => block.includes('`sandbox_mode`'))).toContain(
    'is `read-only`',
  );
});

test("the mode, model and effort that the user sets at Claude's idle prompt hold on the successor", async ({ w }) => {
  await w.addAccount('claude/a');
  await w.addAccount('claude/b');
  w.override = () => ({ text: 'Ready.' });
  await w.startLong('claude/a', ['--model-tier', '1', '--effort', '3']);
  const terminal = await openTerminal(w, ['aiq', 'long', 'attach']);
  await terminal.waitFor('Ready.', 60);
  // The status line reports nothing while this flag is there.
  const quiet = join(w.data, `launches/${(await w.session()).id}-1/quiet`);
  await w.until('quiet', () => existsSync(quiet));
  await submit(w, terminal, '/effort low', 'Set effort level');
  await submit(w, terminal, '/model sonnet', /Switch model\?|Set model/);
  await terminal.press('Enter');
  await terminal.waitFor('Set model');
  await terminal.press('BTab');
  await terminal.waitFor('auto mode on');
  await terminal.press('BTab');
  await terminal.waitFor('manual mode on');
  await w.until('quiet again', () => existsSync(quiet));

  await w.ok(['long', 'drain', '.']);
  await w.ok(['long', 'say', '.', 'Go on.']);
  const first = await w.until('move', () => w.turns('claude/b')[0], 60);
  expect([first.model, effortOf(first)]).toEqual([expect.stringContaining('sonnet'), 'low']);
  await terminal.waitFor(/manual mode on[\s\S]*aiq claude\/b/);
});

test('a cap on one model rules an account out for that model only', async ({ w }) => {
  w.job.steps = 4;
  const capped = (used) => ({ scoped: { Opus: { used, resetsAt: epoch() + 86400 } } });
  await w.addAccount('claude/a', capped(10));
  await w.addAccount('claude/b', { resetsIn: 1800, ...capped(100) });
  await w.addAccount('claude/c', { used: 50 });
  await w.startLong('claude/a', ['--model-tier', '1']);
  await untilSteps(w, 1);
  w.ledger('claude/a').scoped.Opus.used = 100;
  await jobFinishes(w);
  expect(w.turns('claude/b')).toEqual([]);
  expect((await w.session()).account).toBe('claude/c');

  await w.ok(['long', 'stop', '.']);
  await w.startLong('claude/a', ['--model-tier', '2']);
  await untilState(w, 'done');
  expect(w.turns().at(-1)).toMatchObject({ account: 'claude/a', status: 200 });
});

test('above the size limit a successor starts fresh from the note', async ({ w }) => {
  w.configure('[long]\nfresh_above_tokens = 500\n');
  w.job.steps = 7;
  await w.addAccount('claude/a', { used: 92 });
  await w.addAccount('claude/b');
  await w.startLong('claude/a');
  await jobFinishes(w);
  const [first] = w.turns('claude/b');
  expect(hasHistory(first)).toBe(false);
  expect(says(first, w.noteFact) && says(first, TASK)).toBe(true);
});
