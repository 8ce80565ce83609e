/** What is found out before a session or a task is made, while the user is still there to put it right. */

import type { Checked, Handlers } from '@aiq/api/operations';
import { refusal, UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { isKeychainLocked, lacksFolderGrant } from '@aiq/os/mac-access';
import type { Hazard } from '@aiq/os/night-hazards';
import { adoptSignedIn } from '@aiq/pool/adoption';
import { findBinary } from '@aiq/pool/clis';
import { adoptIfNone } from '@aiq/pool/membership';
import { pollAccounts } from '@aiq/pool/poll';
import { type Pool, poolAccounts } from '@aiq/pool/pool';
import { isProvider } from '@aiq/runner/custom-tool';
import { listedSessions, type SessionRecord } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';

const UNLOCK =
  "Run `security unlock-keychain` and then `aiq daemon restart` in this terminal, or run `aiq daemon install` at the Mac's screen.";

async function requireGrant(folder: string, env: Env): Promise<void> {
  if (!(await lacksFolderGrant(folder, env))) return;
  throw new UserError(
    `macOS does not let aiq's daemon read ${folder}. In System Settings > Privacy & Security > Full Disk Access add ` +
      `${process.execPath}, then run \`aiq daemon restart\`. A folder outside Documents, Desktop, Downloads, iCloud ` +
      'Drive and external disks needs no grant.',
  );
}

/** Refuses work none of whose accounts the daemon can sign in as, and warns where that holds for some. */
async function checkKeychain(pool: Pool, tools: string[], env: Env): Promise<Hazard[]> {
  if (!(await isKeychainLocked(env))) return [];
  for (const tool of tools) if (isProvider(tool) && findBinary(pool, tool, env)) adoptIfNone(pool, tool, env);
  const accounts = () => poolAccounts(pool).filter(({ enabled, provider }) => enabled && tools.includes(provider));
  // A login that is kept in a file works all the same, and only its CLI knows.
  await pollAccounts(pool, accounts(), env);
  const shutOut = accounts().filter(({ login, problem }) => login === 'signed-out' || problem?.includes('keychain'));
  if (shutOut.length === 0) return [];
  const problem = `The keychain is locked to aiq's daemon, which finds no login for ${shutOut.map(({ id }) => id).join(', ')}.`;
  if (shutOut.length === accounts().length && tools.every(isProvider))
    throw refusal('no-accounts', `${problem} ${UNLOCK}`);
  return [{ problem, fix: UNLOCK }];
}

/** The tools that the user named, or else those of `auto` that have a login. */
const toolsFor = async (pool: Pool, named: string[] | null, env: Env): Promise<string[]> =>
  named?.map((name) => name.trim().toLowerCase()) ?? adoptSignedIn(pool, env);

async function beforeSession(
  pool: Pool,
  { provider, providers, task, cwd, env }: Checked<'long.start'>,
): Promise<Hazard[]> {
  await requireGrant(cwd, env);
  // With no provider, it resumes a conversation of any.
  const named = provider === null ? poolAccounts(pool).map((account) => account.provider) : [provider];
  const tools = await toolsFor(pool, provider?.toLowerCase() === 'auto' ? providers : named, env);
  const isOpenHere = ({ state }: SessionRecord) => state.endedAt === null && state.workspace === workspaceOf(cwd);
  const onlyAttaches = provider !== null && task === null && listedSessions(pool.db).some(isOpenHere);
  return onlyAttaches ? [] : checkKeychain(pool, tools, env);
}

/** `userEnv` stands in for the environment of the dashboard, which has none. */
export const withPreflight = (pool: Pool, userEnv: Env, handlers: Handlers): Handlers => ({
  ...handlers,
  async 'long.start'(request) {
    const hazards = await beforeSession(pool, request);
    const opened = await handlers['long.start'](request);
    return { ...opened, hazards: [...opened.hazards, ...hazards] };
  },
  async 'queue.add'(request) {
    const env = request.env ?? userEnv;
    await requireGrant(expandHome(request.dir, env), env);
    await checkKeychain(pool, await toolsFor(pool, request.tools, env), env);
    return handlers['queue.add'](request);
  },
});
