/** Hands the terminal to the vendor's own sign-in. */
import { spawnSync } from 'node:child_process';
import { refusal, UserError } from '@aiq/core/errors';
import { cliFor } from '@aiq/pool/clis';
import { pollAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, requireAccount } from '@aiq/pool/pool';
import { confirmLogin } from '@aiq/pool/readings';
import { providerOf } from '@aiq/providers/registry';
import { env } from './context.ts';
import { print } from './output.ts';

export interface SignInOptions {
  browser?: boolean;
  deviceAuth?: boolean;
}

/** Whether to sign in through a browser: as the user says, else if there seems to be one. */
export function usesBrowser({ browser, deviceAuth }: SignInOptions): boolean {
  if (browser && deviceAuth) throw refusal('bad-flags', 'Give either --browser or --device-auth, not both.');
  if (browser || deviceAuth) return Boolean(browser);
  return !env.SSH_CONNECTION && (process.platform === 'darwin' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY));
}

export async function signIn(pool: Pool, account: PoolAccount, browser: boolean): Promise<void> {
  const { id } = account;
  const provider = providerOf(account.provider);
  const cli = cliFor(pool, account, env);
  print(`Signing ${id} in with ${provider.label}'s own command.`);
  const { status } = spawnSync(cli.binary, provider.loginArgs({ browser }), {
    env: cli.env,
    stdio: 'inherit',
  });
  await pollAccount(pool, id, env, Date.now(), true);
  if (status === 0 && requireAccount(pool, id).login !== 'ok') {
    confirmLogin(pool, id);
    await pollAccount(pool, id, env);
  }
  if (status !== 0 || requireAccount(pool, id).login === 'signed-out') {
    const hasOtherWay = String(provider.loginArgs({ browser })) !== String(provider.loginArgs({ browser: !browser }));
    const otherWay = browser
      ? 'With --device-auth it needs no browser here.'
      : 'With --browser it needs no device code.';
    throw new UserError(
      `The sign-in did not finish. \`aiq account login ${id}\` tries again.${hasOtherWay ? ` ${otherWay}` : ''}`,
    );
  }
}
