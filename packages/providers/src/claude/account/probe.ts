import { cpSync, existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { QuotaWindow } from '@aiq/core/account';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { isKeychainLocked } from '@aiq/os/mac-access';
import { execa } from 'execa';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import { parseJson } from '../../loose-json.ts';
import { removeOverlay, requireOnlyLinks } from '../../overlay.ts';
import type { LoginReport, Probe } from '../../provider.ts';
import { sharingOf } from '../../sharing.ts';
import { maybe, parseAs } from '../json.ts';
import { projectAt } from '../project.ts';
import { readBillingLayers } from '../settings.ts';
import { variableIn } from './billing.ts';
import { SHARING } from './profile.ts';
import { editState, readState } from './state.ts';
import { readUsage } from './usage.ts';

/** Stopping the CLI while it refreshes a token signs the account out, so this is far beyond its own timeouts. */
const HUNG_MS = 120_000;

/** How long the CLI reuses a usage response. */
const CACHE_MS = 60_000;

const USAGE_ARGS = [
  '--print',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--verbose',
  '--safe-mode',
  '--no-session-persistence',
];
const USAGE_REQUEST = {
  type: 'control_request',
  request_id: '1',
  request: { subtype: 'get_usage', skip_behaviors: true },
};

const text = maybe(v.string());
const AuthStatus = v.object({
  loggedIn: v.boolean(),
  authMethod: text,
  apiProvider: text,
  apiKeySource: text,
  email: text,
  orgId: text,
  subscriptionType: text,
  planTier: text,
});

/** The root folder has no project settings. A process group of its own keeps a Ctrl-C from a token refresh. */
const run = (cli: Cli, args: string[], input = '') =>
  execa(cli.binary, args, {
    cwd: '/',
    env: cli.env,
    extendEnv: false,
    input,
    reject: false,
    detached: true,
    timeout: HUNG_MS,
  });

async function readLogin(cli: Cli): Promise<LoginReport> {
  const { stdout, code, exitCode, signal } = await run(cli, ['auth', 'status', '--json']);
  const status = parseAs(AuthStatus, parseJson(stdout));
  if (!status) {
    return {
      login: 'unknown',
      problem: `\`claude auth status\` gave no answer (${code ?? signal ?? `exit ${exitCode}`})`,
    };
  }
  if (!status.loggedIn) {
    return (await isKeychainLocked(cli.env))
      ? { login: 'unknown', problem: 'the keychain is locked' }
      : { login: 'signed-out', problem: 'not signed in' };
  }
  const { authMethod, apiProvider = 'firstParty', apiKeySource, email, orgId } = status;
  if (authMethod !== 'claude.ai' || apiProvider !== 'firstParty' || apiKeySource) {
    return { login: 'metered', problem: `it bills ${apiKeySource ?? authMethod ?? apiProvider}, not a subscription` };
  }
  return {
    login: 'ok',
    email,
    identity: email && `${email} ${orgId}`,
    plan: status.planTier ?? status.subscriptionType,
  };
}

const QUIET = 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC';

/**
 * That one switch also blocks the usage request, so it gives way to the switches for its other parts. A poll gives
 * these in --settings too, since the `env` of the user's settings outranks the environment.
 */
function allowingUsage({ home, env }: Cli): Env {
  const isQuiet = variableIn(QUIET, env, readBillingLayers(home, projectAt('/'), []));
  const instead = { [QUIET]: '', DISABLE_TELEMETRY: '1', DISABLE_ERROR_REPORTING: '1' };
  return { DISABLE_AUTOUPDATER: '1', ...(isQuiet ? instead : {}) };
}

/** When the vendor sent the figures that the CLI has just given. Without a record, the earliest that it can have been. */
function fetchedAt(cli: Cli, askedAt: number): number {
  const earliest = askedAt - CACHE_MS;
  try {
    const cache = parseAs(v.object({ fetchedAtMs: v.number() }), readState(cli.home).cachedUsageUtilization);
    return Math.min(cache?.fetchedAtMs ?? earliest, Date.now());
  } catch {
    return earliest;
  }
}

/** Sonnet's 1M context needs credits on any plan. Fable and Opus's 1M context do on Pro and on standard seats. */
function paidModelsOf(plan: string, windows: QuotaWindow[]): string[] {
  const large = /max|premium/i.test(plan);
  return [
    large ? 'sonnet.*\\[1m\\]' : '\\[1m\\]',
    ...(large || windows.some(({ scope }) => scope === 0) ? [] : ['fable']),
  ];
}

export async function probe(cli: Cli, uncached = false): Promise<Probe> {
  // A state file that cannot be changed leaves figures whose age says so.
  if (uncached) await editState(cli.home, (state) => void delete state.cachedUsageUtilization).catch(() => {});
  const askedAt = Date.now();
  // Both commands refresh an expired token, so they take turns. The second sees whether a refusal signed the home out.
  const env = allowingUsage(cli);
  const { stdout } = await run(
    { ...cli, env: { ...cli.env, ...env } },
    [...USAGE_ARGS, `--settings=${JSON.stringify({ env })}`],
    `${JSON.stringify(USAGE_REQUEST)}\n`,
  );
  const usage = readUsage(stdout, fetchedAt(cli, askedAt));
  const login = await readLogin(cli);
  if (login.login !== 'ok') return login;
  const paidModels = paidModelsOf(login.plan ?? '', usage?.windows ?? []);
  return { ...login, paidModels, ...(usage ?? { problem: 'Claude Code could not fetch the usage' }) };
}

export async function removeHome(cli: Cli): Promise<void> {
  const { home } = cli;
  if (home.dir === home.shared || !existsSync(home.dir)) return;
  const { dirs, files } = sharingOf(home, SHARING);
  const linked = [...dirs, ...files];
  requireOnlyLinks(home, linked);
  const { failed } = await run(cli, ['auth', 'logout']);
  // Only macOS keeps the login outside the home.
  if (failed && process.platform === 'darwin') {
    throw new UserError(
      `Cannot sign ${home.dir} out: \`claude auth logout\` failed. Unlock the keychain and try again.`,
    );
  }
  const plans = join(home.dir, 'plans');
  if (lstatSync(plans, { throwIfNoEntry: false })?.isDirectory()) {
    for (const name of readdirSync(plans)) {
      cpSync(join(plans, name), join(home.shared, 'plans', name), { recursive: true, force: false });
    }
  }
  // Transcripts and the list of plugins hold paths that go through the home that wrote them.
  removeOverlay(home, ['projects', 'plugins'], linked);
}
