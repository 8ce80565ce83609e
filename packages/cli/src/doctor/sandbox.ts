import type { Env } from '@aiq/os/env';
import { sandboxTrouble } from '@aiq/os/sandbox-tools';
import { type Finding, ok, warn } from './finding.ts';

export async function checkSandbox(env: Env): Promise<Finding[]> {
  const trouble = await sandboxTrouble(env);
  return [
    trouble
      ? warn('sandbox', `--sandbox cannot be used: ${trouble}.`, null)
      : ok('sandbox', 'This machine can run --sandbox.'),
  ];
}
