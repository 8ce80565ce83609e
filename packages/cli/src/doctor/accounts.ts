/** Checks each account as a launch would meet it. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import { billingOf } from '@aiq/core/spending/billing';
import { isCheckout } from '@aiq/os/checkout';
import { cliFor, findBinary, siblingHomes } from '@aiq/pool/clis';
import { droppedVariables } from '@aiq/pool/diversions';
import { pollAccounts, withAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, poolAccounts } from '@aiq/pool/pool';
import { sameLogin } from '@aiq/pool/readings';
import { chargeOf, unattendedCli } from '@aiq/pool/vetting';
import { allowedAccounts } from '@aiq/pool/workspace-rules';
import { profileOf } from '@aiq/providers/profiles';
import { providerOf } from '@aiq/providers/registry';
import { workspaceOf } from '@aiq/workspace/locate';
import { quote, join as shellJoin } from 'shlex';
import { shortPath } from '../output.ts';
import { loginWords } from '../views/accounts.ts';
import { checkAliases } from './aliases.ts';
import { type Finding, fail, ok, orFine, warn } from './finding.ts';

function checkLogin(account: PoolAccount): Finding {
  const { id, enabled, login, problem } = account;
  if (!enabled) return ok('login', `${id} is disabled, and was not checked.`);
  const message = `${id} is ${loginWords(account)}`;
  if (login !== 'ok' && login !== 'unknown') return fail('login', `${message}.`, `Run \`aiq account login ${id}\`.`);
  if (login === 'ok' && !problem) return ok('login', `${message}.`);
  const lack = login === 'ok' ? `, but its poll failed: ${problem}` : '';
  return warn('login', `${message}${lack}.`, `Try again with \`aiq account poll ${id}\`.`);
}

function checkTwins(accounts: PoolAccount[]): Finding[] {
  return accounts.flatMap((account, index) => {
    const twin = accounts.slice(0, index).find((other) => sameLogin(account, other));
    if (!twin) return [];
    const { id } = account.owned || !twin.owned ? account : twin;
    const fix = `Sign in as someone else with \`aiq account login ${id}\`, or run \`aiq account remove ${id}\`.`;
    return fail('login', `${twin.id} and ${account.id} are the same login, and share one quota.`, fix);
  });
}

/** Missing links are made, as at any launch. */
function checkLinks({ id, provider, home }: PoolAccount): Finding[] {
  try {
    return profileOf(provider)
      .linkHome(home)
      .map((name) => {
        const [own, shared] = [join(home.dir, name), join(home.shared, name)];
        const message = `${id} has its own ${name}, in place of the link to ${shortPath(shared)}.`;
        const aside = quote(`${own}.own-${Date.now()}`);
        return fail('links', message, `Copy over what you want to keep, then run \`mv ${quote(own)} ${aside}\`.`);
      });
  } catch (error) {
    return [fail('links', `Cannot link the home of ${id}: ${messageOf(error)}.`, `Run \`ls -la ${quote(home.dir)}\`.`)];
  }
}

/** What an added account lacks of the user's set-up, or has in its own way. */
async function checkSetUp(pool: Pool, account: PoolAccount, cwd: string): Promise<Finding[]> {
  const { id, provider, name: accountName, home } = account;
  const { reviewHome } = profileOf(provider);
  if (!reviewHome || home.dir === home.shared) return [];
  const review = await withAccount(pool, id, async () => reviewHome(cliFor(pool, account, pool.env), cwd));
  const command = (args: string[]) => `\`aiq run ${provider} --account ${accountName} -- ${shellJoin(args)}\``;
  const lacking = review.withheld.filter((name) => !existsSync(join(home.dir, name)));
  const withheld = `Left out of added accounts, as possible logins: ${lacking.join(', ')} in ${shortPath(home.shared)}. To share one that is none, link it into their homes.`;
  return [
    ...(lacking.length > 0 ? [ok('links', withheld)] : []),
    ...review.signedOutServers.map(({ name, signIn }) =>
      warn('mcp', `The MCP server ${name} needs its own sign-in on ${id}.`, `Run ${command(signIn)}.`),
    ),
    ...review.ownServers.map(({ name, remove }) =>
      warn(
        'mcp',
        `${id} has an MCP server ${name} of its own, which does not follow your set-up.`,
        `If that is not meant, run ${command(remove)}.`,
      ),
    ),
  ];
}

/** The variables of this shell that every launch drops. */
function checkVariables({ env }: Pool, accounts: PoolAccount[]): Finding[] {
  const providers = [...new Set(accounts.map(({ provider }) => provider))];
  const names = providers.flatMap((provider) => droppedVariables(provider, accounts, env));
  return [...new Set(names)].map((name) =>
    warn(
      'billing',
      `${name} is set. aiq removes it from its launches, but a CLI started without aiq would bill it.`,
      `Run \`unset ${name}\`, and take it out of your shell's files.`,
    ),
  );
}

function checkOverflow(account: PoolAccount): Finding[] {
  const { id } = account;
  if (billingOf(account, Date.now()) !== 'on') return [];
  const guard = account.extraUsage ? '`extra_usage` lets aiq run into it' : 'aiq stops its own work short of it';
  const fix = `Only switching it off at the vendor is a guarantee. Then run \`aiq account poll ${id}\`.`;
  return [warn('billing', `${id} has paid usage switched on, and ${guard}.`, fix)];
}

/** What would bill or stall a session in `cwd`. The provider's reason holds its fix. */
async function checkReadiness(pool: Pool, account: PoolAccount, cwd: string): Promise<Finding[]> {
  const { id, provider } = account;
  const { long } = providerOf(provider);
  const siblings = siblingHomes(pool, account, pool.env);
  try {
    const cli = unattendedCli(pool, account, pool.env);
    const setting = { cwd, hooksDir: pool.paths.hooks, intent: NO_INTENT, args: [], siblings };
    const { reason } = await chargeOf(pool, account, cli, setting);
    if (reason) return [fail('billing', `${id}: ${reason}.`, null)];
    if (!long) return [];
    const { obstacle } = await withAccount(pool, id, () => long.prepare(cli, setting));
    if (!obstacle) return [];
    // Outside a checkout, this is probably not a folder in which the user means to run a session.
    return [
      (obstacle.kind !== 'dialog' || isCheckout(workspaceOf(cwd)) ? fail : warn)(
        'trust',
        `${id}: ${obstacle.reason}`,
        null,
      ),
    ];
  } catch (error) {
    return [fail('trust', `${id}: ${messageOf(error)}`, null)];
  }
}

async function checkEach(pool: Pool, cwd: string): Promise<Finding[]> {
  if (poolAccounts(pool).length === 0)
    return [warn('login', 'There are no accounts yet.', 'Run `aiq account add claude main --current`.')];
  const usable = ({ enabled, provider }: PoolAccount) => enabled && findBinary(pool, provider, pool.env) !== undefined;
  await pollAccounts(pool, poolAccounts(pool).filter(usable), pool.env);
  const all = poolAccounts(pool);
  const accounts = all.filter(usable);
  const logins = all.filter((account) => !account.enabled || usable(account)).map(checkLogin);
  if (accounts.length === 0) return logins;

  const allowed = allowedAccounts(pool.config, workspaceOf(cwd), pool.env);
  const here = accounts.filter(({ id, login }) => login !== 'signed-out' && (allowed?.includes(id) ?? true));
  const readiness = (await Promise.all(here.map((account) => checkReadiness(pool, account, cwd)))).flat();
  // A home that cannot be linked is reported as such.
  const setUp = await Promise.all(here.map((account) => checkSetUp(pool, account, cwd).catch(() => [])));
  const about = (topic: string) => readiness.filter((finding) => finding.topic === topic);
  const billing = [
    ...about('billing'),
    ...checkVariables(pool, accounts),
    ...accounts.flatMap((account) => checkOverflow(account)),
  ];
  // A billing fault ends a provider's look, so it proves nothing about trust.
  const proven = about('billing').length === 0 && here.some(({ provider }) => providerOf(provider).long);
  const trusted = `No question about trust or hooks would stop a session in ${shortPath(cwd)}.`;
  return [
    ...logins,
    ...checkTwins(accounts),
    ...orFine(accounts.flatMap(checkLinks), 'links', 'Every home shares your settings and conversations.'),
    ...new Map(setUp.flat().map((finding) => [finding.message, finding])).values(),
    ...orFine(billing, 'billing', 'No override and no paid usage was found.'),
    ...(proven ? orFine(about('trust'), 'trust', trusted) : about('trust')),
  ];
}

export const checkAccounts = async (pool: Pool, cwd: string): Promise<Finding[]> =>
  (await Promise.all([checkAliases(pool), checkEach(pool, cwd)])).flat();
