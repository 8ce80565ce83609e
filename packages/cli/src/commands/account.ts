import { statusDocument } from '@aiq/api/documents/status';
import { refusal, UserError } from '@aiq/core/errors';
import { billingOf, withConsentKey } from '@aiq/core/spending/billing';
import { ONLY_CREDITS } from '@aiq/core/standing';
import { expandHome } from '@aiq/os/env';
import { addAccount, type HomeChoice, setEnabled } from '@aiq/pool/membership';
import { pollAccount, pollAccounts } from '@aiq/pool/poll';
import { enabledAccounts, type Pool, type PoolAccount, poolAccounts, requireAccount } from '@aiq/pool/pool';
import { sameLogin } from '@aiq/pool/readings';
import { removeAccount } from '@aiq/pool/removal';
import { renameAccount, tablesNaming } from '@aiq/pool/rename';
import { pinAccount, pinsOf, unpin } from '@aiq/pool/sticky';
import { allowedAccounts } from '@aiq/pool/workspace-rules';
import { providerOf } from '@aiq/providers/registry';
import { findAccount } from '@aiq/store/accounts';
import { workspaceOf } from '@aiq/workspace/locate';
import { env, open } from '../context.ts';
import { colour, print, printJson, shortPath } from '../output.ts';
import { type SignInOptions, signIn, usesBrowser } from '../sign-in.ts';
import { table } from '../table.ts';
import { accountBlocks, loginWords, NO_ACCOUNTS } from '../views/accounts.ts';
import { hang, screenWidth, sentence, spaced, wrap } from '../views/layout.ts';

/** An account is given as `claude/work`, as `claude work`, or by a name that only one has. */
const accountFrom = (pool: Pool, words: string[]): PoolAccount => requireAccount(pool, words.join('/'));

function printSignedIn(pool: Pool, id: string): void {
  const account = requireAccount(pool, id);
  const twin = poolAccounts(pool).find((other) => sameLogin(account, other));
  print(`${id} is ${loginWords(account)}.`);
  if (twin) print(colour.yellow(`That is the same login as ${twin.id}, so the two share one quota.`));
  if (account.extraUsage || billingOf(account, Date.now()) !== 'on') return;
  if (account.quota === 'none') print(sentence(withConsentKey(ONLY_CREDITS, account)));
  else
    print(
      'It has paid usage switched on. aiq stops its own work short of that; only switching it off at the vendor is a guarantee.',
    );
}

export async function add(
  providerName: string,
  name: string,
  { home, current, ...way }: { home?: string; current?: boolean } & SignInOptions,
): Promise<void> {
  if (home !== undefined && current) throw refusal('bad-flags', 'Give either --home or --current, not both.');
  if (home?.trim() === '') throw refusal('bad-flags', '--home needs a folder.');
  const browser = usesBrowser(way);
  const pool = open();
  const choice: HomeChoice =
    home === undefined ? { kind: current ? 'current' : 'own' } : { kind: 'dir', dir: expandHome(home, env) };
  const { id } = addAccount(pool, providerOf(providerName).name, name, choice, env);
  await pollAccount(pool, id, env);
  const account = requireAccount(pool, id);
  if (account.login === 'signed-out' && current && !process.stdin.isTTY && !way.browser && !way.deviceAuth) {
    await removeAccount(pool, id, env);
    throw new UserError(
      `${providerOf(providerName).label} is not signed in, so there is no login to adopt. Run this in a terminal to sign in.`,
    );
  }
  if (account.login === 'signed-out') await signIn(pool, account, browser);
  printSignedIn(pool, id);
  const own = providerOf(account.provider).linkHome(account.home);
  if (own.length > 0)
    print(colour.yellow(`Its home keeps its own ${own.join(', ')}, unshared. \`aiq doctor\` says how to change that.`));
}

export async function login(words: string[], way: SignInOptions): Promise<void> {
  const browser = usesBrowser(way);
  const pool = open();
  const account = accountFrom(pool, words);
  await signIn(pool, account, browser);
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
    print(...NO_ACCOUNTS);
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
    const width = screenWidth();
    const stacked = (account: PoolAccount) => [
      colour.bold(account.id),
      ...hang('  ', wrap(`${remarks(account)}\n${shortPath(account.home.dir)}`, width - 2)),
    ];
    print(...(rows.some((row) => row.length > width) ? accounts.flatMap(stacked) : [colour.dim(head), ...rows]));
  }
}

export function enable(words: string[], enabled: boolean): void {
  const id = setEnabled(open(), words.join('/'), enabled);
  print(`${id} is ${enabled ? 'enabled' : 'disabled'}.`);
}

/** A later account of that name would take on what the config says. */
function warnOfConfig({ config, paths }: Pool, goneId: string): void {
  const tables = tablesNaming(config, goneId);
  if (tables.length > 0)
    print(colour.yellow(`${shortPath(paths.config)} still names ${goneId} in ${tables.join(' and ')}.`));
}

export async function remove(words: string[]): Promise<void> {
  const pool = open();
  const { id, owned, home } = accountFrom(pool, words);
  await removeAccount(pool, id, env);
  print(
    `${id} is removed. ${owned ? 'Your settings and conversations stay.' : `Its login stays in ${shortPath(home.dir)}.`}`,
  );
  warnOfConfig(pool, id);
}

export async function rename(words: string[]): Promise<void> {
  const pool = open();
  const account = accountFrom(pool, words.slice(0, -1));
  const id = await renameAccount(pool, account, words.at(-1) ?? '');
  if (id === account.id) return print(`${id} has that name already.`);
  print(`${account.id} is now ${id}. Its login stays in ${shortPath(account.home.dir)}.`);
  const tables = tablesNaming(pool.config, id);
  if (tables.length > 0) print(`It comes under ${tables.join(' and ')} in the config.`);
  warnOfConfig(pool, account.id);
}

export function use(words: string[], { clear }: { clear?: boolean }): void {
  const pool = open();
  const workspace = workspaceOf(process.cwd());
  const here = shortPath(workspace);
  if (clear || words.length === 0) {
    const provider = words[0] && providerOf(words[0].split('/')[0] ?? '').name;
    const ids = clear
      ? unpin(pool, workspace, provider)
      : pinsOf(pool, workspace).filter((id) => findAccount(pool.db, id));
    const lines = ids.map((id) => `${id} is ${clear ? 'no longer ' : ''}pinned in ${here}.`);
    print(...(lines.length > 0 ? lines : [`No account is pinned in ${here}.`]));
    return;
  }
  const { id, provider } = accountFrom(pool, words);
  if (allowedAccounts(pool.config, workspace, env)?.includes(id) === false)
    throw refusal('bad-config', `[workspaces] in ${pool.paths.config} does not allow ${id} in ${workspace}.`);
  pinAccount(pool, workspace, id);
  const limit = pool.config.selection.switch_pct;
  print(`${id} is pinned in ${here}. Interactive \`${provider}\` uses it there up to ${limit}% of a window.`);
  const { reason, verdict } = statusDocument(pool, Date.now()).accounts.find((account) => account.id === id) ?? {};
  if (verdict === 'barred') print(colour.yellow(`It cannot work yet: ${reason}.`));
}

export const refresh = (pool: Pool): Promise<void> => pollAccounts(pool, enabledAccounts(pool), env);

/** Exits with 1 if an account gave no reading. */
export async function poll(words: string[]): Promise<void> {
  const pool = open();
  const asked = words.length > 0 ? [accountFrom(pool, words)] : enabledAccounts(pool);
  if (asked.length === 0) return print(...(poolAccounts(pool).length > 0 ? ['No account is enabled.'] : NO_ACCOUNTS));
  await pollAccounts(pool, asked, env);
  const wasAsked = ({ id }: { id: string }) => asked.some((account) => account.id === id);
  const frame = { width: screenWidth(), now: Date.now() };
  print(...spaced(accountBlocks(statusDocument(pool, frame.now).accounts.filter(wasAsked), frame)));
  if (poolAccounts(pool).some((account) => wasAsked(account) && account.problem !== null)) process.exitCode = 1;
}
