/**
 * What a shim runs. `--shim-plan PID PIPED PROVIDER ARGS` prints the shell code that turns the shim's own process, PID,
 * into the CLI. `--shim-run` has already taken the shim's place, and runs the CLI itself. PIPED lists the shim's
 * descriptors that are no terminal.
 */
import { closeSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { isUserError, messageOf, refusal } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import { LAUNCH_VARIABLE } from '@aiq/os/process-identity';
import type { CommandLine } from '@aiq/os/supervise';
import { installedBinary, noBinary } from '@aiq/pool/clis';
import { loadSettings, type Pool, type Settings } from '@aiq/pool/pool';
import { allowedAcross } from '@aiq/pool/workspace-rules';
import { profileOf } from '@aiq/providers/profiles';
import { deeper } from '@aiq/runner/environment';
import { listAccounts } from '@aiq/store/accounts';
import type { Config } from '@aiq/store/config';
import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import { storageProblem } from '@aiq/store/storage-problem';
import { quote, join as shellJoin } from 'shlex';
import { env } from '../context.ts';
import { planEveryday } from '../everyday/interactive.ts';
import { CERTIFICATES, routingMark } from '../everyday/shims.ts';
import {
  DEEPEST_PLAIN,
  endLike,
  launchIn,
  plainCommand,
  readyProviders,
  say,
  vetVariables,
  work,
} from '../everyday/start.ts';
import { reportFailure } from '../failure.ts';

interface Call {
  plans: boolean;
  pid: number;
  piped: string;
  provider: string;
  args: string[];
}

// The shim kept the user's certificates from this Node. The CLI gets them back.
if (env[CERTIFICATES]) env.NODE_EXTRA_CA_CERTS = env[CERTIFICATES];
delete env[CERTIFICATES];

const paths = pathsFor(env);
const openWith = (settings: Settings): Pool => ({ ...settings, paths, env, db: openDatabase(paths) });

/** The user's arguments stay the shell's own `"$@"`, since Node cannot carry those that are not UTF-8. */
function shellCode(command: CommandLine, own: string[]): string {
  const added = command.args.length - own.length;
  const keepsOwn = added >= 0 && own.every((word, index) => word === command.args[added + index]);
  return [
    ...Object.keys(env).flatMap((name) => (name in command.env ? [] : `unset ${quote(name)}`)),
    ...Object.entries(command.env).flatMap(([name, value]) =>
      value === env[name] ? [] : `export ${quote(`${name}=${value}`)}`,
    ),
    `exec ${shellJoin([command.file, ...command.args.slice(0, keepsOwn ? added : undefined)])}${keepsOwn ? ' "$@"' : ''}`,
  ].join('\n');
}

async function become(command: CommandLine, { plans, args }: Call): Promise<void> {
  if (!plans) return endLike(await (await import('@aiq/runner/cli-process')).runAttached(command));
  writeFileSync(1, shellCode(command, args));
  // The shim goes on at the end of its pipe. Node, as it exits, would reset any terminal that it still had open.
  for (const fd of [2, 1]) closeSync(fd);
  process.exit(0);
}

function realBinary(config: Config | null, provider: string): string {
  const binary = installedBinary(config, provider, env);
  if (binary) return binary;
  throw noBinary(config, paths, provider);
}

/** Neither a broken config nor a broken database keeps the user from signing in, or from going round aiq. */
function unrouted({ provider, args }: Call, bypass: boolean): CommandLine {
  let settings: Settings | undefined;
  try {
    settings = loadSettings(paths.config);
  } catch (error) {
    say(`warning: ${messageOf(error)}`);
  }
  const file = realBinary(settings?.config ?? null, provider);
  if (bypass) return { file, args, env };
  try {
    return plainCommand(file, provider, args, env, () => openWith(settings ?? loadSettings(paths.config)));
  } catch (error) {
    if (isUserError(error) && error.token === 'max-depth') throw error;
    return { file, args, env: profileOf(provider).outside(env) };
  }
}

/** The ordinary login, for when aiq cannot read its own state. A workspace rule may forbid that login this code. */
function withoutState({ config }: Settings, { provider, args }: Call, error: unknown): CommandLine {
  const problem = (storageProblem(error, paths.database) ?? messageOf(error)).split('\n')[0];
  const profile = profileOf(provider);
  if (allowedAcross(config, process.cwd(), profile.everyday.folders(args), env)) {
    throw refusal('bad-config', `A workspace rule covers this folder, and aiq cannot tell its accounts. ${problem}`);
  }
  const home = profile.ordinaryHome(env);
  const wasRouted = existsSync(routingMark(paths, provider));
  if (wasRouted) vetVariables([provider], [{ provider, home }], env);
  say(`warning: starting ${provider} without routing. ${problem}`);
  const nested = deeper(env, config.selection.max_depth);
  return { file: realBinary(config, provider), args, env: wasRouted ? profile.environment(home, nested) : nested };
}

/**
 * Whether the user has given aiq anything to route by. The ordinary login that a command adopted by itself is no such
 * thing, except to an agent that aiq runs, whose own launches need the guard too.
 */
function hasRouting({ db, config }: Pool, provider: string): boolean {
  return listAccounts(db).some(
    (account) =>
      account.provider === provider &&
      (account.name !== 'default' ||
        account.home.dir !== account.home.shared ||
        !account.enabled ||
        account.id in config.accounts ||
        LAUNCH_VARIABLE in env),
  );
}

/** Leaves the shim's script its hint for the next call. */
function markRouting(provider: string, routes: boolean): void {
  const mark = routingMark(paths, provider);
  if (existsSync(mark) === routes) return;
  if (routes) writeFileSync(mark, '', { mode: 0o600 });
  else rmSync(mark, { force: true });
}

async function route(call: Call): Promise<void> {
  const { plans, pid, piped, provider, args } = call;
  const invocation = profileOf(provider).everyday.classify(args, {
    stdin: piped.includes('0'),
    stdout: piped.includes('1'),
  });
  const bypass = env.AIQ_BYPASS === '1';
  if (bypass || invocation.kind === 'plain') return become(unrouted(call, bypass), call);

  const settings = loadSettings(paths.config);
  let started = false;
  let command: CommandLine;
  try {
    const pool = openWith(settings);
    const routes = hasRouting(pool, provider);
    if (!(LAUNCH_VARIABLE in env)) markRouting(provider, routes);
    if (!routes && !allowedAcross(pool.config, process.cwd(), profileOf(provider).everyday.folders(args), env))
      return become({ file: realBinary(pool.config, provider), args, env: deeper(env, DEEPEST_PLAIN) }, call);
    if (invocation.kind === 'worker' && plans) {
      const again = [process.argv[1] ?? '', '--shim-run', String(pid), piped, provider, ...args];
      return become({ file: process.execPath, args: again, env }, call);
    }
    for (const warning of settings.warnings) say(`warning: ${warning}`);
    const providers = readyProviders(pool, [provider]);
    const { tier } = invocation;
    const wish = launchIn(pool, { providers, account: null, args, prompt: null, intent: NO_INTENT, tier });
    if (invocation.kind === 'worker') {
      const onStart = () => {
        started = true;
      };
      return endLike(await work(pool, { ...wish, replaysStdin: invocation.replaysStdin, onStart }));
    }
    ({ command } = await planEveryday(pool, wish, pid, true));
  } catch (error) {
    if (started || (isUserError(error) && error.token)) throw error;
    command = withoutState(settings, call, error);
  }
  return become(command, call);
}

export function launch([mode, pid, piped = '', provider = '', ...args]: string[]): void {
  const plans = mode === '--shim-plan';
  route({ plans, pid: Number(pid), piped, provider, args }).catch((error: unknown) => {
    const code = reportFailure(error);
    if (plans) writeFileSync(1, `exit ${code}`);
    process.exit(code);
  });
}
