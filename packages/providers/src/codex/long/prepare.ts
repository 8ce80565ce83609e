import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { isCheckout, linkedGitDir } from '@aiq/os/checkout';
import { realPath } from '@aiq/os/files';
import * as v from 'valibot';
import type { Cli, Home } from '../../cli.ts';
import type { Prohibition } from '../../prohibitions.ts';
import type { Readiness, SessionSetting } from '../../provider.ts';
import { readToml } from '../account/billing.ts';
import type { CodexConfig } from '../account/config.ts';
import { readConfig } from '../account/config.ts';
import { AppServerError, type Call, listModels, withAppServer } from '../app-server.ts';
import { configFlag, type Table } from '../inline-toml.ts';
import type { Catalogue } from '../intent-flags.ts';
import { asksUser, completeMode, GUARDED, type Mode, modeFor } from '../mode.ts';
import { overridesIn, tableAt, valuesOf } from '../overrides.ts';
import { requireSandbox } from '../sandbox.ts';
import { carryHookConsent, folderVerdict, type Ledger, type ListedHook } from './consent.ts';
import { hookFlags, ownHooks } from './hooks.ts';

/** What a launch needs of `prepare`. All trust in it is for that launch alone, and none is written anywhere. */
export interface Prepared {
  hookState: Table;
  projects: Table;
  /** The rules whose hook is trusted. */
  carried?: Prohibition[];
  /** The permissions that the user's config gives a new conversation. */
  defaultMode: Mode;
  defaultModel?: string;
  catalogue: Catalogue;
  /** Where the config moves Codex's databases. */
  sqliteHome?: string;
}

const text = v.nullish(v.string());

const Hook = v.object({
  key: v.string(),
  source: v.string(),
  command: text,
  enabled: v.boolean(),
  currentHash: v.string(),
  trustStatus: v.string(),
});
const HookList = v.object({ data: v.array(v.object({ hooks: v.array(Hook) })) });

export const listHooks = async (call: Call, cwd: string) =>
  (await call('hooks/list', { cwds: [cwd] }, HookList)).data.flatMap(({ hooks }) => hooks);

const spellings = (path: string): string[] => [...new Set([realPath(path), path])];

/** One ledger for each config file that the session's flags load, the one that wins first. */
const ledgersOf = (home: Home, files: string[]): Ledger[] =>
  files.map((file) => ({ dirs: spellings(home.dir), config: readToml(join(home.dir, file)) }));

/** The checkout around `dir` and, for a worktree, its main checkout, whose trust it has. */
function checkoutsAround(dir: string): string[] {
  if (!isCheckout(dir)) return dir === dirname(dir) ? [] : checkoutsAround(dirname(dir));
  const main = /^(.*)\/[^/]+\/worktrees\/[^/]+$/.exec(linkedGitDir(dir) ?? '')?.[1];
  return main ? [dir, main] : [dir];
}

/** The app server takes no `--profile`, so a profile's hooks are hashed as flags and then given their own keys. */
async function profileHooks(cli: Cli, cwd: string, file: string): Promise<ListedHook[]> {
  const { state: _state, ...events } = tableAt(readToml(join(cli.home.dir, file)), 'hooks');
  if (Object.keys(events).length === 0) return [];
  const listed = await withAppServer(cli, { cwd, flags: configFlag('hooks', events) }, (call) => listHooks(call, cwd));
  const path = join(cli.home.implicit ? cli.home.dir : realpathSync.native(cli.home.dir), file);
  return listed
    .filter(({ source }) => source === 'sessionFlags')
    .map((hook) => ({ ...hook, key: path + hook.key.slice(hook.key.indexOf(':')), trustStatus: 'untrusted' }));
}

function defaultModeOf({ config, layers }: CodexConfig): Mode {
  // The two ways to confine the agent exclude each other, and the strongest layer that uses either decides.
  const deciding = layers
    .map((layer) => (layer.disabledReason ? {} : tableAt(layer.config)))
    .find((layer) => layer.sandbox_mode ?? layer.default_permissions);
  const profile = deciding?.default_permissions ? config.default_permissions : null;
  const configured: Mode = {
    ...(profile ? { profile } : { sandbox: config.sandbox_mode ?? undefined }),
    approval: config.approval_policy ?? undefined,
    reviewer: config.approvals_reviewer ?? undefined,
  };
  return completeMode(configured, GUARDED);
}

async function inspect(
  cli: Cli,
  { cwd, hooksDir, intent, sandbox, carried: rules, args, siblings }: SessionSetting,
): Promise<Readiness> {
  const overrides = overridesIn(args);
  const profiles = valuesOf(args, 'profile').map((name) => `${name}.config.toml`);
  const files = [...profiles, 'config.toml'];
  const ownLedgers = ledgersOf(cli.home, files);
  const ledgers = [...ownLedgers, ...siblings.flatMap((home) => ledgersOf(home, files))];

  // Trust comes first, since it decides whether the folder's own config and hooks load.
  const checkouts = spellings(cwd).slice(0, 1).flatMap(checkoutsAround);
  const folders = [cwd, ...checkouts].flatMap(spellings);
  const verdicts = (list: Ledger[]) => list.flatMap(({ config }) => folderVerdict(config, folders) ?? []);
  const carried = verdicts(ownLedgers).length > 0 ? undefined : verdicts(ledgers).find(({ trusted }) => trusted);
  const projects = carried ? { [carried.folder]: { trust_level: 'trusted' } } : {};

  const { hooks: _hooks, ...profile } = profiles.length > 0 ? (ownLedgers[0]?.config ?? {}) : {};
  const flags = [
    ...Object.entries(profile).flatMap(([key, value]) => configFlag(key, value)),
    ...args.filter((arg) => /^--(config|enable|disable)=/.test(arg)),
    ...hookFlags(hooksDir, overrides, rules),
    ...(carried ? configFlag('projects', { ...projects, ...tableAt(overrides, 'projects') }) : []),
  ];
  if (sandbox) await requireSandbox(cli, cwd, args, flags);
  const [settings, hooks, models] = await withAppServer(cli, { cwd, flags }, (call) =>
    Promise.all([readConfig(call, cwd), listHooks(call, cwd).catch(() => []), listModels(call).catch(() => [])]),
  );

  const commands = ownHooks(hooksDir, rules).map(({ handler }) => handler.command);
  const ours = hooks.filter(({ source, command }) => source === 'sessionFlags' && commands.includes(command ?? ''));
  const theirs: ListedHook[] = hooks.filter((hook) => !ours.includes(hook));
  for (const file of profiles) theirs.push(...(await profileHooks(cli, cwd, file)));
  const { state, unreviewed } = carryHookConsent(theirs, spellings(cli.home.dir), ledgers);

  function obstacle(): Readiness['obstacle'] {
    const dialog = (reason: string) => ({ kind: 'dialog' as const, reason });
    // With no hooks there is no gate, and no key press changes that.
    const hookless = (reason: string) => ({ kind: 'ruled-out' as const, reason });
    if (tableAt(settings.config, 'features').hooks === false) {
      return hookless("Codex's config switches off hooks, which aiq needs. Run `codex features enable hooks`.");
    }
    if (ours.length < commands.length) {
      return hookless("This Codex is too old for aiq's hooks, or a policy forbids them. Run `codex update`.");
    }
    const verdict = folderVerdict(settings.config, folders);
    // Outside a checkout, Codex asks only about a folder that has settings of its own.
    const needsTrust = checkouts.length > 0 || settings.layers.some((layer) => layer.disabledReason);
    if (verdict ? !verdict.trusted : needsTrust) {
      return dialog(`Codex does not trust ${cwd} yet. Run \`codex\` there once and trust the folder.`);
    }
    if (unreviewed.length === 0 || args.includes('--dangerously-bypass-hook-trust')) return null;
    const sources = [...new Set(unreviewed.map((key) => key.replace(/(:[^:]*){3}$/, '')))].join(', ');
    return dialog(`Codex wants the hooks in ${sources} reviewed. Run \`codex\` in ${cwd} once and review them.`);
  }

  const prepared: Prepared = {
    hookState: {
      ...state,
      ...Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash, enabled: true }])),
    },
    projects,
    carried: rules,
    defaultMode: defaultModeOf(settings),
    defaultModel: settings.config.model ?? models.find(({ isDefault }) => isDefault)?.model,
    catalogue: Object.fromEntries(
      models.map(({ model, upgrade, supportedReasoningEfforts }) => [
        model,
        { upgrade, efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort) },
      ]),
    ),
    sqliteHome: settings.config.sqlite_home ?? undefined,
  };
  const asksPermission = asksUser(completeMode(modeFor(intent), prepared.defaultMode));
  return { obstacle: obstacle(), asksPermission, prepared };
}

/** Throws where Codex cannot start at all, as with a broken config. */
export async function prepare(cli: Cli, setting: SessionSetting): Promise<Readiness> {
  try {
    return await inspect(cli, setting);
  } catch (error) {
    if (!(error instanceof AppServerError)) throw error;
    // The rest of its words can quote the file, which can hold secrets.
    const file = /(\/[^:\n]*\.toml)\b/.exec(error.said)?.[1];
    throw new UserError(
      `Cannot read Codex's settings: ${file ? `it rejects ${file}` : error.message}. Run \`codex\` in ${setting.cwd} to see why.`,
    );
  }
}
