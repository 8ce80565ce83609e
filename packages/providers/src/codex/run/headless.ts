/** A milestone on `codex exec`. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Headless } from '../../headless.ts';
import { codexExecutable } from '../executable.ts';
import { intentFlags } from '../intent-flags.ts';
import { BYPASS, type Mode, SANDBOX } from '../mode.ts';
import { requireSandbox, sandboxFlags } from '../sandbox.ts';
import { createReader } from './reader.ts';

/** Any command may run, the check among them, but it can write only to the workspace. Nobody is there to ask. */
const USUAL: Mode = { sandbox: 'workspace-write', approval: 'never' };

export const headless: Headless = {
  async prepare({ cli, cwd, dir, intent, sandbox, models, prompt, schema, conversation }) {
    if (sandbox) await requireSandbox(cli, cwd);
    const mode = sandbox ? SANDBOX : intent.permission === 'bypass' ? BYPASS : USUAL;
    const schemaFile = join(dir, 'schema.json');
    writeFileSync(schemaFile, JSON.stringify(schema), { mode: 0o600 });
    const { file, env } = codexExecutable(cli);
    const argv = [
      file,
      'exec',
      // Given each time, since a resumed thread would keep what it had.
      ...intentFlags(intent, models, { mode }),
      ...(sandbox ? sandboxFlags(sandbox) : []),
      ...['--json', '--skip-git-repo-check', '--output-schema', schemaFile],
      ...(conversation ? ['resume', conversation] : []),
      '-',
    ];
    return { argv, env, stdin: prompt, reader: createReader(cli.home, mode === USUAL) };
  },
};
