/** A milestone on `codex exec`. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Permission } from '@aiq/core/intent';
import type { Headless } from '../../headless.ts';
import { codexExecutable } from '../executable.ts';
import { intentFlags } from '../intent-flags.ts';
import { BYPASS, type Mode } from '../mode.ts';
import { createReader } from './reader.ts';

/** Any command may run, the check among them, but it can write only to the workspace. Nobody is there to ask. */
const SANDBOXED: Mode = { sandbox: 'workspace-write', approval: 'never' };

const MODES: Partial<Record<Permission, Mode>> = {
  'read-only': { sandbox: 'read-only', approval: 'never' },
  bypass: BYPASS,
};

export const headless: Headless = {
  async prepare({ cli, dir, intent, models, prompt, schema, conversation }) {
    const schemaFile = join(dir, 'schema.json');
    writeFileSync(schemaFile, JSON.stringify(schema), { mode: 0o600 });
    const { file, env } = codexExecutable(cli);
    const argv = [
      file,
      'exec',
      // Given each time, since a resumed thread would keep what it had.
      ...intentFlags(intent, models, { mode: MODES[intent.permission ?? 'edits'] ?? SANDBOXED }),
      ...['--json', '--skip-git-repo-check', '--output-schema', schemaFile],
      ...(conversation ? ['resume', conversation] : []),
      '-',
    ];
    return { argv, env, stdin: prompt, reader: createReader(cli.home, intent.permission !== 'bypass') };
  },
};
