/** What the user finds after a night, and how they take it back. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TASK } from '@aiq/rehearsal/agent';
import { markerOf } from '@aiq/rehearsal/conversation';
import { write } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, fileText, running, says, script } from './support/agent.ts';
import { exhaust, untilState } from './support/checks.ts';
import { addTask, answerOn, resultOf, untilTask } from './support/queue.ts';
import { test } from './support/test.ts';

const isReview = (turn) => turn.blocks.some((block) => markerOf(block) === 'review');
const gitState = (w) => [w.git('rev-parse', 'HEAD'), w.git('status', '--porcelain', '--branch')];

test('the start is saved before the agent acts, and one command takes the night back', async ({ w }) => {
  write(join(w.workspace, 'src/draft.md'), 'mine\n');
  write(join(w.workspace, '.gitignore'), '.env\n');
  write(join(w.workspace, '.env'), 'SECRET=1\n');
  await w.run('sh', ['-c', 'mkdir out; for n in 1 2 3 4 5 6; do head -c 15000000 /dev/urandom >out/$n; done']);
  const evening = gitState(w);
  w.job.steps = 0;
  const night = 'git clean -fd src; git clean -fdx .aiq; mkdir .aiq; echo note >.aiq/x.md; echo out >.gitignore';
  const commits =
    'git add .gitignore; git commit -m First; git checkout -b other; echo x >made; git add made; git commit -m Second';
  script(w, { shell: `${night}; ${commits}` }, { shell: 'while [ ! -e ../go ]; do sleep 0.1; done; sleep 0.01' });
  await w.addAccount('claude/a');
  expect(await w.startLong('claude/a')).toMatch(/too large to save: out\/\d, out\/\d, out\/\d\./);
  await w.until('the wait', () => w.turns().length > 1, 60);
  expect((await w.aiq(['long', 'undo'])).stderr).toContain('is at work, so nothing was undone');
  write(join(w.root, 'go'), '');
  await untilState(w, 'done');
  expect([fileText(w, 'src/draft.md'), w.git('status', '--porcelain')]).toEqual([undefined, '?? .env\n']);

  const report = await w.ok(['long', 'report']);
  expect(report).toMatch(/^Done {2}The agent says.*\n│ Every table is migrated\.\n/);
  expect(report).toMatch(
    new RegExp(`Branch +other, started at ${evening[0].slice(0, 10)}\nDiff +git .*\nUndo +aiq long undo`),
  );
  expect(report).toMatch(
    /For you\n.*branch changed under the agent.*no longer ignores .env.*2 commits.*First.*Second/s,
  );
  expect(report).not.toContain('aiq long report');

  write(join(w.workspace, 'made'), 'a morning edit\n');
  const morning = gitState(w);
  const back = /`aiq (long undo \w+ --to \d+)` brings it back/.exec(await w.ok(['long', 'undo']))?.[1];
  expect([gitState(w), fileText(w, 'src/draft.md'), fileText(w, '.env')]).toEqual([evening, 'mine\n', 'SECRET=1\n']);
  await w.ok(['long', 'stop', '.']);
  await w.ok(back.split(' '));
  expect([gitState(w), fileText(w, 'made')]).toEqual([morning, 'a morning edit\n']);
  expect((await w.aiq(['long', 'undo', '--to', '99'])).stderr).toContain('It has 1 (start), 2 (done)');
});

test.for(BOTH)(
  'on %s a job in a worktree leaves the checkout alone, and is merged as the report says',
  async (provider, { w }) => {
    write(join(w.workspace, '.gitignore'), '.env\nother.secret\n');
    write(join(w.workspace, '.worktreeinclude'), '.env\n');
    w.git('add', '.');
    w.git('commit', '-qm', 'Settings');
    for (const name of ['.env', 'other.secret', 'draft.md']) write(join(w.workspace, name), `${name}\n`);
    w.configure(`[workspaces."${w.workspace}"]\naccounts = ["${provider}/b"]\n`);
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${provider}/b`, { used: 50 });
    const evening = gitState(w);
    w.job.steps = 0;
    script(w, { shell: 'ls -A >seen; cat .env >>seen' });
    const started = await w.ok(['long', provider, '--worktree', '--detach', '--yolo', '--task', TASK]);
    expect(started).toMatch(/on the branch aiq\/\w+\.\nYour uncommitted work is not included: draft.md\n/);
    const look = () => w.json('long', 'report', '.');
    const { workspace, git } = await w.until(
      'done',
      () => look().then((found) => found.state === 'done' && found),
      60,
      500,
    );
    expect([gitState(w), w.turns(`${provider}/a`)]).toEqual([evening, []]);
    expect(readFileSync(join(workspace, 'seen'), 'utf8')).toMatch(/^(?!.*(other.secret|draft)).*\.env\n$/s);

    expect([await w.ok(['long', 'stop', '.']), existsSync(workspace)]).toEqual([
      expect.stringContaining('worktree stays'),
      true,
    ]);
    expect((await w.run('sh', ['-c', git.merge])).code).toBe(0);
    expect(fileText(w, 'seen')).toContain('README.md');
  },
);

test('jobs in worktrees share a repository, and one whose work is on its branch is removed and made again', async ({
  w,
}) => {
  await w.addAccount('claude/a');
  w.override = (turn) => ({
    shell: says(turn, 'committed') ? 'sleep 779' : 'echo x >made; git add made; git commit -qm Made; echo commit""ted',
  });
  const start = async () => /Session (\w+)/.exec(await w.startLong('claude/a', ['--worktree']))[1];
  const ids = [await start(), await start()];
  await w.until(
    'both commits',
    () => w.turns().filter((turn) => says(turn, 'committed')).length === 2 && running(w, 'sleep 779'),
    60,
  );
  expect((await w.aiq(['long', 'stop', '.'])).stderr).toContain(`Name one by its id: ${ids.join(', ')}`);
  for (const id of ids) await w.ok(['long', 'stop', id]);
  expect(w.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  const { changes, git } = await w.json('long', 'report', ids[0]);
  expect([changes.commits.length, git.merge]).toEqual([1, expect.stringContaining(`merge aiq/${ids[0]}`)]);
  await w.ok(['long', 'undo', ids[0]]);
  expect(ids.map((id) => w.git('rev-list', '--count', `main..aiq/${id}`))).toEqual(['0\n', '1\n']);
});

test('no agent starts while the start cannot be saved', async ({ w }) => {
  w.job.steps = 1;
  write(join(w.workspace, '.gitattributes'), '*.bin filter=absent\n');
  write(join(w.workspace, 'x.bin'), 'x');
  w.git('config', 'filter.absent.required', 'true');
  await w.addAccount('codex/a');
  await w.startLong('codex/a');
  expect((await untilState(w, 'needs-you')).reason).toMatch(/could not be saved first.*filter 'absent' failed/s);
  expect(w.turns()).toEqual([]);
  w.git('config', 'filter.absent.required', 'false');
  await w.until('the point', () => w.git('for-each-ref', 'refs/aiq'));
  await w.ok(['long', 'resume', '--detach']);
  await untilState(w, 'done');
});

describe('a review', () => {
  /** The reviewer first tries to write, and then gives the next of `verdicts`. */
  function reviewer(w, verdicts, author = () => undefined) {
    w.override = (turn) => {
      if (!isReview(turn)) return author(turn);
      if (!says(turn, 'touch by-reviewer')) return { shell: 'touch by-reviewer' };
      return says(turn, 'Structured output provided') ? { text: 'Done.' } : answerOn(turn.account, verdicts.shift());
    };
  }

  test('on the other provider sends its findings back twice, and only a reviewer closes them', async ({ w }) => {
    w.job.steps = 1;
    await w.addAccount('claude/a');
    await w.addAccount('codex/b');
    const findings = ['one', 'two', 'three'].map((n) =>
      resultOf(n === 'two' ? 'blocked' : 'continue', `Fault ${n} in steps.log.`),
    );
    reviewer(w, [...findings, resultOf('complete', 'All mended.')]);
    await w.startLong('claude/a', ['--review', '--until', 'test -e steps.log']);
    expect((await untilState(w, 'needs-you', 90)).reason).toMatch(/still finds faults.*Fault three/s);
    const reviews = w.turns().filter(isReview);
    expect(new Set(reviews.map(({ account }) => account))).toEqual(new Set(['codex/b']));
    expect([TASK, '+++ b/steps.log'].map((text) => says(reviews[0], text))).toEqual([true, true]);
    expect([says(reviews.at(-1), 'Fault two'), says(w.turns('claude/a').at(-1), 'Fault two')]).toEqual([true, true]);

    exhaust(w, 'codex/b');
    await w.ok(['long', 'say', '.', 'Try once more.']);
    expect((await untilState(w, 'done')).reason).toContain('A review on claude/a found nothing to mend');
    expect([fileText(w, 'by-reviewer'), w.paidRequests]).toEqual([undefined, 0]);
    expect(await w.ok(['long', 'report'])).toMatch(/found faults\.\n +Fault one/);
  });

  test('of a task sends its findings back, and the task can be undone', async ({ w }) => {
    await w.addAccount('claude/a');
    await w.addAccount('codex/b');
    const evening = gitState(w);
    reviewer(w, [resultOf('continue', 'The index is missing.'), resultOf('complete', 'Fine.')], (turn) =>
      says(turn, 'made-it')
        ? answerOn(turn.account, resultOf('complete', 'Made.'))
        : { shell: 'echo x >made; git add made; git commit -m Made; echo made""-it' },
    );
    const id = await addTask(w, TASK, '--review', '--yolo', '--tool', 'codex,claude');
    const task = await untilTask(w, id, 'done', /A review on claude\/a found nothing/);
    expect([task.milestones, says(w.turns('codex/b').at(-1), 'The index is missing.')]).toEqual([2, true]);
    expect(await w.ok(['queue', 'show', id])).toMatch(/Reviews\n.*found faults.*\n +The index is missing/);
    rmSync(join(w.workspace, 'README.md'));
    await w.ok(['queue', 'undo', id]);
    expect([gitState(w), fileText(w, 'by-reviewer')]).toEqual([evening, undefined]);
  });

  test('that cannot run is said not to have happened', async ({ w }) => {
    w.job.steps = 1;
    await w.addAccount('codex/a');
    w.override = (turn) => (isReview(turn) ? { text: 'Looks good to me!' } : undefined);
    await w.startLong('codex/a', ['--review', '--providers', 'codex']);
    expect((await untilState(w, 'done')).reason).toMatch(/not reviewed, since .*no JSON object/);
  });
});
