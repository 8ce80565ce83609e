/** What macOS keeps from a process because of how it was started. Its children have the same access as it has. */
import type { Env } from './env.ts';
import { runTool } from './tool.ts';

/** The exit status of `security` for a keychain that it may not ask to unlock. */
const KEYCHAIN_LOCKED = 36;
/** Time for someone at the screen to answer the question with which macOS may hold the look up. */
const PROMPT_MS = 30_000;

/** As it is for whatever was started over ssh. */
export async function isKeychainLocked(env: Env, platform = process.platform): Promise<boolean> {
  return platform === 'darwin' && (await runTool(['security', 'show-keychain-info'], env)).exitCode === KEYCHAIN_LOCKED;
}

/** Documents, Desktop and external disks need a grant, and a launchd job lacks the terminal's. */
export async function lacksFolderGrant(folder: string, env: Env, platform = process.platform): Promise<boolean> {
  if (platform !== 'darwin') return false;
  // In a child, since the call does not return while macOS asks.
  const { failure } = await runTool(['ls', '-f', '--', folder], { ...env, LC_ALL: 'C' }, { timeoutMs: PROMPT_MS });
  return /Operation not permitted$|^timed out$/.test(failure ?? '');
}
