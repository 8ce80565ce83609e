import { dirname, join } from 'node:path';
import { replaceFile } from '@aiq/os/files';
import { quote } from 'shlex';
import { installRoot, makePrivateDir, type Paths } from './paths.ts';

/** Writes the script through which hooks and the service run aiq. It names this Node, whatever the default becomes. */
export function writeLauncher({ launcher, data, config }: Paths): void {
  const script = [
    '#!/bin/sh',
    `# node ${process.execPath.replaceAll('\n', ' ')}`,
    `export AIQ_DATA_DIR=${quote(data)} AIQ_CONFIG=${quote(config)}`,
    `exec ${quote(process.execPath)} ${quote(join(installRoot(), 'bin', 'aiq.cjs'))} "$@"`,
  ];
  makePrivateDir(dirname(launcher));
  replaceFile(launcher, `${script.join('\n')}\n`, { mode: 0o700, flush: true });
}
