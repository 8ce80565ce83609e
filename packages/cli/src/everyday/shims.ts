/** The scripts that stand in for the vendors' CLIs on PATH. */

import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { findExecutable, realPath } from '@aiq/os/files';
import { lastingNode } from '@aiq/os/lasting-paths';
import { SHIM_MARK } from '@aiq/pool/clis';
import { LONG_PROFILES } from '@aiq/providers/profiles';
import type { Profile } from '@aiq/providers/provider';
import { installRoot, type Paths } from '@aiq/store/paths';
import { quote } from 'shlex';

export const SHIMMED: Profile[] = LONG_PROFILES;

export interface Installation {
  node: string;
  /** bin/aiq.cjs */
  entry: string;
}

export const thisInstallation = (): Installation => ({
  node: lastingNode(),
  entry: join(installRoot(), 'bin', 'aiq.cjs'),
});

/** Holds NODE_EXTRA_CA_CERTS past aiq's own Node, which would read every root certificate and makes no TLS connection. */
export const CERTIFICATES = 'AIQ_EXTRA_CA_CERTS';

/** This file exists while the provider's launches are routed, as the shim last found. */
export const routingMark = ({ data }: Paths, provider: string): string => join(data, `${provider}.routed`);

/**
 * A routed worker needs Node to stay, and anything else needs it gone. The script guesses which from the arguments and
 * the routing mark, so that either takes one start of Node; a wrong guess only costs time.
 */
export function shimScript({ name, everyday }: Profile, paths: Paths, { node, entry }: Installation): string {
  return `#!/bin/sh
${SHIM_MARK}
# Routes \`${name}\` to an account with room. AIQ_BYPASS=1 goes round it, and \`aiq shim uninstall\` removes it.
AIQ_DATA_DIR=${quote(paths.data)}
[ -n "$AIQ_CONFIG" ] || AIQ_CONFIG=${quote(paths.config)}
export AIQ_DATA_DIR AIQ_CONFIG
aiq_node=${quote(node)}
aiq_entry=${quote(entry)}

aiq_become() {
  if [ -n "$NODE_EXTRA_CA_CERTS" ]; then
    export ${CERTIFICATES}="$NODE_EXTRA_CA_CERTS"
    unset NODE_EXTRA_CA_CERTS
  fi
  exec "$aiq_node" "$aiq_entry" "$@"
}

if [ -x "$aiq_node" ] && [ -f "$aiq_entry" ]; then
  aiq_piped=
  [ -t 0 ] || aiq_piped=0
  [ -t 1 ] || aiq_piped=$aiq_piped,1
  [ "$AIQ_BYPASS" = 1 ] || [ ! -e ${quote(routingMark(paths, name))} ] || for aiq_word do
    case $aiq_word in
      --) break ;;
      ${(everyday.workerWords ?? ['--']).map(quote).join(' | ')}) aiq_become --shim-run $$ "$aiq_piped" ${name} "$@" ;;
    esac
  done
  # In the background, so that the CLI need not wait for Node to exit.
  eval "$(aiq_become --shim-plan $$ "$aiq_piped" ${name} "$@" &)"
  exit 70
fi

if [ "$AIQ_BYPASS" != 1 ]; then
  aiq_gone="aiq or its Node is gone ($aiq_entry, $aiq_node). Install aiq and run: aiq shim install"
  # Only a config that can be read, and has no such word in it, is known to have no workspace rule.
  if [ -e "$AIQ_CONFIG" ] && { command -p grep -q '^[^#]*workspaces' "$AIQ_CONFIG"; [ $? != 1 ]; }; then
    printf 'aiq: refused: bad-config\\nA workspace rule may cover this folder, and %s\\n' "$aiq_gone" >&2
    exit 78
  fi
  printf 'aiq: warning: starting ${name} without routing: %s\\n' "$aiq_gone" >&2
fi
aiq_rest=$PATH:
while [ -n "$aiq_rest" ]; do
  aiq_cli=\${aiq_rest%%:*}
  aiq_cli=\${aiq_cli:-.}/${name}
  aiq_rest=\${aiq_rest#*:}
  [ -f "$aiq_cli" ] && [ -x "$aiq_cli" ] || continue
  { read -r aiq_line && read -r aiq_line; } <"$aiq_cli"
  [ "$aiq_line" = ${quote(SHIM_MARK)} ] || exec "$aiq_cli" "$@"
done
printf 'aiq: refused: no-binary\\n${name} is not on PATH.\\n' >&2
exit 78
`;
}

export interface ShimState {
  provider: string;
  path: string;
  installed: boolean;
  /** It is what `aiq shim install` would write now: this Node, this aiq and this version of the script. */
  current: boolean;
  /** What the name runs on `env`'s PATH, or null if nothing. */
  first: string | null;
  /** That is this shim. */
  active: boolean;
  onPath: boolean;
}

export function shimState(paths: Paths, env: Env): ShimState[] {
  const onPath = (env.PATH ?? '').split(delimiter).some((dir) => realPath(dir) === realPath(paths.shims));
  return SHIMMED.map((profile) => {
    const path = join(paths.shims, profile.name);
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const installed = text.split('\n')[1] === SHIM_MARK;
    const first = findExecutable(profile.name, env) ?? null;
    const active = installed && first !== null && realPath(first) === realPath(path);
    const current = text === shimScript(profile, paths, thisInstallation());
    return { provider: profile.name, path, installed, current, first, active, onPath };
  });
}
