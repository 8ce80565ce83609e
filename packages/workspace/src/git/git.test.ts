import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { cautionsSince } from '../cautions.ts';
import { fingerprint, survey } from '../fingerprint.ts';
import { changesBetween, isTestFile, treeSummary } from './changes.ts';
import { commitWork, resetTo } from './item-work.ts';
import { openRepository } from './repository.ts';
import { expireRestorePoints, saveRestorePoint } from './restore-points.ts';

let home: string;
let workspace: string;
let env: Record<string, string>;

const identity = { GIT_AUTHOR_NAME: 't', GIT_COMMITTER_NAME: 't', EMAIL: 't@localhost' };
const sh = (script) =>
  execFileSync('sh', ['-ec', script], { cwd: workspace, env: { ...env, ...identity }, stdio: 'pipe' })
    .toString()
    .trimEnd();
const save = (more = {}) => saveRestorePoint({ workspace, ref: 'refs/aiq/s/1', message: 'start', env, ...more });
const filesOf = (point) => sh(`git ls-tree -r -z --name-only ${point.commit}`).split('\0').slice(0, -1);
const start = (script = '') =>
  sh(`git init -b main; echo one >a; echo one >b; git add .; git commit -m first\n${script}`);
const HUGE = 'dd if=/dev/zero bs=1 count=1 seek=21000000';

beforeEach(() => {
  home = mkdtempSync(`${tmpdir()}/git-test-`);
  workspace = `${home}/work "space"`;
  mkdirSync(workspace);
  env = { PATH: process.env.PATH, HOME: home };
});
afterEach(() => rmSync(home, { recursive: true }));

test('saves the working tree and changes nothing of the user’s', async () => {
  start(`echo stashed >a; git stash; echo staged >a; git add a; echo unstaged >a; rm b
    echo '*.log' >.gitignore; echo x >x.log; echo y >kept.log; git add -f kept.log; echo later >kept.log
    mkdir .aiq sub; echo note >.aiq/note.md; echo new >sub/new; ln -s nowhere link; echo n >intended; git add -N intended
    ${HUGE} of=huge; git init nested; echo x >nested/x; mkfifo pipe; git update-index --split-index
    git config core.splitIndex true; touch .git/index.lock`);
  writeFileSync(`${workspace}/:(glob)*\n-é`, '');
  const state = `find . -type f ! -path '*/.git/objects/*' ! -path '*/.git/refs/aiq/*' ! -path '*/info/exclude' -exec cksum {} + | sort`;
  const before = sh(state);
  const point = await save({ env: { ...env, GIT_DIR: '/nowhere', GIT_INDEX_FILE: '/nowhere' } });
  expect(filesOf(point)).toEqual(['.gitignore', ':(glob)*\n-é', 'a', 'intended', 'kept.log', 'link', 'sub/new']);
  expect(sh('git show refs/aiq/s/1:a refs/aiq/s/1:kept.log')).toBe('unstaged\nlater');
  expect(point.skipped).toEqual(['huge']);
  expect(sh('git rev-parse HEAD refs/aiq/s/1^')).toBe(`${point.head}\n${point.head}`);
  const tree = await fingerprint(`${workspace}/sub`, env);
  expect(await treeSummary(workspace, env)).toContain('MM a');
  expect(sh(state)).toBe(before);
  expect(sh(`git diff ${point.commit} ${(await save()).commit}`)).toBe('');
  sh('echo more >>sub/new');
  expect(await fingerprint(workspace, env)).not.toBe(tree);
});

test('runs no hook and no signer, and needs no identity', async () => {
  start(`printf '#!/bin/sh\necho "$0" >>"$HOME/ran"; exit 1\n' >"$HOME/hook"; chmod +x "$HOME/hook"
    for name in reference-transaction post-index-change pre-commit post-commit; do cp "$HOME/hook" .git/hooks/$name; done
    for key in core.fsmonitor gpg.program diff.external hook.mine.command; do git config $key "$HOME/hook"; done
    git config hook.mine.event reference-transaction; git config --add hook.mine.event post-index-change
    git config commit.gpgSign true; git config user.useConfigOnly true; git config core.logAllRefUpdates always
    echo two >a`);
  const from = await save();
  sh('echo three >a');
  await changesBetween({ workspace, env, from });
  await treeSummary(workspace, env);
  await expireRestorePoints(workspace, env, Infinity);
  expect(existsSync(`${home}/ran`)).toBe(false);
  sh('git status');
  expect(existsSync(`${home}/ran`)).toBe(true);
});

test("runs no filter that a nested repository's config or a redirected one names, and still sees edits there", async () => {
  start(`git clone . in; git add in; git commit -m in; git -C in config filter.own.clean 'touch "$HOME/ran"; cat'
    echo '* filter=own' >in/.gitattributes; touch -t 202001010000 in/a`);
  const before = await fingerprint(workspace, env);
  expect((await save()).skipped).toEqual(['in/']);
  sh('echo two >in/a');
  expect([null, before]).not.toContain(await fingerprint(workspace, env));
  const repository = await openRepository(workspace, env);
  await commitWork(repository, 'HEAD', 'refs/aiq/item', 'work');
  await resetTo(repository, 'HEAD');
  expect(existsSync(`${home}/ran`)).toBe(false);
  sh('git status');
  expect(existsSync(`${home}/ran`)).toBe(true);
  sh('echo ../in/.git >.git/commondir');
  await expect(save()).rejects.toThrow('commondir');
});

test('an unborn branch', async () => {
  sh('git init -b main; echo one >a');
  const from = await save();
  expect([from.head, filesOf(from)]).toEqual([null, ['a']]);
  expect(await treeSummary(workspace, env)).toBe('Branch: No commits yet on main\nUncommitted:\n?? a');
  sh('git add a; git commit -m first');
  expect(await changesBetween({ workspace, env, from })).toMatchObject({ commits: [{ subject: 'first' }], files: [] });
});

test('a linked worktree in the middle of a conflicted merge', async () => {
  start(`echo one >c; git add c; git commit -m c; git worktree add -b side ../linked
    echo main >a; echo main >c; git rm b; git commit -am main`);
  workspace = `${home}/linked`;
  sh(`for f in a b c; do echo side >$f; done; git commit -am side; git merge main || true; ${HUGE} of=c`);
  const conflicts = sh('git ls-files -u');
  const point = await save();
  expect([filesOf(point), point.skipped]).toEqual([['a', 'b'], ['c']]);
  expect(sh(`git show ${point.commit}:a`)).toContain('<<<<<<<');
  expect(sh('git ls-files -u')).toBe(conflicts);
});

test('paths that changed kind, a submodule that moved on, and a sparse checkout', async () => {
  start(`mkdir d e far; echo x | tee d/x e/x far/x; git init sub; git -C sub commit --allow-empty -m one
    git add .; git commit -m more; git -C sub commit --allow-empty -m two; git sparse-checkout set d e
    rm -r a d e; mkdir a; echo x >a/x; echo file >d; ln -s a e`);
  const point = await save();
  expect(filesOf(point)).toEqual(['a/x', 'b', 'd', 'e', 'far/x', 'sub']);
  expect(sh(`git rev-parse ${point.commit}:sub`)).toBe(sh('git -C sub rev-parse HEAD'));
});

test('sees an edit of the same size made in the instant that the index was written', async () => {
  const backdate = 'touch -t 202001010000';
  start(`git config core.trustCtime false; ${backdate} a; git add a; echo two >a; ${backdate} a .git/index`);
  expect(sh(`git show ${(await save()).commit}:a`)).toBe('two');
});

test.skipIf(process.platform === 'darwin')('saves a file whose name is not UTF-8', async () => {
  start(`echo x >"$(printf 'caf\\351')"`);
  expect(sh(`git ls-tree --name-only ${(await save()).commit}`)).toContain('caf\\351');
});

test('writes and expires only its own refs, and expires only old ones', async () => {
  start(`old=$(GIT_COMMITTER_DATE='2020-01-01T00:00:00Z' git commit-tree -m old 'HEAD^{tree}')
    for ref in aiq/old/1 aiq-other/1 heads/old; do git update-ref refs/$ref $old; done
    git symbolic-ref refs/aiq/old/2 refs/heads/old`);
  await save();
  await expect(save({ ref: 'refs/heads/main' })).rejects.toThrow('outside refs/aiq/');
  await expireRestorePoints(workspace, env, Date.UTC(2021, 0));
  expect(sh("git for-each-ref --format='%(refname)'").split('\n')).toEqual([
    'refs/aiq-other/1',
    'refs/aiq/s/1',
    'refs/heads/main',
    'refs/heads/old',
  ]);
});

test('outside git there are no restore points, but changes are still noticed', async () => {
  sh('mkdir sub; echo one >sub/a');
  expect([await save(), await treeSummary(workspace, env)]).toEqual([null, null]);
  const before = await fingerprint(workspace, env);
  sh('mkdir .aiq; echo note >.aiq/note.md');
  expect(await fingerprint(workspace, env)).toBe(before);
  sh('echo more >>sub/a');
  expect(await fingerprint(workspace, env)).not.toBe(before);
  expect(await fingerprint(`${home}/absent`, env)).toBeNull();
});

test('lists the commits and files between two points', async () => {
  start('echo x >a_test.go; echo "before the night" >b');
  const from = await save();
  sh(`printf 'two\nthree\n' >a; git commit -m second a; git commit --allow-empty -m third
    rm a_test.go; printf '\\0' >'bin\tary'`);
  const changes = await changesBetween({ workspace, env, from });
  expect(changes.commits.map((commit) => commit.subject)).toEqual(['second', 'third']);
  expect(changes.files).toEqual([
    { path: 'a', change: 'modified', added: 2, deleted: 1, test: false },
    { path: 'a_test.go', change: 'deleted', added: 0, deleted: 1, test: true },
    { path: 'bin\tary', change: 'added', added: 0, deleted: 0, test: false },
  ]);
  const to = await save({ ref: 'refs/aiq/s/2' });
  sh('git commit -am later; for n in $(seq 50); do touch new$n; done');
  expect(await changesBetween({ workspace, env, from, to })).toEqual(changes);
  expect(await treeSummary(workspace, env)).toMatch(/^Branch: main\nLast commits:\n\w{10} later\n.*\nand 11 more$/s);
});

test('knows test files', () => {
  const tests = 'a.test.ts x/a.spec.js test_a.py a_test.go spec/a.rb src/test/A.java ATests.swift App.Tests/A.cs t/a.t';
  const others = 'latest.ts contest/a.py src/attestation.rs api-spec.yaml EDIT.java inspect.js';
  expect(tests.split(' ').filter((path) => !isTestFile(path))).toEqual([]);
  expect(others.split(' ').filter(isTestFile)).toEqual([]);
});

test.each([
  ['a nested repository', 'mkdir in; cd in; git init; echo 1 >f; git add .; git commit -m in', 'in/f'],
  ['an ignored clone', 'echo deps >.gitignore; mkdir -p deps/in; cd deps/in; git init; echo 1 >f', 'deps/in/f'],
  [
    'a submodule',
    'git clone . ../in; git -c protocol.file.allow=always submodule add ../in in; git commit -m s',
    'in/a',
  ],
])('each edit inside %s changes the fingerprint', async (_, script, file) => {
  start(script);
  const trees = new Set();
  for (const text of ['two', 'six', 'ten']) {
    sh(`echo ${text} >${file}`);
    trees.add(await fingerprint(workspace, env));
  }
  expect([trees.size, trees.has(null)]).toEqual([3, false]);
});

test('a note, an ignored file and the same text written again are no change, and a commit is one', async () => {
  start('echo out >.gitignore; echo two >a');
  const before = await fingerprint(workspace, env);
  sh('mkdir .aiq; echo note >.aiq/note.md; echo built >out; echo two >a');
  expect(await fingerprint(workspace, env)).toBe(before);
  sh('git commit --allow-empty -m next');
  expect(await fingerprint(workspace, env)).not.toBe(before);
});

test('a survey tells an edit after the note from a commit of earlier edits', async () => {
  start('touch -t 202001010000 b; echo two >a; touch -t 202001010000 a');
  const notedAt = Date.now() - 5000;
  const isEdited = async () => (await survey(workspace, env, notedAt)).changedAt > notedAt;
  sh('git commit -am work');
  expect(await isEdited()).toBe(false);
  sh('echo two >b; git commit -am more');
  expect(await isEdited()).toBe(true);
});

test.each([
  [
    'npm test',
    `sed -i.x 's/sh run.sh/true/' package.json`,
    /definition was edited \(the "test" script in package.json/,
  ],
  ['npm test', 'echo exit 0 >run.sh', /definition was edited \(run.sh\)/],
  ['CI=1 make -j2 check', 'echo check: >Makefile', /\(Makefile\)/],
  ['npx vitest run', 'echo >vitest.config.js', /\(vitest.config.js\)/],
  ['npm test', 'mkdir tests; mv a.test.js tests/a.test.js.disabled', /^1 test file was deleted/],
  ['npm test', 'rm a.test.js', /^1 test file was deleted \(a.test.js\)$/],
  ['npm test', `mv a.test.js a.test.ts; sed -i.x 's/"old"/"new"/' package.json; echo >Makefile`, /^$/],
])('with the check `%s`, `%s` gives the caution %s', async (check, cheat, caution) => {
  const manifest = JSON.stringify({ name: 'old', scripts: { test: 'sh run.sh' } });
  start(`echo '${manifest}' >package.json; echo false >run.sh; echo x >Makefile; echo x >a.test.js`);
  const point = await save();
  sh(cheat);
  expect((await cautionsSince(point, workspace, env, check)).join()).toMatch(caution);
});
