/** Batches, on the real CLIs. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BATCH_GOAL, itemIn, itemStep, portsItems } from '@aiq/rehearsal/batch-agent';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { hearNotifications, killDaemon, running, says } from './support/agent.ts';
import { addTask, answerOn, commitSources, resultOf, showTask, untilTask } from './support/queue.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const EACH = ['--each', 'git ls-files src'];
const checkoutOf = (w) => [w.git('rev-parse', 'HEAD'), w.git('status', '--porcelain', '--branch')];
const statesOf = ({ items }) => items.map(({ state }) => state).join(' ');

/** `command` gives an item's shell command, or the result with which its agent gives up. */
function agentDoes(w, command) {
  w.override = (turn) => {
    const { item, prompt, worked } = itemIn(turn);
    const move = command(item, prompt, worked);
    if (typeof move !== 'string') return answerOn(turn.account, move);
    return worked ? answerOn(turn.account, resultOf('complete', `Port ${item}`)) : itemStep(move);
  };
}

test('items land through conflicts and a failing --keep, and what is parked is answered', async ({ w }) => {
  const names = ['a', 'b', 'breaks', 'asks', 'fine', `$(touch pwned) é'`];
  for (const name of [...names.map((each) => `src/${each}`), 'shared']) write(join(w.workspace, name), 'old\n');
  w.git('add', '.');
  w.git('commit', '-qm', 'Sources');
  write(join(w.workspace, 'draft.md'), 'mine\n');
  const before = checkoutOf(w);
  const heard = hearNotifications(w);
  await w.addAccount('claude/a');
  await w.addAccount('codex/b');
  const port = 'test -e prepared && echo ported > "$AIQ_ITEM"';
  agentDoes(w, (item, prompt, worked) => {
    if (item === 'src/fine') return 'true';
    if (item === 'src/breaks') return prompt.includes('found it broken') ? 'rm broken' : `${port}; touch broken`;
    if (item === 'src/asks' && worked && !prompt.includes('Use Postgres'))
      return resultOf('blocked', 'Half done.', 'Which database?');
    if (prompt.includes('conflicts with theirs in shared')) return 'grep -q "<<<<" shared && echo both > shared';
    return /^src\/[ab]$/.test(item) ? `${port}; echo ${item} > shared; git commit -qam mine` : port;
  });
  const log = join(w.root, 'kept');
  const added = await w.ok([
    ...['queue', 'add', BATCH_GOAL, '--each', 'git ls-files src; echo; printf "src/a\\r\\n"', '--jobs', '4', '--yolo'],
    ...['--setup', `touch prepared; pwd >> ${w.root}/setups`, '--until', 'test -e "$AIQ_ITEM"'],
    ...['--keep', `if [ -e broken ]; then echo found it broken; exit 1; fi; git rev-parse HEAD >> ${log}`],
  ]);
  expect(added).toMatch(/Added batch \w+ of 6 items.*\nYour uncommitted work is not included: draft.md\n/);
  const terminal = await openTerminal(w, ['aiq', 'queue', 'show', '.', '--follow']);
  await terminal.waitFor(/░.* \d running/);
  const parked = await untilTask(w, '.', 'needs-you');
  expect(statesOf(parked)).toBe('landed landed parked landed landed unchanged');
  await terminal.waitFor(/1 parked[\s\S]*Merge +git[\s\S]*3\. src\/asks\s+The agent has a question.\s+Which database/);
  expect(w.git('show', `${parked.items[2].ref}:src/asks`)).toBe('ported\n');
  expect(await w.ok(['queue', 'list'])).toMatch(/^TASK.*\n\w{8} +needs-you +█+▒+ 5\/6 .*\n +1 item is parked.*\n$/);
  expect(await w.ok(['queue', 'logs', '.', '--item', 'src/breaks'])).toContain('rm broken');
  const setups = readFileSync(join(w.root, 'setups'), 'utf8').trim().split('\n');
  expect([setups.length, new Set(setups).size]).toEqual([5, 5]);

  await w.ok(['queue', 'answer', '.', '--item', '3', 'Use Postgres']);
  const { branch, items, batch } = await untilTask(w, '.', 'done');
  const subjects = w.git('log', '--format=%s', `HEAD..${branch}`).trim().split('\n');
  expect(subjects.sort()).toEqual(items.flatMap(({ item, commit }) => (commit ? `Port ${item}` : [])).sort());
  expect([w.git('show', `${branch}:shared`), w.git('ls-tree', '--name-only', branch)]).toEqual([
    'both\n',
    'README.md\nshared\nsrc\n',
  ]);
  const tips = w.git('reflog', '--format=%H', branch).trim().split('\n');
  expect(tips.filter((tip) => !readFileSync(log, 'utf8').includes(tip))).toEqual([]);
  expect([
    checkoutOf(w),
    w.git('for-each-ref', 'refs/aiq', 'refs/aiq-batch'),
    readdirSync(join(w.data, 'worktrees')),
  ]).toEqual([before, '', []]);
  expect(Object.keys(batch.used_pct).sort()).toEqual(['claude/a', 'codex/b']);
  await w.until('the last notification', () => heard().length > 1);
  expect(heard().map(({ event }) => event)).toEqual(['needs-you', 'done']);
  expect((await w.run('sh', ['-c', batch.merge])).code).toBe(0);
});

test('a plan runs in order in the sandbox, on one approval, and a parked step holds back the rest', async ({ w }) => {
  const plan = write(
    join(w.root, 'plan.md'),
    '\ufeff# The plan\r\n- [x] zero\r\n- [ ] one\r\n  with care\r\n1. [ ] two\r\n* [ ] three\r\n',
  );
  await w.addAccount('claude/a', { paid: true });
  let mayGoOn = false;
  agentDoes(w, (item) =>
    item === 'two' && !mayGoOn ? resultOf('blocked', 'No.', 'May I?') : `echo ${item.split('\n')[0]} >> steps`,
  );
  const outside = join(w.data, 'escaped');
  const id = await addTask(
    w,
    BATCH_GOAL,
    '--plan',
    plan,
    '--sandbox',
    '--tool',
    'claude',
    '--keep',
    `touch ${outside}; true`,
  );
  await untilTask(w, id, 'needs-approval', /allows all the batch's runs there/);
  await w.ok(['queue', 'approve', id]);
  expect(statesOf(await untilTask(w, id, 'needs-you', /holds back 1 more/))).toBe('landed parked waiting');
  expect(['<<one\n  with care>>', '# The plan', 'three'].map((text) => says(w.turns()[0], text))).toEqual([
    true,
    true,
    true,
  ]);
  mayGoOn = true;
  await w.ok(['queue', 'retry', id]);
  const { branch } = await untilTask(w, id, 'done');
  expect([w.git('show', `${branch}:steps`), w.git('ls-tree', '--name-only', branch)]).toEqual([
    'one\ntwo\nthree\n',
    'README.md\nsteps\n',
  ]);
  expect([existsSync(outside), w.paidRequests]).toEqual([false, 0]);
});

test('through a pause, a killed daemon and a power cut each item lands once', async ({ w }) => {
  const names = commitSources(w, 8);
  await w.addAccount('codex/a');
  w.override = portsItems(200);
  const id = await addTask(w, BATCH_GOAL, ...EACH, '--jobs', '3', '--yolo', '--tool', 'codex', '--keep', 'sleep 0.47');
  await w.until('work', () => w.turns().length > 3, 60);
  await w.ok(['queue', 'pause', id]);
  expect(w.processes().filter(({ command }) => / exec /.test(command) && command.includes('--output-schema'))).toEqual(
    [],
  );
  await w.ok(['queue', 'resume', id]);
  await w.until('a landing', () => running(w, 'sleep 0.47'), 60, 20);
  await killDaemon(w);
  await w.ok(['daemon', 'start']);
  const { branch } = await showTask(w, id);
  await w.until('a commit', () => w.git('rev-list', `HEAD..${branch}`), 60);
  await w.powerCut();
  await w.ok(['daemon', 'start']);
  await untilTask(w, id, 'done');
  expect(w.git('log', '--format=', '--name-only', `HEAD..${branch}`).trim().split('\n').sort()).toEqual(names);
});

test('a goal at which the first items fail stops the batch, and a cancel keeps the work', async ({ w }) => {
  commitSources(w, 30);
  await w.addAccount('codex/a');
  agentDoes(w, () => resultOf('blocked', 'No.', 'What are streams?'));
  const id = await addTask(w, BATCH_GOAL, ...EACH, '--jobs', '2', '--yolo', '--tool', 'codex');
  expect((await untilTask(w, id, 'needs-you', /goal is probably at fault/)).progress.waiting).toBeGreaterThan(23);
  agentDoes(w, () => 'echo half > "$AIQ_ITEM"; sleep 597');
  await w.ok(['queue', 'retry', id, '--item', 'src/00002.js']);
  await w.until('work', () => running(w, 'sleep 597'), 60);
  expect(await w.ok(['queue', 'cancel', id])).toContain('cancelled');
  const { items } = await showTask(w, id);
  expect([w.git('show', `${items[1].ref}:src/00002.js`), w.git('branch'), running(w, 'sleep 597')]).toEqual([
    'half\n',
    '* main\n',
    false,
  ]);
});

test("items keep the checkout's rule, lose no file, and are parked where their agent strays", async ({ w }) => {
  write(join(w.workspace, '.gitignore'), '*.log\n');
  commitSources(w, 1);
  const past = { env: { GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' } };
  await w.run(
    'sh',
    ['-c', 'git checkout -qb develop; touch wip; git add wip; git commit -qm wip; git checkout -q main'],
    past,
  );
  w.configure(`[workspaces."${w.workspace}/src"]\naccounts = ["codex/work"]`);
  await w.addAccount('codex/home');
  await w.addAccount('codex/work', { used: 50 });
  const outage = join(w.root, 'outage');
  const commands = {
    generates: 'echo x > out/gen.js',
    forces: 'echo x > fixture.log; git add -f fixture.log; touch broken',
    strays: 'git checkout -q develop; echo x > mine',
    nests: 'git init -q scratch',
    usurps: `git checkout -q "$(git branch --list 'aiq/*' --format='%(refname:short)')"; touch own; git add own; git commit -qm x; touch ${outage}`,
  };
  agentDoes(w, (item, prompt) => (prompt.includes('must keep passing') ? 'rm broken' : commands[item]));
  const plan = [
    '--each',
    `printf '%s\\n' ${Object.keys(commands).join(' ')}`,
    '--jobs',
    '1',
    '--setup',
    'mkdir out; touch out/built',
  ];
  const id = await addTask(
    w,
    BATCH_GOAL,
    ...plan,
    '--yolo',
    '--tool',
    'codex',
    '--keep',
    `test ! -e broken -a ! -e ${outage}`,
  );
  await untilTask(w, id, 'needs-you', /no item is at fault/);
  rmSync(outage);
  await w.ok(['queue', 'retry', id, '--item', 'nests']);
  const batch = await untilTask(w, id, 'needs-you', /2 items are parked/);
  expect(statesOf(batch)).toBe('landed landed parked parked landed');
  expect(batch.items[2].reason).toContain('went to the branch develop');
  expect(existsSync(join(/left in (\S+),/.exec(batch.items[3].reason)[1], 'scratch'))).toBe(true);
  expect(w.git('diff', '--name-only', 'main', batch.branch)).toBe('fixture.log\nout/gen.js\nown\n');
  expect([w.git('rev-list', '--count', `main..${batch.branch}`), w.turns('codex/home')]).toEqual(['3\n', []]);
});

test('a running batch that is moved into the sandbox takes its agents along', async ({ w }) => {
  commitSources(w, 1);
  await w.addAccount('codex/a');
  const outside = join(w.data, 'escaped');
  agentDoes(w, (_item, prompt) => (prompt.includes('was interrupted') ? `touch ${outside} inside` : 'sleep 596'));
  const id = await addTask(w, BATCH_GOAL, ...EACH, '--yolo', '--tool', 'codex');
  await w.until('work', () => running(w, 'sleep 596'), 60);
  await w.ok(['queue', 'retry', id, '--sandbox']);
  const { branch } = await untilTask(w, id, 'done');
  expect([w.git('diff', '--name-only', 'main', branch), existsSync(outside)]).toEqual(['inside\n', false]);
});

test('a batch that cannot be is refused, and leaves nothing', async ({ w }) => {
  commitSources(w, 1);
  await w.addAccount('codex/a');
  const refusals: [string[], string][] = [
    [['--each', 'grep -rl absent src'], 'is empty'],
    [['--each', 'seq 10001'], '10000 at most'],
    [['--each', 'yes'], 'printed over 16 MB'],
    [['--each', 'echo a; git ls-flies'], 'ls-flies'],
    [['--each', 'git ls-files -z'], 'one item on each line'],
    [['--plan', 'README.md'], 'no unticked box'],
    [['--plan', 'absent.md'], 'Cannot read the plan from absent.md'],
    [[...EACH, '--plan', 'README.md'], 'not both'],
    [['--keep', 'true'], '--keep is for a batch'],
    [
      [...EACH, '--keep', 'echo red; false'],
      'on your last commit it failed with exit status 1:\nred\nIt ran in a new worktree',
    ],
    [[...EACH, '--setup', 'npx-typo'], '--setup failed'],
  ];
  for (const [flags, words] of refusals) {
    const { code, stderr } = await w.aiq(['queue', 'add', BATCH_GOAL, '--tool', 'codex', ...flags]);
    expect([code === 0, stderr]).toEqual([false, expect.stringContaining(words)]);
  }
  expect([w.git('branch'), w.git('worktree', 'list').trim().split('\n').length, w.turns()]).toEqual([
    '* main\n',
    1,
    [],
  ]);
});
