import { join, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import { envWhere, userHome } from '@aiq/os/env';
import type { HomeProfile } from '../../home-profile.ts';
import { linkEntries } from '../../overlay.ts';
import { type SharingRules, sharingOf } from '../../sharing.ts';
import { skimFlags } from '../flags.ts';
import { acrossAccounts } from '../run/across-accounts.ts';
import { claudeEveryday } from '../run/everyday.ts';
import { loginStamp } from './login.ts';
import { mirrorServers } from './servers.ts';
import { NO_FAST_MODE, redirectsBilling, serviceVariable } from './variables.ts';

const PRIVATE = [
  // The login, who it is, and what its organization imposes.
  /\.credentials\.json|^\.(claude|config)\.json|^(backups|remote-settings\.json|policy-limits\.json)$/,
  // Running processes and background sessions.
  /^(sessions|session-env|shell-snapshots|rm-guard|ide|jobs|teams|todos|remote|uploads|daemon([.-].*)?)$/,
  // Caches, logs and the CLI's own installation.
  /^(state|telemetry|statsig|debug|logs|traces|usage-data|feedback.*|local|downloads|chrome|\.last-.*)$/,
  /(^|-)cache(\.json)?$|^(active-time|settings-review|device-mcp-snapshot)\.json$/,
  // The CLI asks before it writes a plan through a link.
  /^plans$/,
];

export const SHARING: SharingRules = {
  isPrivate: new RegExp(PRIVATE.map(({ source }) => source).join('|')),
  variable: 'CLAUDE_CONFIG_DIR',
  settings: ['settings.json'],
  dirs: [
    'projects',
    'rules',
    'agents',
    'agent-memory',
    'hooks',
    'commands',
    'skills',
    'plugins',
    'output-styles',
    'paste-cache',
    'file-history',
    'tasks',
  ],
  files: ['settings.json', 'CLAUDE.md', 'keybindings.json', 'history.jsonl'],
};

/** The choice of home, and what a running CLI tells its children about itself. */
const INSIDE = new Set([
  'CLAUDE_CONFIG_DIR',
  'CLAUDE_SECURESTORAGE_CONFIG_DIR',
  'CLAUDECODE',
  'CLAUDE_PID',
  'CLAUDE_EFFORT',
  'CLAUDE_ENV_FILE',
  'CLAUDE_PROJECT_DIR',
  'CLAUDE_CODE_CHILD_NOTES_DIR',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_EXECPATH',
  'CLAUDE_CODE_MESSAGING_SOCKET',
  'CLAUDE_CODE_MESSAGING_TOKEN',
  'CLAUDE_CODE_PERSONS_COREDUMP_FILTER',
  'CLAUDE_CODE_SESSION_ATTENDED',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS',
]);

const outside = (env: Env): Env => envWhere(env, (name) => !INSIDE.has(name));

export const claudeProfile: HomeProfile = {
  name: 'claude',
  label: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  ordinaryHome(env) {
    const dir = env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(userHome(env), '.claude');
    return { dir, shared: dir, implicit: !env.CLAUDE_CONFIG_DIR };
  },
  outside,
  environment: (home, env) => ({
    ...envWhere(outside(env), (name, value) => !redirectsBilling(name, value)),
    ...(home.implicit ? {} : { CLAUDE_CONFIG_DIR: home.dir }),
  }),
  serviceVariable,
  linkHome(home) {
    const own = linkEntries(home, sharingOf(home, SHARING));
    mirrorServers(home);
    return own;
  },
  reviewHome: async (cli, cwd) => ({
    withheld: sharingOf(cli.home, SHARING).withheld,
    ...(await (await import('./review.ts')).reviewServers(cli, cwd)),
  }),
  loginStamp,
  billing: async (cli, args, cwd) => (await import('./billing.ts')).billing(cli, skimFlags(args).flags, cwd),
  // An update takes the program away for a moment, from every launch on the machine.
  unattendedEnv: { DISABLE_AUTOUPDATER: '1' },
  planOnlyEnv: { [NO_FAST_MODE]: '1' },
  everyday: acrossAccounts(claudeEveryday),
};
