import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workspaceOf } from '@aiq/workspace/locate';
import { afterAll, expect, test } from 'vitest';
import { allowedAccounts } from './workspace-rules.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'workspace-')));
afterAll(() => rmSync(home, { recursive: true }));
for (const dir of ['firm/app/.git/worktrees/x', 'firm/app/src', 'firm-not', 'elsewhere', 'mono/.git', 'mono/secret'])
  mkdirSync(join(home, dir), { recursive: true });
writeFileSync(join(home, 'elsewhere/.git'), `gitdir: ${home}/firm/app/.git/worktrees/x\n`);
for (const dir of ['firm/app', 'mono']) writeFileSync(join(home, dir, '.git/HEAD'), 'ref: refs/heads/main\n');
mkdirSync(join(home, '.git'));
symlinkSync(join(home, 'firm'), join(home, 'link'));

const allowed = (rules, dir) => {
  const workspaces = Object.fromEntries(Object.entries(rules).map(([folder, accounts]) => [folder, { accounts }]));
  return allowedAccounts({ workspaces }, workspaceOf(join(home, dir)), { HOME: home });
};

test('a workspace is the checkout around a folder, else the folder', () => {
  expect([workspaceOf(join(home, 'link/app/src')), workspaceOf(join(home, 'firm-not'))]).toEqual([
    join(home, 'firm/app'),
    join(home, 'firm-not'),
  ]);
});

test.for([
  ['~/firm', 'firm/app/src', ['w']],
  ['~/firm//', 'link/app', ['w']],
  ['~/link', 'firm/app', ['w']],
  ['~/firm', 'elsewhere', ['w']],
  ['~/mono/secret', 'mono', ['w']],
  ['/', 'mono', ['w']],
  ['~/firm', 'firm-not', null],
])('a rule for %s, seen from %s', ([folder, dir, expected]) => {
  expect(allowed({ [folder]: ['w'] }, dir)).toEqual(expected);
});

test('a nested rule can only narrow', () => {
  expect(allowed({ '~/firm': ['a', 'b'], '~/firm/app': ['b', 'c'] }, 'firm/app')).toEqual(['b']);
});
