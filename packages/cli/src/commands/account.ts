import { spawnSync } from 'node:child_process';
import { refusal, UserError } from '@aiq/core/errors';
import { cliFor } from '@aiq/pool/clis';
import { addAccount, type HomeChoice } from '@aiq/pool/membership';
import { pollAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, poolAccounts, requireAccount } from '@aiq/pool/pool';
import { sameLogin } from '@aiq/pool/readings';
import { removeAccount } from '@aiq/pool/removal';
import { providerOf } from '@aiq/providers/registry';
import { updateAccount } from '@aiq/store/accounts';
import { expandHome } from '@aiq/store/paths';
import { env, open } from '../context.ts';
import { colour, plain, print, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';

/** An account is given as `claude/work`, as `claude work`, or by a name that only one has. */
const accountFrom = (pool: Pool, words: string[]): PoolAccount => requireAccount(pool, words.join('/'));

const hasBrowser = (): boolean =>
  !env.SSH_CONNECTION && (process.platform === 'darwin' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY));

async function signIn(pool: Pool, account: PoolAccount): Promise<void> {
  const { id } = account;
  const provider = providerOf(account.provider);
  const cli = cliFor(pool, account, env);
  print(`Signing ${id} in with ${provider.label}'s own command.`);
  const { status } = spawnSync(cli.binary, provider.loginArgs({ browser: hasBrowser() }), {
    env: cli.env,
    stdio: 'inherit',
  });
  if (status === 0) updateAccount(pool.db, id, () => ({ login: 'unknown' }));
  await pollAccount(pool, id, env);
  if (status !== 0 || requireAccount(pool, id).login === 'signed-out') {
    throw new UserError(`The sign-in did not finish. \`aiq account login ${id}\` tries again.`);
  }
}

function loginWords({ login, email, plan, problem }: PoolAccount): string {
  if (login === 'ok') return plain(`signed in${email ? ` as ${email}` : ''}${plan ? ` (${plan})` : ''}`);
  if (login === 'signed-out') return 'signed out';
  const why = problem ? plain(`: ${problem}`) : '';
  return login === 'metered' ? `billed per request${why}` : `not checked${why}`;
}

function printSignedIn(pool: Pool, id: string): void {
  const account = requireAccount(pool, id);
  const twin = poolAccounts(pool).find((other) => sameLogin(account, other));
  print(`${id} is ${loginWords(account)}.`);
  if (twin) print(colour.yellow(`That is the same login as ${twin.id}, so the two share one quota.`));
  if (account.canBill && !pool.policy.extraUsage)
    print(
      'It has paid usage switched on. aiq stops its own work short of that; only switching it off at the vendor is a guarantee.',
    );
}

export async function add(
  providerName: string,
  name: string,
  { home, current }: { home?: string; current?: boolean },
): Promise<void> {
  if (home !== undefined && current) throw refusal('bad-flags', 'Give either --home or --current, not both.');
  const pool = open();
  const choice: HomeChoice =
    home === undefined ? { kind: current ? 'current' : 'own' } : { kind: 'dir', dir: expandHome(home, env) };
  const { id } = addAccount(pool, providerOf(providerName).name, name, choice, env);
  await pollAccount(pool, id, env);
  const account = requireAccount(pool, id);
  if (account.login === 'signed-out') await signIn(pool, account);
  printSignedIn(pool, id);
}

export async function login(words: string[]): Promise<void> {
  const pool = open();
  const account = accountFrom(pool, words);
  await signIn(pool, account);
  printSignedIn(pool, account.id);
}

export function list({ json }: { json?: boolean }): void {
  const accounts = poolAccounts(open());
  if (json) {
    printJson(
      accounts.map(({ id, provider, name, enabled, login, email, plan, home }) => ({
        id,
        provider,
        name,
        enabled,
        login,
        email,
        plan,
        home: home.dir,
      })),
    );
  } else if (accounts.length === 0) {
    print(
      'There are no accounts. `aiq long claude` adopts your ordinary login, and `aiq account add claude work` adds another.',
    );
  } else {
    const remarks = (account: PoolAccount) => {
      const twin = accounts.find((other) => sameLogin(account, other));
      return [loginWords(account), !account.enabled && 'disabled', twin && `same login as ${twin.id}`]
        .filter(Boolean)
        .join(', ');
    };
    const [head = '', ...rows] = table([
      ['ACCOUNT', 'LOGIN', 'HOME'],
      ...accounts.map((account) => [account.id, remarks(account), shortPath(account.home.dir)]),
    ]);
    print(colour.dim(head), ...rows);
  }
}

export function setEnabled(words: string[], enabled: boolean): void {
  const pool = open();
  const { id } = accountFrom(pool, words);
  updateAccount(pool.db, id, () => ({ enabled }));
  print(`${id} is ${enabled ? 'enabled' : 'disabled'}.`);
}

export async function remove(words: string[]): Promise<void> {
  const pool = open();
  const { id, owned, home } = accountFrom(pool, words);
  await removeAccount(pool, id, env);
  print(
    `${id} is removed. ${owned ? 'Your settings and conversations stay.' : `Its login stays in ${shortPath(home.dir)}.`}`,
  );
}
