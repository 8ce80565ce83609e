import { join } from 'node:path';
import { rehearse } from '@aiq/rehearsal/rehearse';
import { installRoot } from '@aiq/store/paths';
import { env } from '../context.ts';

export async function run(): Promise<void> {
  const passed = await rehearse({
    aiq: [process.execPath, join(installRoot(), 'bin', 'aiq.cjs')],
    env,
    out: process.stdout,
  });
  process.exit(passed ? 0 : 1);
}
