import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { notePath } from '@aiq/core/note';
import { newSession } from '@aiq/core/session/state';
import { MINUTE } from '@aiq/core/time';
import { openDatabase } from '@aiq/store/database';
import { addEntry, addRestorePoint, archiveNote } from '@aiq/store/history';
import { pathsFor } from '@aiq/store/paths';
import { insertSession, saveSession } from '@aiq/store/sessions';
import { saveRestorePoint } from '@aiq/workspace/git/restore-points';
import { expect, onTestFinished, test } from 'vitest';
import { recordPulse } from './downtime.ts';
import { sessionReport } from './session-report.ts';

const ID = 'abcd1234';
const START = Date.UTC(2030, 0, 1, 22);
const SECRET = `sk-${'x7'.repeat(20)}`;

function night({ git = true } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'aiq-report-'));
  const workspace = join(root, "it's $(my) work");
  const env = { PATH: process.env.PATH ?? '', HOME: root };
  const db = openDatabase(pathsFor({ AIQ_DATA_DIR: join(root, 'data') }));
  const paths = { data: join(root, 'data') };
  onTestFinished(() => {
    db.close();
    rmSync(root, { recursive: true, force: true });
  });
  const sh = (line: string, cwd = workspace) =>
    execFileSync('sh', ['-c', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const write = (path: string, text: string | Buffer) => {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  };
  writeFileSync(join(root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  write('app.js', 'one\n');
  write('test/old.test.js', 'expect(1)\n');
  if (git) sh('git init -q && git add . && git commit -qm Start');

  const start = {
    id: ID,
    workspace,
    providers: ['p'],
    ordered: true,
    intent: NO_INTENT,
    until: 'npm test',
    stopAt: null,
  };
  const state = newSession({ ...start, hasTask: true, account: null, conversation: null, obstacles: {} }, START);
  const record = { state, runtime: { pane: null, launch: null } };
  insertSession(db, record, {
    cwd: workspace,
    task: `Migrate with ${SECRET}`,
    args: {},
    size: { columns: 80, rows: 24 },
  });
  return {
    db,
    state,
    workspace,
    sh,
    write,
    paste: (line: string) => sh(line, root),
    at: (minute: number, entry) => addEntry(db, ID, START + minute * MINUTE, entry),
    pulse: (minute: number) => recordPulse({ db, paths }, START + minute * MINUTE),
    async point(label: string, at = START) {
      const n = ++state.counters.restorePoints;
      const ref = `refs/aiq/${ID}/${n}`;
      const saved = await saveRestorePoint({ workspace, ref, message: label, env });
      if (saved) addRestorePoint(db, ID, workspace, { n, at, label, ref, ...saved });
    },
    report(minute = 600) {
      saveSession(db, record);
      return sessionReport({ db, paths }, ID, env, START + minute * MINUTE);
    },
  };
}

const state = (name: string, account: string, reason: string | null = null) => ({
  type: 'state',
  state: name,
  account,
  reason,
});
const launch = (account: string, from: string | null, more = {}) => ({
  type: 'launch',
  token: 't',
  account,
  from,
  how: 'new',
  choice: null,
  passedOver: [],
  ...more,
});
const left = (account: string, spentPct: object, more = {}) => ({
  type: 'launch-ended',
  token: 't',
  account,
  why: 'it ran low',
  ended: [],
  left: [],
  spentPct,
  ...more,
});
const check = (ok: boolean, output: string) => ({
  type: 'check',
  command: 'npm test',
  ok,
  exitCode: ok ? 0 : 1,
  timedOut: false,
  output,
});

test('a finished night adds up, gives its reasons and shows no secret', async () => {
  const n = night();
  const passedOver = [{ account: 'p/c', reason: 'signed out.' }];
  n.at(0, launch('p/a', null));
  n.at(0, state('working', 'p/a'));
  n.at(20, check(false, 'no'));
  n.at(50, state('draining', 'p/a'));
  n.at(60, left('p/a', { five_hour: 70, weekly: 9 }, { ended: [`seed --key ${SECRET}`], left: ['postgres'] }));
  n.at(60, launch('p/b', 'p/a', { how: 'fresh', choice: 'the context is large', passedOver }));
  n.at(60, state('moving', 'p/b'));
  n.at(61, state('working', 'p/b'));
  n.at(91, left('p/b', { five_hour: 30 }, { left: ['postgres'] }));
  n.at(91, state('waiting', 'p/b', 'Waiting until 03:00 for p/a.'));
  n.at(100, { type: 'message', text: `use ${SECRET}` });
  n.at(211, launch('p/a', 'p/b', { how: 'resume', choice: 'it is small' }));
  n.at(211, state('working', 'p/a'));
  n.at(221, check(true, `token ${SECRET}`));
  n.at(221, state('done', 'p/a'));
  n.at(500, left('p/a', { five_hour: 45 }));
  n.at(500, state('stopped', 'p/a'));
  archiveNote(n.db, ID, { launch: 'old', at: 1, text: 'status: continue' });
  n.write(notePath('', 'new'), `status: complete\nThe key is ${SECRET}`);
  Object.assign(n.state, {
    verdict: { ...n.state.verdict, halt: { kind: 'done', reason: 'The check passed.' } },
    continuity: { ...n.state.continuity, handoff: { token: 'new' } },
    outcome: 'stopped',
    endedAt: START + 500 * MINUTE,
  });

  const report = await n.report();
  expect(report).toMatchObject({
    outcome: 'done',
    state: 'stopped',
    reason: 'The check passed.',
    ended_at: '2030-01-02T01:41:00.000Z',
    time: { worked_seconds: 6000, waited_seconds: 7200, moving_seconds: 60, idle_seconds: 0 },
    accounts: [
      { account: 'p/a', launches: 2, worked_seconds: 4200, used_pct: { five_hour: 115, weekly: 9 } },
      { account: 'p/b', launches: 1, worked_seconds: 1800, used_pct: { five_hour: 30 } },
    ],
    commands: { ended: [{ command: 'seed --key [redacted]' }], left_running: [{ command: 'postgres' }] },
    check: { ok: true, runs: 2, failures: 1, output: 'token [redacted]' },
    note: { status: 'complete', text: 'status: complete\nThe key is [redacted]' },
  });
  expect(report.timeline.filter(({ kind }) => kind === 'move' || kind === 'wait')).toMatchObject([
    { account: 'p/b', details: ['Started fresh: the context is large.', 'Passed over p/c: signed out.'] },
    { summary: 'Waiting until 03:00 for p/a.', seconds: 7200 },
    { account: 'p/a', details: ['Resumed the conversation: it is small.'] },
  ]);
  expect(report.needs_you).toEqual([expect.stringContaining('ended 1'), expect.stringContaining('left 1')]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});

test('the changes stop where the work did, and the printed git commands work when pasted', async () => {
  const n = night();
  n.write('draft.txt', 'mine\n');
  await n.point('start');
  n.write('app.js', 'two\n');
  n.sh('git rm -q test/old.test.js && git commit -qam "Port the app"');
  await n.point('left p/a');
  n.write('test/new.test.js', 'expect(2)\n');
  n.write('draft.txt', 'the agent was here\n');
  n.write('dump *.bin', Buffer.alloc(21 * 1024 * 1024));
  n.sh('git add -N "dump *.bin"');
  expect((await n.report()).changes?.files.map(({ path }) => path)).toContain('test/new.test.js');
  await n.point('done');
  n.state.verdict.halt = { kind: 'done', reason: 'The check passed.' };
  n.write('morning.txt', 'written after the night\n');

  const { changes, restore_points: points, needs_you } = await n.report();
  expect(changes).toMatchObject({
    commits: [{ subject: 'Port the app' }],
    added: 3,
    deleted: 3,
    flagged_tests: ['test/old.test.js'],
  });
  expect(changes?.files.map(({ path }) => path)).not.toContain('morning.txt');
  expect(needs_you).toEqual([expect.stringContaining('1 test file')]);
  expect(points.map(({ inspect }) => n.paste(inspect))).toEqual(
    ['+mine', '+two', '+expect(2)'].map((line) => expect.stringContaining(line)),
  );

  expect(points.map(({ restore }) => restore)).toEqual([1, 2, 3].map((point) => `aiq long undo ${ID} --to ${point}`));
  const { git } = await n.report();
  expect(git.start_commit).toBe(n.sh('git rev-parse HEAD^').trim());
  expect(n.paste(git.diff)).toContain('+the agent was here');

  n.sh(`git update-ref -d refs/aiq/${ID}/1`);
  expect(await n.report()).toMatchObject({ changes: null, restore_points: [{ n: 2 }, { n: 3 }] });
});

test('a change of branch under the agent is told, and the commits on both count', async () => {
  const n = night();
  n.sh(
    'git checkout -qb old; GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -q --allow-empty -m Old; git checkout -qb work HEAD^',
  );
  await n.point('start', Date.now());
  n.sh('git commit -q --allow-empty -m First; git checkout -q old; git commit -q --allow-empty -m Second');
  const { changes, timeline, needs_you, git } = await n.report();
  expect(changes?.commits.map(({ subject }) => subject).sort()).toEqual(['First', 'Second']);
  expect(timeline).toMatchObject([{ summary: 'The branch changed from work to old.' }]);
  expect([needs_you, git.branch]).toEqual([[expect.stringContaining('work, then old')], 'old']);
});

test('a blocked session is reported outside git, and with its workspace gone', async () => {
  const n = night({ git: false });
  n.at(0, state('working', 'p/a'));
  n.at(5, state('needs-you', 'p/a', 'The agent is blocked.'));
  n.state.verdict.halt = {
    kind: 'needs-you',
    cause: 'blocked',
    reason: 'The agent is blocked.',
    detail: null,
    retryAt: null,
  };
  archiveNote(n.db, ID, { launch: 'l', at: 1, text: 'status: blocked\nWhich schema?' });
  const blocked = {
    outcome: 'needs-you',
    ended_at: null,
    needs_you: ['The agent is blocked.'],
    time: { worked_seconds: 300, needs_you_seconds: 600 },
    note: { status: 'blocked' },
    changes: null,
    restore_points: [],
  };
  expect(await n.report(15)).toMatchObject({ ...blocked, git_problem: expect.stringContaining('not a git checkout') });
  rmSync(n.workspace, { recursive: true });
  expect(await n.report(15)).toMatchObject({ ...blocked, git_problem: expect.stringContaining('is gone') });
});

test('time in which no daemon was watching is not time worked', async () => {
  const { at, pulse, report } = night({ git: false });
  at(0, launch('p/a', null));
  at(0, state('working', 'p/a'));
  at(60, state('waiting', 'p/a'));
  at(100, state('working', 'p/a'));
  for (const from of [0, 100]) for (let tenth = 0; tenth <= 100; tenth++) pulse(from + tenth / 10);
  expect(await report(140)).toMatchObject({
    time: { worked_seconds: 20 * 60, waited_seconds: 40 * 60, down_seconds: 80 * 60 },
    accounts: [{ worked_seconds: 20 * 60 }],
  });
});
