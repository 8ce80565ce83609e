import { execa } from 'execa';
import type { Cli } from '../cli.ts';
import { codexExecutable } from './executable.ts';

/** Far more than the tenth of a second that these commands take. */
const TIMEOUT_MS = 30_000;

/** Runs a short subcommand. It does not throw, since execa's errors quote the arguments, which can hold a prompt. */
export async function runCodex(cli: Cli, args: string[], cwd = '/'): Promise<{ failed: boolean; stderr: string }> {
  const { file, env } = codexExecutable(cli);
  const options = { cwd, env, extendEnv: false, reject: false, timeout: TIMEOUT_MS };
  const { failed, stderr } = await execa(file, args, { ...options, stdin: 'ignore' });
  return { failed, stderr };
}
