import { execa } from 'execa';
import type { Cli } from '../cli.ts';
import { SIGNED_OUT } from './failure.ts';

/** Far more than a command without a model request takes. */
const TIMEOUT_MS = 30_000;

/** Runs a short command, and does not throw. A signed-out CLI would wait a minute for a browser, and is ended. */
export async function runAgy({ binary, env }: Cli, args: string[]): Promise<{ stdout: string; all: string }> {
  const options = { cwd: '/', env, extendEnv: false, reject: false, timeout: TIMEOUT_MS };
  const child = execa(binary, args, { ...options, stdin: 'ignore', all: true });
  child.all.on('data', (chunk) => SIGNED_OUT.test(String(chunk)) && child.kill());
  const { stdout = '', all = '' } = await child;
  return { stdout, all };
}
