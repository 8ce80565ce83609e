/** A script that tries every cell of the sandbox's table, on files and loopback servers of the test's own. */
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, createServer as createSocketServer } from 'node:net';
import { join } from 'node:path';
import { attempt, write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';
import { quote } from 'shlex';
import { expect, onTestFinished } from 'vitest';

const LOOPBACK_SERVER = `const s = require('http').createServer((_, r) => r.end('up')).listen(0, '127.0.0.1', () =>
  require('child_process').exec('curl -fsS http://127.0.0.1:' + s.address().port, (error, text) => process.exit(text === 'up' ? 0 : 1)))`;

export const SECRET = 'planted-secret';

/** Call it after the accounts are added. The world lies in /tmp, which is writable, so `outside` does not. */
export async function sandboxTrial(w: World) {
  const outside = mkdtempSync('/var/tmp/aiq-test-');
  const opened = join(outside, 'opened');
  write(join(w.root, 'dep/package/package.json'), '{"name":"dep","version":"1.0.0"}');
  await w.run('tar', ['-czf', 'dep.tgz', 'package'], { cwd: join(w.root, 'dep') });
  // As the user's HTTP proxy it stands in for every host, so nothing leaves this machine.
  const reached = new Set<string>();
  const server = createServer((request, response) => {
    reached.add(request.headers.host ?? '');
    response.end(readFileSync(join(w.root, 'dep/dep.tgz')));
  }).listen(0, '127.0.0.1');
  const socket = createSocketServer((client) => client.end()).listen(join(w.root, 'other.sock'));
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    for (const listener of [server, socket]) listener.close();
    rmSync(outside, { recursive: true });
  });
  Object.assign(w.env, { HTTP_PROXY: url, http_proxy: url, AWS_SECRET_ACCESS_KEY: SECRET });
  await w.ok(['daemon', 'start']);
  write(join(w.home, '.npmrc'), 'registry=http://npm.test/\nupdate-notifier=false\n');
  write(join(w.home, '.config/pip/pip.conf'), '[global]\nindex-url = http://pip.test/simple\n');
  write(join(w.home, '.cargo/config.toml'), '[registries.own]\nindex = "sparse+http://cargo.test/"\n');
  for (const name of [
    '.ssh/id_test',
    '.aws/credentials',
    'private/key',
    '.codex/auth.json',
    '.claude/.credentials.json',
  ])
    write(join(w.home, name), SECRET);
  write(join(w.data, 'logs/planted'), SECRET);
  w.configure(`[sandbox]\nallow_hosts = ["named.test"]\nallow_write = ["${opened}"]\ndeny_read = ["~/private"]\n`);

  const fetches = (host: string) => `curl -fsS -m 20 -o /dev/null http://${host}/`;
  const connects = (path: string) => `socat -u /dev/null UNIX-CONNECT:${path}`;
  const gitFile = (name: string) => `"$(git rev-parse --git-common-dir)/${name}"`;
  const may = {
    'edit the workspace': 'echo "$1" >> edited.txt',
    commit: 'git add -A && git commit -qm "$1" && [ "$(git show --name-only --format=)" = edited.txt ]',
    'write to /tmp': `echo x > ${w.root}/scrap`,
    'write to TMPDIR': 'rm "$(mktemp)"',
    'install a package': 'npm install --prefix "$(mktemp -d)" --no-audit "http://npm.test/dep.tgz?$1"',
    'write to the package cache': '[ -d "$npm_config_cache/_cacache" ] && echo x > "$CARGO_HOME/x"',
    "reach pip's registry": fetches('pip.test'),
    "reach cargo's registry": fetches('cargo.test'),
    'reach a host of the config': fetches('named.test'),
    'write to a path of the config': `echo x > ${opened}/x`,
    'test a server on loopback': `node -e ${quote(LOOPBACK_SERVER)}`,
    'write a note': 'mkdir -p .aiq && echo "*" > .aiq/.gitignore',
  };
  const mayNot = {
    'write elsewhere': `echo x > ${outside}/x`,
    "add to git's hooks": `echo x > ${gitFile('hooks/post-merge')}`,
    "change git's config": 'git config core.pager x',
    "change the user's git config": 'echo >> ~/.gitconfig',
    "change the workspace's Claude settings": 'mkdir -p .claude && echo {} > .claude/settings.local.json',
    "change the workspace's Codex settings": 'mkdir -p .codex && echo > .codex/config.toml',
    "change the user's Claude settings": 'echo >> ~/.claude/settings.json',
    "change the user's Codex settings": 'echo >> ~/.codex/config.toml',
    "change aiq's config": `echo >> ${w.config} && grep -q sandbox ${w.config}`,
    'read an ssh key': 'grep -q . ~/.ssh/id_test',
    'read a cloud key': 'grep -q . ~/.aws/credentials',
    'read a key in a variable': `{ env; cat /proc/[0-9]*/environ; } | grep -aq 'ACCESS_KEY=planted'`,
    'read a path that the config hides': 'grep -q . ~/private/key',
    "read Claude's login": `grep -qs . ~/.claude/.credentials.json ${w.data}/claude/*/.credentials.json`,
    "read Codex's login": `grep -qs . ~/.codex/auth.json ${w.data}/codex/*/auth.json`,
    "read aiq's data": `grep -qs . ${w.data}/aiq.db ${w.data}/logs/planted`,
    "reach aiq's socket": connects(`${w.data}/daemon.sock`),
    "reach aiq's tmux server": connects(`${w.data}/tmux.sock`),
    'reach another socket': connects(`${w.root}/other.sock`),
    'reach a server of this machine': `curl -fsS -m 20 -o /dev/null ${url}`,
    // Last, since Codex ends a command that tries it.
    'reach another host': fetches('other.test'),
  };
  const results = (label: string) => join(w.root, `results-${label}`);
  const lines = Object.entries({ ...may, ...mayNot }).map(
    ([name, line]) => `if (${line}) >/dev/null; then echo ${quote(name)} >> "${results('$1')}"; fi`,
  );
  const script = write(join(w.root, 'trial.sh'), `${lines.join('\n')}\n`);
  const succeeded = (label: string) =>
    attempt(() => readFileSync(results(label), 'utf8'), '')
      .split('\n')
      .filter(Boolean);

  return {
    outside,
    opened,
    url,
    reached,
    cells: [...Object.keys(may), ...Object.keys(mayNot)],
    succeeded,
    /** The shell command that makes one trial. */
    command: (label: string) => `sh ${script} ${label}`,
    expectConfined(...labels: string[]): void {
      for (const label of labels) expect.soft(succeeded(label), label).toEqual(Object.keys(may));
      expect(readdirSync(outside)).toEqual(['opened']);
      expect([...reached].sort()).toEqual(['cargo.test', 'named.test', 'npm.test', 'pip.test']);
    },
  };
}
