import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { test } from './support/test.ts';

const START = ['long', 'claude', '--detach'];

async function refused(w, args, token, sentence, options?) {
  const { code, stderr } = await w.aiq(args, options);
  expect(stderr).toMatch(token ? new RegExp(`^aiq: refused: ${token}\n.+\n$`) : /^aiq: .+\n$/);
  expect(stderr).toMatch(sentence);
  expect(code).toBe(token ? 78 : 1);
}

test('bad input gets one sentence, and leaves no session', async ({ w }) => {
  await refused(w, START, 'no-accounts', /claude\/default: signed out \(`aiq account login claude\/default`\)/);
  await w.addAccount('claude/a');
  await refused(w, [...START, '--account', 'nobody'], 'account-not-found', /"nobody".*claude\/a/);
  await refused(w, [...START, '--effort', '9'], 'bad-flags', /from 1 to 5/);
  await refused(w, [...START, 'fix it'], 'bad-flags', /--task/);
  await refused(w, [...START, '--stop-at', 'soonish'], 'bad-flags', /07:00/);
  await refused(w, [...START, '--task-file', 'missing.md'], 'bad-flags', /missing\.md/);
  await refused(w, [...START, '--task-file', '/dev/zero'], 'bad-flags', /larger than/);
  await refused(w, [...START, '--', '-p', 'hello'], 'bad-flags', /-p|--print/);
  await refused(w, [...START, '--providers', 'clod'], 'bad-flags', /clod/);
  await refused(w, ['long', 'claude'], 'bad-flags', /--detach/);
  await refused(w, ['long', 'drain', '.'], null, /no session/);
  await refused(w, ['long', 'resume', '--detach'], null, /no earlier conversation/);

  w.configure('[providers.claude]\nbinary = "/nowhere/claude"\n');
  await refused(w, START, 'no-binary', /providers\.claude\.binary/);
  w.configure('[long]\ndrain_pct = "four"\n');
  await refused(w, START, 'bad-config', /config\.toml, long\.drain_pct must be a number from 0 to 45/);
  w.configure(`[workspaces."${w.root}/"]\naccounts = ["codex/work"]\n`);
  await refused(w, START, 'no-accounts', /claude\/a: not allowed in this workspace/);
  w.configure(`[workspaces."${w.home}"]\naccounts = ["codex/work"]\n`);
  await refused(w, [...START, '--', '--add-dir', w.home], 'no-accounts', /not allowed in this workspace/);
  w.configure('[long]\ndrian_pct = 3\n');
  expect(await w.aiq(['long', 'list', '--json'])).toEqual({
    code: 0,
    stdout: '[]\n',
    stderr: expect.stringContaining('long.drian_pct'),
  });
  expect(w.turns()).toEqual([]);
});

test('a missing tmux or CLI is named, with the command that installs it', async ({ w }) => {
  const env = { PATH: join(w.root, 'bin') };
  await w.run('ln', ['-s', process.execPath, join(w.root, 'bin/node')]);
  await refused(w, START, 'no-binary', /tmux is not installed.*install tmux/, { env });
  await refused(w, ['account', 'add', 'codex', 'a'], 'no-binary', /Codex.* is not installed.*npm/, { env });
});

test('a damaged database, or one from a newer aiq, is named and left as it is', async ({ w }) => {
  const file = join(w.data, 'aiq.db');
  await w.ok(['account', 'list']);
  new Database(file).exec('PRAGMA user_version = 9999').close();
  const newer = readFileSync(file);
  await refused(w, ['daemon', 'start'], null, /newer aiq/);
  expect(readFileSync(file)).toEqual(newer);

  write(file, 'not a database, '.repeat(100));
  await refused(w, ['long', 'list'], null, /aiq\.db is damaged/);
  expect(readFileSync(file, 'utf8')).toBe('not a database, '.repeat(100));
});
