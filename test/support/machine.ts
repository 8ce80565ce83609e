/** Stand-ins for the programs of machines that the tests do not run on. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';

/** Puts a script first on the world's PATH. Returns a reader of the arguments that it has been called with. */
export function standIn(w: World, name: string, script = ''): () => string[] {
  const log = join(w.root, `${name}.calls`);
  write(join(w.root, 'bin', name), `#!/bin/sh\necho "$*" >>'${log}'\n${script}\n`, 0o755);
  return () =>
    attempt(() => readFileSync(log, 'utf8'), '')
      .split('\n')
      .slice(0, -1);
}

/** A systemd that starts the installed unit with the unit's variables alone, and shows nobody its output. */
export function standInSystemd(w: World): () => string[] {
  standIn(w, 'loginctl', 'echo Linger=yes');
  return standIn(
    w,
    'systemctl',
    `unit=$(echo "$HOME"/.config/systemd/user/*.service)
case $2 in
  start | restart)
    eval "set -- $(sed -n "s/^Environment=//p; s/^ExecStart=.*' //p" "$unit" | tac | tr '\\n' ' ')"
    env -i HOME="$HOME" "$@" daemon run </dev/null >/dev/null 2>&1 & ;;
  is-active) kill -0 "$(cat '${w.data}/daemon.pid')" 2>/dev/null && echo active || echo failed ;;
esac`,
  );
}

/** From now on aiq takes itself to be on macOS, and looks processes up with ps. The vendors' CLIs are not fooled. */
export function pretendMac(w: World): void {
  const source =
    "if (/aiq\\.cjs$/.test(process.argv[1])) Object.defineProperty(process, 'platform', { value: 'darwin' });";
  w.env.NODE_OPTIONS = `--require ${write(join(w.root, 'mac.cjs'), source)}`;
  for (const name of ['osascript', 'pmset', 'launchctl']) standIn(w, name);
  standIn(w, 'caffeinate', 'exec cat');
}
