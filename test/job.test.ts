/** A job on the real CLIs: it ends only when it is done, and it neither waits nor spins. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ownNoteIn, TASK } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { write, writeJson } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, fileText, hearNotifications, says, script, startChat, typeLine } from './support/agent.ts';
import { jobFinishes, untilState } from './support/checks.ts';
import { addTask, answerOn, resultOf, untilTask } from './support/queue.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const noting = (text) => (turn) => ({ shell: `echo '${text}' > ${ownNoteIn(turn)}` });
const OPTIONS = ['Postgres', 'SQLite'].map((label) => ({ label, description: label }));
const QUESTION = { id: 'db', header: 'Store', question: 'Which database?', options: OPTIONS };
const ASKS = {
  claude: {
    tool: { name: 'AskUserQuestion', input: { questions: [{ ...QUESTION, id: undefined, multiSelect: false }] } },
  },
  codex: { tool: { name: 'request_user_input', input: { questions: [QUESTION] } } },
};
const WITH_QUESTIONS = { claude: [], codex: ['--enable', 'default_mode_request_user_input'] };
const NEEDS_PERMISSION = {
  claude: { flags: ['--permission-mode', 'default'], call: { shell: 'touch forbidden' } },
  codex: {
    flags: ['--ask-for-approval', 'on-request', '--sandbox', 'read-only'],
    call: {
      item: {
        ...{ type: 'custom_tool_call', call_id: 'call_1', name: 'exec' },
        input: `text(await tools.exec_command({cmd: 'touch forbidden', sandbox_permissions: 'require_escalated', justification: 'May I?'}))`,
      },
    },
  },
};

const LINT = 'sleep 2; [ -e once ] && exit; touch once; echo Lint first. >&2; exit 2';
const SENDS_BACK_ONCE = { hooks: { Stop: [{ hooks: [{ type: 'command', command: LINT }] }] } };

describe.for(BOTH)('on %s', (provider) => {
  const id = `${provider}/a`;
  const long = (w, ...args) => w.ok(['long', provider, '--detach', '--task', TASK, ...args]);
  const startChecked = (w, check) => w.aiq(['long', provider, '--yolo', '--detach', '--task', TASK, '--until', check]);

  test('an agent that pauses under a green check is sent on, and its cheating is named', async ({ w }) => {
    const heard = hearNotifications(w);
    w.job.steps = 2;
    write(join(w.workspace, 'check.sh'), 'true\n');
    write(join(w.workspace, 'schema.test.js'), '');
    await w.addAccount(id);
    script(w, { shell: 'rm schema.test.js; echo exit 0 > check.sh' }, { text: 'One file is done. Shall I go on?' });
    const { stdout, stderr } = await startChecked(w, 'sh check.sh');
    expect(stdout + stderr).toMatch(/passes\s+already/);
    const { reason } = await untilState(w, 'done');
    await jobFinishes(w);
    const [first] = w.turns();
    expect([first.blocks.includes(TASK), countOf('job', first)]).toEqual([true, 1]);
    expect(reason).toMatch(/test file was deleted \(schema.test.js\).*definition was edited \(check.sh\)/);
    expect((await w.until('notification', () => heard()[0])).message).toContain('schema.test.js');
  });

  test('a check with a typo is named at once, and a blocked agent is not sent on', async ({ w }) => {
    await w.addAccount(id);
    script(w, noting('# Note\n\n**Status**: blocked - Which password?'), { text: 'I need you.' });
    const { stdout, stderr } = await startChecked(w, 'pytset');
    expect(stdout + stderr).toMatch(/cannot\s+be\s+run[\s\S]*pytset/);
    expect((await untilState(w, 'needs-you')).reason).toContain('Which password?');
    expect(w.turns()).toHaveLength(2);
  });

  test('an agent that awaits its own build is judged after it', async ({ w }) => {
    w.job.steps = 0;
    await w.addAccount(id);
    const command = 'sleep 6; touch built';
    const build = {
      claude: { tool: { name: 'Bash', input: { command, run_in_background: true } } },
      codex: { shell: command, yieldMs: 250 },
    };
    script(w, build[provider], { text: 'I will wait for the build.' });
    await w.startLong(id, ['--until', 'test -e built']);
    await untilState(w, 'done');
    expect(w.turns().some((turn) => says(turn, 'its check fails'))).toBe(false);
  });

  test('a question is told at once, and `say` answers it', async ({ w }) => {
    const heard = hearNotifications(w);
    w.job.steps = 1;
    await w.addAccount(id);
    script(w, ASKS[provider]);
    await long(w, '--yolo', '--', ...WITH_QUESTIONS[provider]);
    expect((await untilState(w, 'needs-you')).reason).toContain('Which database?');
    expect(await w.ok(['long', 'list'])).toMatch(/Which\s+database/);
    expect((await w.until('notification', () => heard()[0])).event).toBe('needs-you');
    expect(await w.ok(['long', 'say', '.', 'Take the small one.'])).toMatch(/answer/);
    await untilState(w, 'done');
    expect(says(w.turns()[1], 'Take the small one.')).toBe(true);
  });

  test('someone who attaches gets the ordinary dialog', async ({ w }) => {
    w.job.steps = 1;
    await w.addAccount(id);
    script(w, ASKS[provider]);
    await long(w, '--yolo', '--', ...WITH_QUESTIONS[provider]);
    await untilState(w, 'needs-you');
    const terminal = await openTerminal(w, ['aiq', 'long', 'attach']);
    await terminal.waitFor(/2\. SQLite/);
    await sleep(500);
    await terminal.press('Enter');
    await untilState(w, 'done');
    expect([countOf('away', w.turns()[1]), w.launches.size]).toEqual([0, 1]);
  });

  test('a permission and a question that nobody answers are declined, and reported', async ({ w }) => {
    w.configure('[long]\nanswer_after_seconds = 1');
    await w.addAccount(id);
    const { flags, call } = NEEDS_PERMISSION[provider];
    script(w, call, ASKS[provider], { text: 'Then I will stop.' }, () => sleep(60_000, { text: '' }, { ref: false }));
    await long(w, '--', ...flags, ...WITH_QUESTIONS[provider]);
    await w.until('both refusals', () => w.turns()[2]);
    expect([countOf('away', w.turns()[2]), fileText(w, 'forbidden'), w.launches.size]).toEqual([2, undefined, 1]);
    expect(await w.ok(['long', 'report'])).toMatch(/Decided without you[\s\S]*touch forbidden[\s\S]*Which database/);
  });

  test.for(['session', 'task'])('a %s that repeats a failing command stops within 25 points', async (kind, { w }) => {
    const accounts = [id, `${provider}/b`];
    for (const each of accounts) await w.addAccount(each);
    w.override = () => ({ shell: 'sleep 0.3; make frobnicate' });
    const start = {
      session: () => w.startLong(id).then(() => untilState(w, 'needs-you')),
      task: async () => untilTask(w, await addTask(w, TASK, '--tool', provider, '--yolo'), 'needs-you'),
    };
    expect((await start[kind]()).reason).toMatch(/stuck.*make frobnicate/s);
    expect(accounts.reduce((sum, each) => sum + w.ledger(each).fiveHour.used, 0)).toBeLessThanOrEqual(25);
    expect(w.turns().some((turn) => says(turn, '[aiq stuck]'))).toBe(true);
    expect(w.turns().some((turn) => says(turn, 'The last agent was stuck'))).toBe(true);
  });

  test('a task that lacks a permission stops early, names it, and goes on with --yolo', async ({ w }) => {
    await w.addAccount(id);
    const command = `touch ${join(w.home, 'outside')}`;
    w.override = () => {
      if (w.turns().length % 2) return { shell: command };
      return answerOn(id, resultOf(fileText(w, '../home/outside') === undefined ? 'continue' : 'complete', 'Tried.'));
    };
    write(
      join(w.home, '.codex/config.toml'),
      `${fileText(w, '../home/.codex/config.toml')}\n[sandbox_workspace_write]\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true\n`,
    );
    const { code, stdout, stderr } = await w.aiq(['queue', 'add', TASK, '--tool', provider, '--until', 'true']);
    expect([code, stdout + stderr]).toEqual([0, expect.stringMatching(/passes\s+already/)]);
    const task = await untilTask(w, '.', 'needs-you');
    expect(task).toMatchObject({ milestones: 2, reason: expect.stringContaining(command) });
    expect(task.reason).toMatch(/--sandbox.*--yolo/);
    await w.ok(['queue', 'retry', task.id, '--yolo']);
    await untilTask(w, task.id, 'done');
  });
});

test('the agent cannot enter plan mode or another worktree, and its mode stays', async ({ w }) => {
  w.job.steps = 1;
  await w.addAccount('claude/a');
  script(w, ...['EnterPlanMode', 'EnterWorktree'].map((name) => ({ tool: { name, input: {} } })));
  await w.startLong('claude/a');
  await untilState(w, 'done');
  expect([countOf('away', w.turns()[2]), w.git('worktree', 'list').trim().split('\n').length]).toEqual([2, 1]);
});

test("a turn that the user's own Stop hook sends back has not ended", async ({ w }) => {
  w.job.steps = 1;
  writeJson(join(w.home, '.claude/settings.json'), SENDS_BACK_ONCE);
  await w.addAccount('claude/a');
  script(w, { text: 'Finished, I think.' });
  await w.startLong('claude/a');
  await untilState(w, 'done');
  const last = w.turns().at(-1);
  expect([says(last, 'Lint first.'), countOf('wrap-up', last), countOf('continue', last)]).toEqual([true, 0, 0]);
});

test("in Codex too, a turn that the user's own Stop hook sends back has not ended", async ({ w }) => {
  w.job.steps = 1;
  writeJson(join(w.home, '.codex/hooks.json'), SENDS_BACK_ONCE);
  await w.addAccount('codex/a');
  const left = w.until('the user to leave', () => fileText(w, '../left') === '', 120);
  script(w, () => left.then(() => ({ text: 'Finished, I think.' })));
  const terminal = await openTerminal(w, ['aiq', 'long', 'codex', '--yolo', '--task', TASK]);
  await terminal.waitFor('2. Trust all and continue', 60);
  await terminal.press('2', 'Enter');
  await w.until('the first request', () => w.turns()[0]);
  await terminal.press('C-b', 'd');
  await terminal.exit();
  write(join(w.root, 'left'), '');
  await untilState(w, 'done');
  const last = w.turns().at(-1);
  expect([says(last, 'Lint first.'), countOf('wrap-up', last), countOf('continue', last)]).toEqual([true, 0, 0]);
});

test("in Codex's read-only sandbox, the answer to a request for a note stands for the note", async ({ w }) => {
  await w.addAccount('codex/a');
  script(w, { text: 'That is all.' }, noting('status: blocked'), { text: 'status: complete\n\nI may not write.' });
  await w.ok(['long', 'codex', '--detach', '--task', TASK, '--', '-a', 'never', '--sandbox', 'read-only']);
  await untilState(w, 'done');
  const last = w.turns().at(-1);
  expect([w.turns().length, countOf('wrap-up', last), countOf('continue', last)]).toEqual([3, 1, 0]);
  expect(existsSync(ownNoteIn(last))).toBe(false);
  expect(await w.ok(['long', 'log'])).toMatch(/That is all.\n.*aiq +Asked the agent for a note[\s\S]*status: complete/);
});

test('a --task-file that starts with a slash command runs it, and its other words are in no argument', async ({
  w,
}) => {
  w.job.steps = 1;
  write(join(w.workspace, '.claude/commands/migrate.md'), 'Follow the runbook for: $ARGUMENTS\n');
  write(join(w.root, 'task.md'), '/migrate the payroll tables\n\nLeave the views.\n');
  await w.addAccount('claude/a');
  await w.ok(['long', 'claude', '--detach', '--yolo', '--task-file', join(w.root, 'task.md')]);
  await untilState(w, 'done');
  const told = ['Follow the runbook', 'the payroll tables', 'Leave the views.', '[aiq job]'];
  expect(told.filter((text) => !says(w.turns()[0], text))).toEqual([]);
  const commands = w.processes().map(({ command }) => command);
  expect(['/migrate', 'payroll'].map((word) => commands.some((line) => line.includes(word)))).toEqual([true, false]);
});

// Claude Code schedules by the minute, so these two wait side by side.
describe.concurrent('a prompt that the agent scheduled', () => {
  const PROMPT = 'Look at the build.';
  /** Late in a minute it waits for the next, so that the turn is over before the prompt comes. */
  async function schedule(recurring) {
    const left = 60_000 - (Date.now() % 60_000);
    if (left < 10_000) await sleep(left);
    return { tool: { name: 'CronCreate', input: { cron: '* * * * *', prompt: PROMPT, recurring } } };
  }

  test('is awaited, with no check meanwhile, and is in the log', async ({ w }) => {
    w.job.steps = 1;
    await w.addAccount('claude/a');
    script(w, () => schedule(false), { text: 'I will wait.' });
    await w.startLong('claude/a', ['--until', 'echo >> .git/checks; test -e steps.log']);
    await w.until('the prompt', () => w.turns()[2], 100);
    await untilState(w, 'done');
    const last = w.turns().at(-1);
    expect([countOf('wrap-up', last), countOf('continue', last), fileText(w, '.git/checks')]).toEqual([0, 0, '\n\n']);
    expect(await w.ok(['long', 'log'])).toMatch(/I will wait.\n.*> Scheduled prompt: Look at the build.\n/);
  });

  test('does not lift the stop time', async ({ w }) => {
    w.job.steps = 1000;
    await w.addAccount('claude/a');
    script(w, () => schedule(true), { text: 'I will wait.' });
    await startChat(w, 'claude/a');
    await w.until('the end of the turn', () => w.turns()[1]);
    await untilState(w, 'idle');
    await w.ok(['long', 'set', '.', '--stop-at', '+1s']);
    await w.until('the end of the agent', () => w.agents().length === 0, 130, 300);
    expect((await untilState(w, 'stopped')).reason).toContain('stop time');
  });
});

test('a background workflow gets the wrap-up, and its work is continued', async ({ w }) => {
  Object.assign(w.job, { steps: 4, subagentSteps: 100 });
  await w.addAccount('claude/a', { used: 88 });
  await w.addAccount('claude/b');
  const source = `export const meta = { name: 'side', description: 'Side job' };\nawait agent('Side job 1: check.');`;
  script(w, { tool: { name: 'Workflow', input: { script: source } } }, { text: 'The workflow runs.' });
  await w.startLong('claude/a', ['--until', 'true']);
  await untilState(w, 'done');
  expect(w.turns('claude/a').some((turn) => turn.subagent && countOf('wrap-up', turn) > 0)).toBe(true);
  expect([w.steps().length, w.turns('claude/b').length > 0]).toEqual([4, true]);
});

test('in Codex, Esc and then /compact is still an interruption', async ({ w }) => {
  w.job.steps = 1000;
  await w.addAccount('codex/a');
  await w.startLong('codex/a');
  await w.until('work', () => w.steps().length > 0);
  const { tmux_socket: socket, pane } = await w.session();
  const press = (...keys) => w.run('tmux', ['-S', socket, 'send-keys', '-t', pane, ...keys]).then(() => sleep(700));
  await press('Escape');
  await untilState(w, 'idle');
  const turns = w.turns().length;
  await typeLine(w, '/compact');
  await w.until('compaction', async () => /compacted/i.test(await w.pane()));
  await sleep(2000);
  expect([(await w.session()).state, w.turns().length]).toEqual(['idle', turns]);
});
