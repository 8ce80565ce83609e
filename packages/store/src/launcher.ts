/** The script through which hooks and the service run aiq, and the log of what a daemon says before it has a log. */
import { dirname, join } from 'node:path';
import { replaceFile } from '@aiq/os/files';
import { lastingNode } from '@aiq/os/lasting-paths';
import { readRange } from '@aiq/os/tail';
import { quote } from 'shlex';
import { installRoot, makePrivateDir, type Paths } from './paths.ts';

/** A service that cannot start is tried every few seconds, so a longer log is emptied. */
export const LONGEST_ERROR_LOG = 256 * 1024;

export const errorLog = ({ logs }: Paths): string => join(logs, 'stderr.log');

/** The log's last line, if there is one from `offset` on. */
export function lastError(paths: Paths, offset = 0): string | undefined {
  const text = String(readRange(errorLog(paths), offset, Infinity)).trim();
  return (
    text
      .split('\n')
      .at(-1)
      ?.replace(/^aiq: /, '') || undefined
  );
}

/** A pattern for the other versions that a version manager keeps beside this Node. */
const siblingsOf = (node: string): string => node.split(process.versions.node).map(quote).join('*');

/** It names this Node and this aiq, whatever the defaults become. Once either is gone, it has another pair rewrite it. */
function launcherScript(paths: Paths): string {
  const node = lastingNode();
  return `#!/bin/sh
# node ${node.replaceAll('\n', ' ')}
export AIQ_DATA_DIR=${quote(paths.data)} AIQ_CONFIG=${quote(paths.config)}
aiq_node=${quote(node)}
aiq_entry=${quote(join(installRoot(), 'bin', 'aiq.cjs'))}
aiq_log=${quote(errorLog(paths))}

if [ -n "$AIQ_SERVICE" ] && (umask 077 && command -p mkdir -p "\${aiq_log%/*}" && : >>"$aiq_log"); then
  [ $(($(command -p wc -c <"$aiq_log"))) -le ${LONGEST_ERROR_LOG} ] || : >"$aiq_log"
  exec 2>>"$aiq_log"
fi
[ -x "$aiq_node" ] && [ -f "$aiq_entry" ] && exec "$aiq_node" "$aiq_entry" "$@"

aiq_repair_with() {
  [ -x "$1" ] || return
  aiq_found=$aiq_entry
  # npm installs a link. Any other program of that name is not this aiq.
  for aiq_bin in "\${1%/*}" $PATH; do
    [ -f "$aiq_found" ] || case $aiq_bin:$(command -p readlink "$aiq_bin/aiq") in /*/aiq.cjs) aiq_found=$aiq_bin/aiq ;; esac
  done
  "$1" "$aiq_found" daemon repair </dev/null >/dev/null 2>&1
}
IFS=:
for aiq_dir in $PATH; do
  case $aiq_dir in /*) aiq_repair_with "$aiq_dir/node" && exec "$aiq_dir/node" "$aiq_found" "$@" ;; esac
done
for aiq_other in ${siblingsOf(node)}; do
  aiq_repair_with "$aiq_other" && exec "$aiq_other" "$aiq_found" "$@"
done
printf 'aiq: %s or %s is gone, and no other Node and aiq that work together were found. Install aiq again.\\n' "$aiq_node" "$aiq_entry" >&2
exit 1
`;
}

export function writeLauncher(paths: Paths): void {
  makePrivateDir(dirname(paths.launcher));
  replaceFile(paths.launcher, launcherScript(paths), { mode: 0o700, flush: true });
}
