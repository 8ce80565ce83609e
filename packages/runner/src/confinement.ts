/** Makes sure that work which asks for the sandbox gets it, or does not start. */

import { refusal } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { sandboxTrouble } from '@aiq/os/sandbox-tools';
import { PROVIDERS } from '@aiq/providers/registry';

const canConfine = (tool: string): boolean => PROVIDERS.some(({ name, confine }) => name === tool && confine);

/** Throws unless this machine has a sandbox and each of `tools` can run in it. */
export async function requireConfinement(tools: string[], env: Env): Promise<void> {
  const other = tools.find((tool) => !canConfine(tool));
  const able = PROVIDERS.flatMap(({ name, confine }) => (confine ? name : []));
  if (other) throw refusal('bad-flags', `${other} cannot run with --sandbox. These can: ${able.join(', ')}.`);
  const trouble = await sandboxTrouble(env);
  if (trouble) throw refusal('no-binary', `--sandbox cannot be used: ${trouble}.`);
}

/** Those of the default `tools` that can run in the sandbox, or all of them if none can. */
export const confinable = (tools: string[]): string[] => (tools.some(canConfine) ? tools.filter(canConfine) : tools);
