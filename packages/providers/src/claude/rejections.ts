/** Asks the CLI which settings it rejects. It checks far more keys than aiq reads. */

import { execa } from 'execa';
import * as v from 'valibot';
import type { Cli } from '../cli.ts';
import { parseJson } from '../loose-json.ts';
import type { Flag } from './flags.ts';
import { parseAs } from './json.ts';

/** Stopping the CLI while it refreshes a token signs the account out, so this is far beyond its own timeouts. */
const HUNG_MS = 120_000;

/** It runs no hook and no server, and makes no model request. */
const ARGS =
  '--print --input-format=stream-json --output-format=stream-json --verbose --safe-mode --no-session-persistence'.split(
    ' ',
  );
const REQUEST = { type: 'control_request', request_id: '1', request: { subtype: 'get_settings' } };

const Fault = v.object({ file: v.optional(v.string(), '--settings'), path: v.optional(v.string(), '') });
const Reply = v.object({ response: v.object({ response: v.object({ errors: v.array(Fault) }) }) });

/** A sentence for each. It names the file and the key, and never a value, which may be a secret. */
export async function rejectedSettings(cli: Cli, cwd: string, flags: Flag[]): Promise<string[]> {
  const sources = flags
    .filter(({ name }) => /^--(settings|setting-sources|restricted)$/.test(name))
    .flatMap(({ words }) => words);
  const options = { cwd, env: cli.env, extendEnv: false, reject: false, detached: true, timeout: HUNG_MS };
  const { stdout = '' } = await execa(cli.binary, [...sources, ...ARGS], {
    ...options,
    input: `${JSON.stringify(REQUEST)}\n`,
  });
  return stdout
    .split('\n')
    .flatMap((line) => parseAs(Reply, parseJson(line))?.response.response.errors ?? [])
    .map(({ file, path }) => `Claude Code rejects ${file}${path && `, which has a bad value for ${path}`}. Fix it.`);
}
