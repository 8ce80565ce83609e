import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, refusal, UserError } from '@aiq/core/errors';
import type { CommandLine } from '@aiq/os/supervise';
import { join as shellLine } from 'shlex';
import * as v from 'valibot';
import type { Cli, Home } from '../cli.ts';
import { type Flag, hasFlag, lastValue, skimFlags, withLastFlags } from './flags.ts';
import { checkJson, maybe, readJson } from './json.ts';
import type { Project } from './project.ts';

const strings = v.optional(v.array(v.string()));
const flag = v.optional(v.boolean());

/** The keys that aiq reads. All others pass through. */
const Settings = v.looseObject({
  apiKeyHelper: v.optional(v.string()),
  autoMemoryDirectory: v.optional(v.string()),
  availableModels: strings,
  allowManagedHooksOnly: flag,
  disableAllHooks: flag,
  enableAllProjectMcpServers: flag,
  enabledMcpjsonServers: strings,
  disabledMcpjsonServers: strings,
  enabledPlugins: v.optional(v.record(v.string(), v.unknown())),
  env: v.optional(v.record(v.string(), v.unknown())),
  fastMode: flag,
  hooks: v.optional(v.record(v.string(), v.array(v.unknown()))),
  model: v.optional(v.string()),
  permissions: v.optional(
    v.looseObject({ allow: strings, ask: strings, deny: strings, defaultMode: v.optional(v.string()) }),
  ),
  sandbox: v.optional(v.looseObject({ enabled: flag })),
  statusLine: v.optional(v.looseObject({ command: v.optional(v.string()) })),
  verbose: flag,
});
export type Settings = v.InferOutput<typeof Settings>;

/** What decides a charge. The CLI heeds these keys even beside others that it rejects. */
const BillingSettings = v.object({
  apiKeyHelper: maybe(v.string()),
  env: maybe(v.record(v.string(), v.unknown())),
  fastMode: maybe(v.boolean()),
  model: maybe(v.string()),
});
type Schema = typeof Settings | typeof BillingSettings;

export interface Layer {
  scope: 'user' | 'project' | 'local' | 'flag' | 'managed';
  /** Where the user finds it. */
  source: string;
  settings: Settings;
}

const MANAGED_DIR = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** A rule's path with one leading slash is relative to its settings file, and aiq moves the rule to another. */
function anchorRules(settings: Settings, base: string): Settings {
  const permissions = settings.permissions ?? {};
  for (const list of ['allow', 'ask', 'deny'] as const) {
    permissions[list] &&= permissions[list].map((rule) =>
      rule.replace(/^(Read|Edit|Write|NotebookEdit|Glob)\(\/(?!\/)/, (_, tool) => `${tool}(${rulePath(base)}/`),
    );
  }
  return settings;
}

/** An absolute path as a permission rule spells it. Rules are gitignore patterns. */
export const rulePath = (path: string): string => `/${path.replace(/\/$/, '').replace(/[\\*[\]]/g, '\\$&')}`;

/** What the user gave with --settings, as a file or inline, in a form that holds in any folder. */
export function readFlagSettings(flags: Flag[], cwd: string, schema: Schema = Settings): Settings {
  const value = lastValue(flags, '--settings');
  if (value === undefined) return {};
  try {
    if (value.trimStart().startsWith('{')) return anchorRules(checkJson(schema, value, '--settings'), cwd);
    const path = resolve(cwd, value);
    if (!existsSync(path)) throw new UserError(`--settings names ${path}, which does not exist.`);
    return anchorRules(readJson(schema, path), dirname(path));
  } catch (error) {
    throw refusal('bad-flags', messageOf(error));
  }
}

/** An organization's server policy is among them, as the CLI last fetched it. */
function managedFiles(home: Home): string[] {
  const dropIns = join(MANAGED_DIR, 'managed-settings.d');
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith('.json')) : [];
  const local = [join(MANAGED_DIR, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))];
  return [...local, join(home.dir, 'remote-settings.json')];
}

const MAC_POLICY = '/Library/Managed Preferences/com.anthropic.claudecode.plist';

function readMacPolicy(schema: Schema): Settings {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  return checkJson(
    schema,
    String(execFileSync('/usr/bin/plutil', ['-convert', 'json', '-o', '-', MAC_POLICY])),
    MAC_POLICY,
  );
}

/** The settings that apply to a launch, weakest first, and a sentence for each source that is malformed. */
export function readLayers(
  home: Home,
  project: Project,
  flags: Flag[],
  schema: Schema = Settings,
): { layers: Layer[]; faults: string[] } {
  const layers: Layer[] = [];
  const faults: string[] = [];
  const add = (scope: Layer['scope'], source: string, read = (): Settings => readJson(schema, source)) => {
    try {
      layers.push({ scope, source, settings: read() });
    } catch (error) {
      faults.push(messageOf(error));
    }
  };
  const sources = flags.some(({ name }) => name === '--restricted') ? '' : lastValue(flags, '--setting-sources');
  const loads = (scope: string) => sources === undefined || sources.includes(scope);
  if (loads('user')) add('user', join(home.dir, 'settings.json'));
  if (loads('project')) add('project', join(project.cwd, '.claude/settings.json'));
  if (loads('local')) {
    for (const dir of new Set([project.cwd, project.root])) add('local', join(dir, '.claude/settings.local.json'));
  }
  add('flag', '--settings', () => readFlagSettings(flags, project.cwd, schema));
  for (const path of managedFiles(home)) add('managed', path);
  if (process.platform === 'darwin' && existsSync(MAC_POLICY)) add('managed', MAC_POLICY, () => readMacPolicy(schema));
  return { layers, faults };
}

export const readBillingLayers = (home: Home, project: Project, flags: Flag[]): Layer[] =>
  readLayers(home, project, flags, BillingSettings).layers;

/** A subagent or a skill that names another model then runs on its parent's. The CLI joins lists, so the user's own stands alone. */
export const planOnlySettings = ({ bars }: Cli, layers: Layer[]): Settings =>
  bars?.('fable') && !winner(layers, 'availableModels') ? { availableModels: ['opus', 'sonnet', 'haiku'] } : {};

/** Joins lists and tables as the CLI does with its layers. Of two plain values, that of `over` stands. */
export function mergeSettings<T extends object>(under: T, over: T): T {
  const merged = new Map<string, unknown>(Object.entries(under));
  for (const [key, value] of Object.entries(over)) {
    const known = merged.get(key);
    if (Array.isArray(value)) merged.set(key, [known ?? [], value].flat());
    else merged.set(key, known && typeof known === 'object' ? mergeSettings(known, value) : value);
  }
  return Object.fromEntries(merged) as T;
}

/** The command with `more` added to the user's --settings, by way of `file`. */
export function withSettings(command: CommandLine, layers: Layer[], more: Settings, file: string): CommandLine {
  const settings = { ...layers.find(({ scope }) => scope === 'flag')?.settings, ...more };
  writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
  const flag = `--settings=${file}`;
  // The CLI heeds only its last --settings.
  const overrides = hasFlag(skimFlags(command.args).flags, '--settings');
  return { ...command, args: overrides ? withLastFlags(command.args, flag) : [flag, ...command.args] };
}

/** The strongest layer that sets `key`. */
export const winner = (layers: Layer[], key: keyof Settings): Layer | undefined =>
  layers.findLast(({ settings }) => settings[key] !== undefined);

/** A status line that runs `script` with the user's own command after its arguments, and then that one's interval. */
export function statusLineAround(script: string[], layers: Layer[]): Settings['statusLine'] {
  const hooksOff = winner(layers, 'disableAllHooks')?.settings.disableAllHooks;
  const own = hooksOff ? undefined : winner(layers, 'statusLine')?.settings.statusLine;
  const interval = typeof own?.refreshInterval === 'number' ? [`${Math.ceil(own.refreshInterval)}`] : [];
  const command = shellLine([...script, ...(own?.command ? [own.command, ...interval] : [])]);
  // Nothing but this timer reports the quota that subagents use.
  return { ...own, type: 'command', command, refreshInterval: 1 };
}
