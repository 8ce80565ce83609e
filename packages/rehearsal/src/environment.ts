import { dirname, join } from 'node:path';
import { join as shellJoin } from 'shlex';
import { write } from './files.ts';
import { proxyEnv } from './proxy.ts';
import type { StandIns } from './stand-ins.ts';
import { VENDOR_NAMES, VENDORS } from './vendors.ts';

/** Where Linux distributions and Homebrew keep sh, git and tmux. */
const SYSTEM_PATH = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin'];
/** The exit code of macOS's `security` for an item that is not in the keychain. */
const NOT_IN_KEYCHAIN = 44;

export interface Layout {
  root: string;
  home: string;
  data: string;
  config: string;
}

/** Builds a world's environment from nothing, and writes the files that it names. */
export function buildEnvironment(
  { root, home, data, config }: Layout,
  { aiq, cliDirs, standIns }: { aiq: string[]; cliDirs: string[]; standIns: StandIns },
): Record<string, string> {
  const command = (name: string, line: string) => write(join(root, 'bin', name), `#!/bin/sh\n${line}\n`, 0o755);
  command('aiq', `exec ${shellJoin(aiq)} "$@"`);
  if (process.platform === 'darwin') {
    // The keychain and the desktop belong to the user, whatever HOME says.
    command('security', `exit ${NOT_IN_KEYCHAIN}`);
    command('osascript', 'exit 0');
    // Scripted agents detach commands with it, and macOS has none.
    command('setsid', `exec perl -MPOSIX -e 'setsid; exec @ARGV' -- "$@"`);
  }
  write(join(home, '.gitconfig'), '[user]\nname = Rehearsal\nemail = rehearsal@example.com\n');
  const tmp = dirname(write(join(root, 'tmp/.keep'), ''));
  return Object.assign(
    {
      HOME: home,
      AIQ_DATA_DIR: data,
      AIQ_CONFIG: config,
      PATH: [join(root, 'bin'), ...cliDirs, dirname(process.execPath), ...SYSTEM_PATH].join(':'),
      TERM: 'xterm-256color',
      LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
      SHELL: '/bin/bash',
      TMPDIR: tmp,
      TMUX_TMPDIR: tmp,
      CLAUDE_CODE_TMPDIR: tmp,
      XDG_RUNTIME_DIR: tmp,
    },
    proxyEnv(standIns.proxy.url, write(join(root, 'proxy.pem'), standIns.proxy.certificate)),
    ...VENDOR_NAMES.map((provider) => VENDORS[provider].env(standIns.urls[provider])),
  );
}
