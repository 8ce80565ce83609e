import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeProfile } from './claude/account/profile.ts';
import { sandbox } from './claude/fixtures/sandbox.ts';
import { codexProfile } from './codex/account/profile.ts';

/** Whether each file, given with its mode, can be read through the account's home. */
function reached(profile, files: Record<string, number>, settings: Record<string, string> = {}): string[] {
  const { home, put } = sandbox();
  for (const [name, text] of Object.entries(settings)) put(`.claude/${name}`, text);
  for (const [name, mode] of Object.entries(files)) chmodSync(put(`.claude/${name}`, ''), mode);
  profile.linkHome(home);
  return Object.keys(files).filter((name) => existsSync(join(home.dir, name)));
}

const USERS = {
  'RTK.md': 0o600,
  'check-secrets.sh': 0o600,
  statusline: 0o700,
  'rules.json': 0o644,
  'authors.txt': 0o644,
  'scripts/auth/token.py': 0o600,
  'né "x"/a b.txt': 0o644,
};
const LOGINS = {
  '.credentials.json': 0o644,
  '.credentials.json.bak': 0o644,
  'auth.json': 0o644,
  'seat.json': 0o600,
  'work.toml': 0o400,
  'oauthSession.json': 0o644,
  'device.pem': 0o644,
  'secrets/local.age': 0o644,
  'profiles/work/current': 0o600,
  'update.lock': 0o644,
  '.git/HEAD': 0o644,
};

test.each([claudeProfile, codexProfile])("$name shares the user's files, and none that may be a login", (profile) => {
  expect(reached(profile, { ...USERS, ...LOGINS })).toEqual(Object.keys(USERS));
});

test('what belongs to one login or process stays private', () => {
  const modes = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, 0o644]));
  expect(reached(claudeProfile, modes('.claude.json remote-settings.json shell-snapshots/a.sh plans/a.md'))).toEqual(
    [],
  );
  const ofCodex = 'shell_snapshots/a.sh tui-thread-reference-capabilities/a models_cache.json state_5.sqlite tmp/a';
  expect(reached(codexProfile, modes(ofCodex))).toEqual([]);
});

test('owner-only data is shared where the settings reach it through the home', () => {
  const files = { 'lib/words.txt': 0o600, 'models.json': 0o600, 'seat.json': 0o600, 'tokens.json': 0o600 };
  const settings = JSON.stringify({
    statusLine: { command: `cat "\${CLAUDE_CONFIG_DIR:-~/.claude}"/lib/words.txt $CLAUDE_CONFIG_DIR/tokens.json` },
    permissions: { deny: ['Read(~/.claude/seat.json)'] },
  });
  expect(reached(claudeProfile, files, { 'settings.json': settings })).toEqual(['lib/words.txt']);
  const config = `\ufeffmodel_catalog_json='./models.json'\r\n[agents.a]\r\n\tconfig_file\t= "lib/words.txt"\r\n`;
  expect(reached(codexProfile, files, { 'config.toml': config })).toEqual(['lib/words.txt', 'models.json']);
});

test("links follow removals, a new target and a folder that gains a login, and the user's own link stays", () => {
  const { root, home, put } = sandbox();
  const linkDotfile = (name: string, generation: string) => {
    rmSync(join(home.shared, name), { force: true });
    symlinkSync(put(`${generation}/${name}`, generation), join(home.shared, name));
  };
  const read = (name: string) => existsSync(join(home.dir, name)) && readFileSync(join(home.dir, name), 'utf8');
  put('.claude/extras/notes.txt', 'notes');
  for (const name of ['CLAUDE.md', 'guard.sh']) linkDotfile(name, 'first');
  mkdirSync(home.dir);
  symlinkSync(put('.claude/slack-token', 'mine'), join(home.dir, 'slack-token'));
  claudeProfile.linkHome(home);
  const names = ['CLAUDE.md', 'guard.sh', 'extras/notes.txt', 'slack-token'];
  expect(names.map(read)).toEqual(['first', 'first', 'notes', 'mine']);

  linkDotfile('CLAUDE.md', 'second');
  rmSync(join(home.shared, 'guard.sh'));
  chmodSync(put('.claude/extras/seat', ''), 0o600);
  expect(claudeProfile.linkHome(home)).toEqual([]);
  expect(names.map(read)).toEqual(['second', false, false, 'mine']);
  expect(existsSync(join(root, 'first/guard.sh'))).toBe(true);
});
