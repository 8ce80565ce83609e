import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, refusal, UserError } from '@aiq/core/errors';
import * as v from 'valibot';
import type { Home } from '../cli.ts';
import { type Flag, lastValue } from './flags.ts';
import { checkJson, readJson } from './json.ts';
import type { Project } from './project.ts';

const strings = v.optional(v.array(v.string()));
const flag = v.optional(v.boolean());

/** The keys that aiq reads. All others pass through. */
const Settings = v.looseObject({
  apiKeyHelper: v.optional(v.string()),
  autoMemoryDirectory: v.optional(v.string()),
  allowManagedHooksOnly: flag,
  disableAllHooks: flag,
  enableAllProjectMcpServers: flag,
  enabledMcpjsonServers: strings,
  disabledMcpjsonServers: strings,
  enabledPlugins: v.optional(v.record(v.string(), v.unknown())),
  env: v.optional(v.record(v.string(), v.unknown())),
  hooks: v.optional(v.record(v.string(), v.array(v.unknown()))),
  permissions: v.optional(
    v.looseObject({ allow: strings, ask: strings, deny: strings, defaultMode: v.optional(v.string()) }),
  ),
  sandbox: v.optional(v.looseObject({ enabled: flag })),
  statusLine: v.optional(v.looseObject({ command: v.optional(v.string()) })),
});
export type Settings = v.InferOutput<typeof Settings>;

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
export function readFlagSettings(flags: Flag[], cwd: string): Settings {
  const value = lastValue(flags, '--settings');
  if (value === undefined) return {};
  try {
    if (value.trimStart().startsWith('{')) return anchorRules(checkJson(Settings, value, '--settings'), cwd);
    const path = resolve(cwd, value);
    if (!existsSync(path)) throw new UserError(`--settings names ${path}, which does not exist.`);
    return anchorRules(readJson(Settings, path), dirname(path));
  } catch (error) {
    throw refusal('bad-flags', messageOf(error));
  }
}

function managedFiles(): string[] {
  const dropIns = join(MANAGED_DIR, 'managed-settings.d');
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith('.json')) : [];
  return [join(MANAGED_DIR, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))];
}

/** The settings that apply to a launch, weakest first, and a sentence for each source that is malformed. */
export function readLayers(home: Home, project: Project, flags: Flag[]): { layers: Layer[]; faults: string[] } {
  const layers: Layer[] = [];
  const faults: string[] = [];
  const add = (scope: Layer['scope'], source: string, read = () => readJson(Settings, source)) => {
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
  add('flag', '--settings', () => readFlagSettings(flags, project.cwd));
  for (const path of managedFiles()) add('managed', path);
  return { layers, faults };
}

/** The strongest layer that sets `key`. */
export const winner = (layers: Layer[], key: keyof Settings): Layer | undefined =>
  layers.findLast(({ settings }) => settings[key] !== undefined);
