/** aiq's sandbox in Claude Code's terms. Its sandbox holds only commands, so its file tools get rules as well. */

import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { refusal, UserError } from '@aiq/core/errors';
import { isWithin, type Sandbox, writableRoots } from '@aiq/core/sandbox';
import type { Env } from '@aiq/os/env';
import { realPath, statOf } from '@aiq/os/files';
import type { CommandLine } from '@aiq/os/supervise';
import { quote } from 'shlex';
import type { Cli } from '../../cli.ts';
import type { LaunchPlace } from '../../everyday.ts';
import { dig, peekSettings } from '../../loose-json.ts';
import type { GuardedFiles } from '../../provider.ts';
import { statePath } from '../account/login.ts';
import { type Flag, hasFlag, skimFlags } from '../flags.ts';
import { projectAt } from '../project.ts';
import { rejectedSettings } from '../rejections.ts';
import { type Layer, mergeSettings, readLayers, rulePath, type Settings, withSettings } from '../settings.ts';
import { counterWidenings, SWITCHES } from './widenings.ts';

export const files: GuardedFiles = {
  // The state file and its backups hold the keys of MCP servers.
  secrets: (home) => [
    join(home.dir, '.credentials.json'),
    statePath(home),
    `${statePath(home)}.backup`,
    join(home.dir, 'backups'),
  ],
  settings: ({ dir }) => [dir],
  inProject: { folders: ['.claude'], files: ['.mcp.json'] },
};

const LOGIN_FILES = ['.credentials.json', '.claude.json', 'auth.json'];

const MODE_FLAGS = ['--permission-mode', '--dangerously-skip-permissions', '--allow-dangerously-skip-permissions'];

/** `path`, or all that is in it apart from the way to each of `kept`. A deny rule can have no exception. */
function allBut(path: string, kept: string[]): string[] {
  if (kept.includes(path)) return [];
  if (!kept.some((inner) => isWithin(inner, path))) return [path];
  return readdirSync(path).flatMap((name) => allBut(join(path, name), kept));
}

const rules = (tool: string, paths: string[]): string[] =>
  paths.map((path) => `${tool}(${rulePath(path)}${statOf(path)?.isDirectory() ? '/**' : ''})`);

const projectServers = (dir: string): string[] => [
  ...Object.keys(dig(peekSettings(join(dir, '.mcp.json')), 'mcpServers') ?? {}),
  ...(dir === dirname(dir) ? [] : projectServers(dirname(dir))),
];

/** What to lay over the other settings of a launch. Throws a `UserError` where those would open the sandbox. */
export function sandboxSettings(cli: Cli, sandbox: Sandbox, cwd: string, flags: Flag[]): Settings {
  const { layers, faults } = readLayers(cli.home, projectAt(cwd), flags);
  if (faults[0]) throw new UserError(faults[0]);
  const allowed = flags.flatMap(({ name, values }) => (name === '--allowedTools' ? values : []));
  const allow = allowed.flatMap((list) => list.match(/\w+\(.*?\)/g) ?? []);
  const given: Layer = { scope: 'flag', source: '--allowedTools', settings: { permissions: { allow } } };
  const addedDirs = flags.flatMap(({ name, values }) => (name === '--add-dir' ? values : []));
  const countered = counterWidenings([...layers, given], addedDirs, sandbox, cwd, cli.env);

  const { workspace, hidden, readOnly, hosts, hiddenEnv } = sandbox;
  const roots = writableRoots(sandbox);
  // Commands need the shell's snapshot in the home, and the agent its skills and its longer results.
  const kept = [workspace, realPath(cli.home.dir)].filter((path) => hidden.some((secret) => isWithin(path, secret)));
  const unreadable = hidden.flatMap((path) => allBut(path, kept));
  const home = kept.filter((path) => path !== workspace && roots.some((root) => isWithin(path, root)));
  const unwritable = [...readOnly, ...home, ...countered.paths];
  // An account that is added later has its home beside this one.
  const laterLogins = hidden
    .filter((dir) => kept.some((path) => isWithin(path, dir)))
    .flatMap((dir) => LOGIN_FILES.map((name) => `Read(${rulePath(dir)}/*/*/${name})`));
  return {
    // Under Codex an agent can make this file, and its servers would run outside the sandbox.
    disabledMcpjsonServers: projectServers(cwd),
    permissions: {
      allow: ['Bash', 'Read', 'Skill'],
      deny: [
        'WebFetch',
        'WebSearch',
        'EnterWorktree',
        ...rules('Read', unreadable),
        ...laterLogins,
        ...rules('Edit', unwritable),
      ],
      additionalDirectories: roots,
      blockWritesOutsideWorkingDirectories: true,
      disableBypassPermissionsMode: 'disable',
    },
    sandbox: {
      ...SWITCHES,
      failIfUnavailable: true,
      autoAllowBashIfSandboxed: true,
      filesystem: {
        ...SWITCHES.filesystem,
        allowWrite: roots,
        denyWrite: unwritable,
        denyRead: hidden,
        allowRead: kept,
      },
      network: {
        ...SWITCHES.network,
        allowedDomains: hosts,
        deniedDomains: countered.hosts,
        strictAllowlist: true,
        allowLocalBinding: true,
      },
      credentials: { envVars: hiddenEnv.map((name) => ({ name, mode: 'deny' })) },
    },
  };
}

/** The CLI's environment. It runs `file` before each command, so that its hooks and servers keep the user's variables. */
export function sandboxEnv(env: Env, sandbox: Sandbox, file: string): Env {
  const own = env.CLAUDE_ENV_FILE ? [`. ${quote(env.CLAUDE_ENV_FILE)}`] : [];
  // The CLI adds numbered git settings of its own, so the policy's one takes the next number.
  const lines = Object.entries(sandbox.env).flatMap(([name, value]) =>
    name === 'GIT_CONFIG_COUNT'
      ? []
      : `export "${name.replace(/^(GIT_CONFIG_\w+_)\d+$/, '$1$$((GIT_CONFIG_COUNT))')}"=${quote(value)}`,
  );
  lines.push('export GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))');
  writeFileSync(file, [...own, ...lines, ''].join('\n'), { mode: 0o600 });
  return { ...env, CLAUDE_ENV_FILE: file };
}

export async function confine(
  cli: Cli,
  command: CommandLine,
  sandbox: Sandbox,
  { cwd, scratch }: LaunchPlace,
): Promise<CommandLine> {
  const { flags } = skimFlags(command.args);
  const modes = flags.filter(({ name }) => MODE_FLAGS.includes(name));
  const other =
    modes.find(({ values }) => values[0] !== 'acceptEdits') ??
    flags.find(({ name }) => /^--(bare|safe-mode|cloud|worktree)$/.test(name));
  if (other) throw refusal('bad-flags', `--sandbox cannot be used with ${other.name}.`);
  // With --print the CLI drops all of a --settings that has one bad value, and the sandbox would go with it.
  const [rejected] = hasFlag(flags, '--settings') ? await rejectedSettings(cli, cwd, flags) : [];
  if (rejected) throw new UserError(rejected);
  const { layers } = readLayers(cli.home, projectAt(cwd), flags);
  const own = layers.find(({ scope }) => scope === 'flag')?.settings ?? {};
  const settings = mergeSettings(own, sandboxSettings(cli, sandbox, cwd, flags));
  const args = [...(modes.length > 0 ? [] : ['--permission-mode=acceptEdits']), ...command.args];
  const env = sandboxEnv(command.env, sandbox, `${scratch}.env.sh`);
  return withSettings({ ...command, args, env }, layers, settings, `${scratch}.sandbox.json`);
}
