/** A milestone on `codex exec`. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Permission } from '@aiq/core/intent';
import type { Cli } from '../../cli.ts';
import type { Headless } from '../../headless.ts';
import type { Prohibition } from '../../prohibitions.ts';
import { withAppServer } from '../app-server.ts';
import { codexExecutable } from '../executable.ts';
import { configFlag } from '../inline-toml.ts';
import { intentFlags } from '../intent-flags.ts';
import { listHooks } from '../long/prepare.ts';
import { BYPASS, type Mode, SANDBOX } from '../mode.ts';
import { forbiddingHooks, hidingCarried, webFlags } from '../prohibitions.ts';
import { requireSandbox, sandboxFlags } from '../sandbox.ts';
import { createReader } from './reader.ts';

/** Any command may run, the check among them, but it can write only to the workspace. Nobody is there to ask. */
const USUAL: Mode = { sandbox: 'workspace-write', approval: 'never' };

const MODES: Partial<Record<Permission, Mode>> = {
  'read-only': { sandbox: 'read-only', approval: 'never' },
  sandbox: SANDBOX,
  bypass: BYPASS,
};

/** The hook that enforces `carried`, with the trust without which Codex would pass it over. */
async function forbiddingFlags(cli: Cli, cwd: string, carried?: Prohibition[]): Promise<string[]> {
  const [hook] = forbiddingHooks(carried);
  if (!hook) return [];
  const flags = configFlag(`hooks.${hook.event}`, [{ matcher: hook.matcher, hooks: [hook.handler] }]);
  const listed = await withAppServer(cli, { cwd, flags }, (call) => listHooks(call, cwd));
  const own = listed.find(({ source }) => source === 'sessionFlags');
  if (!own) throw new UserError(`Codex runs no hooks, so it cannot enforce the rules in ${carried?.[0]?.source}.`);
  return [...flags, ...configFlag('hooks.state', { [own.key]: { trusted_hash: own.currentHash, enabled: true } })];
}

export const headless: Headless = {
  async prepare({ cli, cwd, dir, intent, sandbox, carried, models, prompt, schema, conversation }) {
    if (sandbox) await requireSandbox(cli, cwd);
    const mode = MODES[intent.permission ?? 'edits'] ?? USUAL;
    const schemaFile = join(dir, 'schema.json');
    writeFileSync(schemaFile, JSON.stringify(schema), { mode: 0o600 });
    const { file, env } = codexExecutable(cli);
    const argv = [
      file,
      'exec',
      // Given each time, since a resumed thread would keep what it had.
      ...intentFlags(intent, models, { mode }),
      ...(sandbox ? sandboxFlags(hidingCarried(sandbox, carried), {}, !intent.narrowedTo) : []),
      ...webFlags(carried),
      ...(await forbiddingFlags(cli, cwd, carried)),
      ...['--json', '--skip-git-repo-check', '--output-schema', schemaFile],
      ...(conversation ? ['resume', conversation] : []),
      '-',
    ];
    return { argv, env, stdin: prompt, reader: createReader(cli.home, mode === USUAL) };
  },
};
