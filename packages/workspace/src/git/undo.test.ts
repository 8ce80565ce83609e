import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { withinBudget } from './budget.ts';
import { changesBetween, patchSince } from './changes.ts';
import { expireRestorePoints, saveRestorePoint } from './restore-points.ts';
import { openForUndo, returnTo } from './undo.ts';
import { addWorktree, holdsLooseWork, requireRepository } from './worktrees.ts';

let home: string;
let workspace: string;
let env: Record<string, string>;
let points: number;

const identity = { GIT_AUTHOR_NAME: 't', GIT_COMMITTER_NAME: 't', EMAIL: 't@localhost', GIT_LITERAL_PATHSPECS: '1' };
const run = (file, args) =>
  String(execFileSync(file, args, { cwd: workspace, env: { ...env, ...identity }, stdio: 'pipe' })).trimEnd();
const sh = (script) => run('sh', ['-ec', script]);
const start = (script = '') =>
  sh(`git init -b main; echo one >a; echo one >b; git add .; git commit -m first\n${script}`);
const read = (name) => fs.readFileSync(join(workspace, name), 'utf8');
const refOf = (n) => `refs/aiq/s/${n}`;
const HUGE = 'dd if=/dev/zero bs=1 count=1 seek=21000000';

const save = (returnsTo?: string) =>
  saveRestorePoint({ workspace, previous: refOf(points), ref: refOf(++points), message: 'point', env, returnsTo });

async function undo(n: number) {
  const repository = await openForUndo(workspace, env, refOf(n));
  await save(refOf(n));
  return returnTo(repository, { present: refOf(points), target: refOf(n) }, env);
}

/** Every file with its kind, mode and content, and all that git says of the index and of HEAD. */
function everything() {
  const files = {};
  const visit = (folder) => {
    for (const entry of fs.readdirSync(join(workspace, folder), { withFileTypes: true })) {
      const [name, path] = [join(folder, entry.name), join(workspace, folder, entry.name)];
      if (entry.isSymbolicLink()) files[name] = `-> ${fs.readlinkSync(path)}`;
      else if (entry.isFile()) files[name] = `${fs.statSync(path).mode.toString(8)} ${read(name)}`;
      else if (entry.name !== '.git') visit(name);
    }
  };
  visit('');
  return { files, git: sh('git ls-files -vs; git status --porcelain=v2 --branch -uall; cat .git/MERGE_HEAD || :') };
}

beforeEach(() => {
  home = fs.realpathSync(fs.mkdtempSync(`${tmpdir()}/undo-test-`));
  workspace = `${home}/work "space"`;
  fs.mkdirSync(workspace);
  env = { PATH: process.env.PATH, HOME: home };
  points = 0;
});
afterEach(() => fs.rmSync(home, { recursive: true }));

const NAMES = ['a', 'b', 'a/inner', 'd/e/f', 'd/e', 'd/g', '-rf', 'sp ace', ':(glob)*', 'new\nline', 'é"\\', 'k/x.log'];

function meddle(random: (below: number) => number, steps: number, ignores: boolean): void {
  const git = (...args) => {
    try {
      run('git', args);
    } catch {
      // Many of the random commands do not apply.
    }
  };
  for (let step = 0; step < steps; step++) {
    const name = NAMES[random(NAMES.length - (ignores ? 0 : 1))];
    const path = join(workspace, name);
    const clear = () => {
      for (let dir = dirname(path); dir !== workspace; dir = dirname(dir))
        if (!fs.existsSync(`${dir}/`))
          fs.rmSync(dir, { force: true, ...(!fs.existsSync(`${dirname(dir)}/`) && { recursive: true }) });
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.rmSync(path, { recursive: true, force: true });
    };
    const write = () => fs.writeFileSync(path, `text ${random(1000)}\n`, { mode: random(3) ? 0o644 : 0o755 });
    const moves = [
      ...Array(4).fill(() => [clear(), write()]),
      () => [clear(), fs.symlinkSync(`nowhere ${random(3)}`, path)],
      clear,
      () => git('add', '--', name),
      () => git('add', '--', name),
      () => git('add', '-N', '--', name),
      () => git('rm', '--cached', '-rf', '--', name),
      () => git('commit', '-m', `commit ${random(1000)}`),
      () => git('update-index', '--assume-unchanged', '--', name),
      () => git('checkout', ...(random(3) ? ['-b', `side${random(1000)}`] : ['--detach'])),
    ];
    try {
      moves[random(moves.length)]();
    } catch (error) {
      if (error.code !== 'ENOTDIR') throw error;
    }
  }
}

const SEEDS = Number(process.env.UNDO_SEEDS ?? 12);

test.for(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  'an undo and its undo are exact, seed %i',
  async (seed) => {
    let state = seed * 7919;
    const random = (below) => {
      state = (state * 48271) % 2147483647;
      return state % below;
    };
    if (random(6)) start();
    else sh('git init -b main');
    sh(`echo '*.log' >.gitignore`);
    meddle(random, 25, true);
    const evening = everything();
    await save();
    meddle(random, 30, false);
    const morning = everything();
    expect(morning).not.toEqual(evening);
    expect((await undo(1)).leftAlone).toEqual([]);
    expect(everything()).toEqual(evening);
    await undo(2);
    expect(everything()).toEqual(morning);
  },
);

test('a file that was ignored at the start is neither stored nor deleted, and one that is ignored later comes back', async () => {
  start('echo .env >.gitignore; echo SECRET >.env; echo mine >draft; chmod 600 draft');
  await save();
  sh('printf "draft\nout/\n" >.gitignore; rm draft; echo spoiled >draft; mkdir out; echo x >out/x');
  await save();
  const morning = everything();
  expect((await undo(1)).leftAlone).toEqual(['out/']);
  expect([read('.env'), read('draft'), sh('ls -l draft').slice(0, 10)]).toEqual(['SECRET\n', 'mine\n', '-rw-------']);
  await undo(3);
  expect(everything()).toEqual(morning);
  expect(() => sh('git cat-file -e $(git hash-object .env)')).toThrow();

  sh('git add -A; git commit -m "with the secret"');
  await undo(1);
  expect([read('.env'), sh('git ls-files')]).toEqual(['SECRET\n', 'a\nb']);
});

test("the folder that a sandbox keeps in the workspace is not named as the user's", async () => {
  start('echo "**/.claude/.cc-writes/" >.git/info/exclude');
  await save();
  sh('mkdir -p .claude/.cc-writes; echo two >a');
  expect(await undo(1)).toMatchObject({ leftAlone: [], gone: [] });
  sh('rm -r .claude');
  expect(await undo(2)).toMatchObject({ leftAlone: [], gone: [] });
});

test('an ignored file that is staged or moved is in no point, and the undo says where it is not', async () => {
  start(
    'mkdir app data; echo x >app/x; printf "/app/.env\n/data/\nkey\n" >.gitignore; echo SECRET | tee app/.env data/d key; git add .; git commit -m app',
  );
  await save();
  sh('git mv app web; mv data store; git add -f key');
  expect((await save()).exposed).toEqual(['key', 'store/', 'web/.env']);
  expect(sh(`git ls-tree -r --name-only ${refOf(2)}`)).toBe('.gitignore\na\nb\nweb/x');
  expect(await undo(1)).toMatchObject({ leftAlone: ['store/', 'web/.env'], gone: ['app/.env', 'data/'] });
  expect(['web/.env', 'store/d', 'key', 'app/x'].map(read)).toEqual(['SECRET\n', 'SECRET\n', 'SECRET\n', 'x\n']);
});

test('what a filter or a rule for line endings drops comes back, and what one encrypts is not stored in the clear', async () => {
  start(`git config filter.strip.clean 'sed /output/d'; git config filter.hide.clean 'tr a-z b-za'; git config filter.hide.smudge 'tr b-za a-z'
    printf '*.nb filter=strip\n*.key filter=hide\n' >.gitattributes; echo code >n.nb; git add .; git commit -m nb
    echo output 1 >>n.nb; git add n.nb; echo plain >new.key; printf 'x\r\n' >'dos "é".csv'`);
  const evening = everything();
  await save();
  sh(`echo '* text=auto' >>.gitattributes; printf 'code\noutput 2\n' >n.nb`);
  const morning = everything().files;
  await undo(1);
  expect(everything().files).toEqual(evening.files);
  await undo(2);
  expect(everything().files).toEqual(morning);
  expect(() => sh('git cat-file -e $(git hash-object --no-filters new.key)')).toThrow();
});

test('no permission is widened, and nothing is written outside a sparse checkout', async () => {
  start(
    'mkdir far; echo x >far/x; git add .; git commit -m far; git sparse-checkout set near; chmod 600 a; mkdir -m 700 own; echo x >own/x',
  );
  await save();
  sh(`echo two >a; rm -r own; blob=$(git hash-object -w a); for name in far/x far/new; do git update-index --add --cacheinfo 100644,$blob,$name; done
    git update-index --skip-worktree far/x far/new; git commit -am night`);
  await undo(1);
  expect([sh('ls -ld a own | cut -c1-10'), read('a'), sh('ls')]).toEqual([
    '-rw-------\ndrwx------',
    'one\n',
    'a\nb\nown',
  ]);
});

test('a push is known in a clone of one branch too', async () => {
  start('git clone --bare . ../remote; git remote add -t main origin ../remote; git checkout -b side');
  await save();
  sh('git commit --allow-empty -m night; git push -u origin side');
  expect([(await undo(1)).notes, sh('git log -1 --format=%s')]).toEqual([[expect.stringContaining('pushed')], 'night']);
});

test.each([
  ['mkdir node_modules; echo x >node_modules/x; echo two >a; git commit -am work', false],
  ['echo changed >.env', true],
  ['mkdir results; echo x >results/model', true],
  ['git clone . inner; git add -A; git commit -m inner', true],
  ['git update-index --assume-unchanged a; echo two >a', true],
  ['git checkout --detach; git commit --allow-empty -m loose', true],
])('after `%s`, whether a worktree holds loose work is %s', async (script, holds) => {
  start(
    'printf ".env\nnode_modules\nresults\n" >.gitignore; echo .env | tee .env >.worktreeinclude; git add .; git commit -m more; git branch side',
  );
  const checkout = await requireRepository(workspace, env);
  await addWorktree(checkout, `${home}/tree`, { branch: 'side' });
  sh(`cd ../tree; ${script}`);
  expect(await holdsLooseWork(await requireRepository(`${home}/tree`, env), checkout)).toBe(holds);
});

test('edits that are hidden from git come back, still hidden', async () => {
  start('git update-index --assume-unchanged a; git update-index --skip-worktree b; echo local | tee a b');
  const evening = everything();
  await save();
  sh('git update-index --no-assume-unchanged a; git checkout a; echo night >b');
  await undo(1);
  expect(everything()).toEqual(evening);
});

test('work in submodules and nested repositories is saved, brought back and expired', async () => {
  start(`git clone . ../origin; git -c protocol.file.allow=always submodule add ../origin sub; git commit -m sub
    git clone ../origin nested; echo mine | tee sub/a nested/draft; ${HUGE} of=nested/huge`);
  const evening = everything();
  expect((await save()).skipped).toEqual(['nested/huge']);
  sh('git -C sub commit -am night; git commit -am moved; rm nested/draft; git init late; echo x >late/x');
  expect(await patchSince({ workspace, env, from: { commit: refOf(1), ref: refOf(1), head: null } })).toContain(
    'a/nested/draft',
  );
  expect((await undo(1)).leftAlone.sort()).toEqual(['late/', 'nested/huge']);
  sh('rm -rf late');
  expect(everything()).toEqual(evening);
  await expireRestorePoints(workspace, env, Infinity);
  expect(sh('for dir in . sub nested; do git -C $dir for-each-ref refs/aiq; done')).toBe('');
});

test('what cannot be saved is left alone, also where it stands in the way', async () => {
  start(`echo mine >draft; ${HUGE} of=old-huge`);
  await save();
  sh(`${HUGE} of=a; echo shrunk >old-huge; rm draft; mkdir draft; ${HUGE} of=draft/huge; echo two >b`);
  expect((await undo(1)).leftAlone).toEqual(['a', 'draft', 'draft/huge', 'old-huge']);
  expect([read('b'), read('old-huge'), read('a').length, read('draft/huge').length]).toEqual([
    'one\n',
    'shrunk\n',
    21000001,
    21000001,
  ]);
});

test('a pushed commit is never rewound, and a branch that was left comes back with all that it had', async () => {
  start('git init --bare ../remote; git remote add origin ../remote');
  await save();
  sh('echo two >a; git commit -am local; git checkout -b side; echo three >a; git commit -am side');
  const [morning, tips] = [everything(), sh('git rev-parse main side')];
  expect((await undo(1)).notes).toEqual([
    expect.stringMatching(/^1 commit left the branch main.*\n.* local$/),
    expect.stringContaining('side is no longer checked out'),
  ]);
  expect(sh('git log --format=%s%d')).toBe('first (HEAD -> main)');
  await undo(2);
  expect([everything(), sh('git rev-parse main side')]).toEqual([morning, tips]);

  sh('git checkout main; git push origin main');
  expect((await undo(1)).notes).toEqual([expect.stringContaining('pushed')]);
  expect([sh('git rev-parse main side'), read('a'), sh('git status --short')]).toEqual([tips, 'one\n', 'M  a']);
});

test('a merge in conflict is a state like any other, and a rebase is refused', async () => {
  start(
    'git checkout -b side; echo side >a; git commit -am side; git checkout main; echo main >a; git commit -am main',
  );
  sh('git merge side || :');
  const evening = everything();
  await save();
  sh('echo both >a; git commit -am merged');
  await undo(1);
  expect(everything()).toEqual(evening);
  sh('git reset --hard; git rebase side || :');
  await expect(undo(1)).rejects.toThrow('git rebase --abort');
});

test('a point of format 1 brings its files and its commit back', async () => {
  start(
    `echo mine >draft; git add draft; git update-ref ${refOf(++points)} $(git commit-tree -p HEAD -m old $(git write-tree)); git reset`,
  );
  const evening = everything();
  sh('echo two >a; git add -A; git commit -m night');
  await undo(1);
  expect(everything()).toEqual(evening);
});

test('a look at the changes stores nothing, and no note is committed after a clean', async () => {
  start('mkdir .aiq; echo "*" >.aiq/.gitignore');
  const from = await save();
  sh('git clean -fdx; mkdir .aiq; echo note >.aiq/note.md; echo output >built');
  const objects = sh('git count-objects');
  expect((await changesBetween({ workspace, env, from })).files).toMatchObject([{ path: 'built', added: 1 }]);
  expect([sh('git count-objects'), sh('git add -An')]).toEqual([objects, "add 'built'"]);
});

test('over the budget, edits and drafts come before the tiny files of a build', () => {
  const build = Array.from({ length: 100 }, (_, index) => ({ name: `out/${index % 10}/${index}`, size: 1 }));
  const own = [
    { name: 'src/edited', size: 900_000 },
    { name: 'src/draft', size: 9000 },
    { name: 'out/plan', size: 9000 },
  ];
  const chosen = withinBudget([...build, ...own], ['src/edited'], { bytes: 1_000_000, files: 4 });
  expect([...chosen]).toEqual([...own.map(({ name }) => name), 'out/0/0']);
});
