/** aiq's sandbox as a permission profile of Codex, which holds its commands and its edits alike. */

import { join } from 'node:path';
import { refusal, UserError } from '@aiq/core/errors';
import { hides, type Sandbox, writableRoots } from '@aiq/core/sandbox';
import type { CommandLine } from '@aiq/os/supervise';
import * as v from 'valibot';
import type { Cli } from '../cli.ts';
import type { LaunchPlace } from '../everyday.ts';
import type { GuardedFiles } from '../provider.ts';
import { readToml } from './account/billing.ts';
import { readConfig } from './account/config.ts';
import { AppServerError, withAppServer } from './app-server.ts';
import { configFlag, type Table } from './inline-toml.ts';
import { modeFlags, SANDBOX } from './mode.ts';
import { overridesIn, tableAt, valuesOf } from './overrides.ts';
import { prohibitions } from './prohibitions.ts';
import { skim } from './run/everyday.ts';
import { withLastOptions } from './run/options.ts';

const files: GuardedFiles = {
  secrets: ({ dir }) => ['auth.json', '.credentials.json', '.env', 'secrets'].map((name) => join(dir, name)),
  settings: ({ dir }) => [dir],
  inProject: { folders: ['.codex'], files: [] },
};

/** Without the proxy, a profile with a network has all of it. Codex merges this table with the config's. */
const PROXY = { enabled: true, dangerously_allow_all_unix_sockets: false, dangerously_allow_non_loopback_proxy: false };

const each = (paths: string[], access: string) => Object.fromEntries(paths.map((path) => [path, access]));

/** The flags that define the profile of `SANDBOX`. They come after the user's own, whose values `overrides` has. */
export function sandboxFlags(sandbox: Sandbox, overrides: Table = {}, mayWrite = true): string[] {
  const { workspace, readOnly, hidden, hosts, env, hiddenEnv } = sandbox;
  // Codex cannot put one mask on another.
  const masks = hidden.filter((path) => !hidden.some((outer) => outer !== path && hides(outer, path, workspace)));
  const profile = {
    filesystem: {
      ':root': 'read',
      ...each(writableRoots(sandbox), mayWrite ? 'write' : 'read'),
      ...each(readOnly, 'read'),
      ...each(masks, 'deny'),
    },
    network: { enabled: true, allow_local_binding: true, domains: each(hosts, 'allow') },
  };
  return [
    ...configFlag(`permissions.${SANDBOX.profile}`, profile),
    ...configFlag('features.network_proxy', PROXY),
    ...configFlag('web_search', 'disabled'),
    ...configFlag('shell_environment_policy.set', {
      ...tableAt(overrides, 'shell_environment_policy', 'set'),
      ...env,
      ...each(hiddenEnv, ''),
    }),
  ];
}

const Features = v.object({ data: v.array(v.object({ name: v.string(), enabled: v.boolean() })) });
const Requirements = v.object({ requirements: v.nullish(v.record(v.string(), v.unknown())) });
/** An administrator's rules that can take the place of a profile, its network or its approval policy. */
const REPLACING = ['allowedPermissionProfiles', 'allowedApprovalPolicies', 'allowedSandboxModes', 'network'];

function permits(key: string, rule: unknown): boolean {
  if (rule === null || rule === undefined) return true;
  if (!Array.isArray(rule)) return key === 'allowedPermissionProfiles' && tableAt(rule)[SANDBOX.profile ?? ''] === true;
  return rule.includes(key === 'allowedSandboxModes' ? 'workspace-write' : SANDBOX.approval);
}

/** Throws a `UserError` unless this Codex, with its config in `cwd`, would enforce the profile as it is. */
export async function requireSandbox(cli: Cli, cwd: string, args: string[] = [], more: string[] = []): Promise<void> {
  const flags = [...more, ...configFlag('features.network_proxy', PROXY)];
  const [{ layers }, features, { requirements }] = await withAppServer(cli, { cwd, flags }, (call) =>
    Promise.all([
      readConfig(call, cwd),
      call('experimentalFeature/list', { limit: 1000 }, Features),
      call('configRequirements/read', {}, Requirements),
    ]),
  ).catch((error) => {
    throw error instanceof AppServerError
      ? new UserError(`Cannot tell whether Codex has a sandbox: ${error.message}.`)
      : error;
  });
  if (
    !features.data.some(({ name, enabled }) => name === 'network_proxy' && enabled) ||
    args.includes('--disable=network_proxy')
  )
    throw new UserError(
      "The sandbox needs Codex's network_proxy feature, which this Codex lacks or has switched off. Run `codex update`.",
    );
  const rule = REPLACING.find((key) => !permits(key, requirements?.[key]));
  if (rule)
    throw new UserError(`Codex's managed requirements (${rule}) would replace the sandbox. Ask its administrator.`);

  const profiles = valuesOf(args, 'profile').map((name) => readToml(join(cli.home.dir, `${name}.config.toml`)));
  // A folder's own config counts even while it is not loaded, since the user may trust the folder at the first prompt.
  for (const config of [...layers.map((layer) => layer.config), ...profiles, overridesIn(args)]) {
    const wider = Object.keys(tableAt(config, 'features', 'network_proxy')).find((key) => !(key in PROXY));
    const isDefined = Object.keys(tableAt(config, 'permissions', SANDBOX.profile ?? '')).length > 0;
    const key = wider ? `features.network_proxy.${wider}` : isDefined && `permissions.${SANDBOX.profile}`;
    if (key)
      throw new UserError(`${key} in Codex's config would open the sandbox, and aiq cannot override it. Remove it.`);
  }
}

const OWN_MODE =
  /^--(sandbox|ask-for-approval|yolo|full-auto|approve-for-me|dangerously-bypass-approvals-and-sandbox|add-dir|cd|worktree|remote|search|config=\s*sandbox_mode)(?=[= ]|$)/;

async function confine(cli: Cli, command: CommandLine, sandbox: Sandbox, { cwd }: LaunchPlace): Promise<CommandLine> {
  const { flags } = skim(command.args);
  const other = flags.map((flag) => OWN_MODE.exec(flag)?.[0]).find(Boolean);
  if (other) throw refusal('bad-flags', `--sandbox cannot be used with Codex's ${other}.`);
  await requireSandbox(cli, cwd, flags);
  return {
    ...command,
    args: withLastOptions(command.args, [...modeFlags(SANDBOX), ...sandboxFlags(sandbox, overridesIn(flags))]),
  };
}

export const codexSandbox = { files, confine, prohibitions };
