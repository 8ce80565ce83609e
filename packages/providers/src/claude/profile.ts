import { join, resolve } from 'node:path';
import { linkEntries, type SharedEntries } from '../overlay.ts';
import type { Env, Profile } from '../provider.ts';
import { userHome } from '../user-home.ts';
import { claudeEveryday } from './everyday.ts';

/**
 * An allow-list, so that whatever a new version adds to a home stays private to its account.
 * `plans` is left out because the CLI asks before it writes a plan through a link.
 */
export const SHARED: SharedEntries = {
  dirs: [
    'projects',
    'rules',
    'agents',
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

/** Each of these makes the CLI bill something other than the home's own login. */
const BILLING = new Set([
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_FEDERATION_RULE_ID',
  'ANTHROPIC_IDENTITY_TOKEN',
  'ANTHROPIC_IDENTITY_TOKEN_FILE',
  'ANTHROPIC_PROFILE',
  'ANTHROPIC_UNIX_SOCKET',
  'CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR',
  'CLAUDE_CODE_OAUTH_REFRESH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR',
  'CLAUDE_CODE_USE_ANTHROPIC_AWS',
  'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_FOUNDRY',
  'CLAUDE_CODE_USE_GATEWAY',
  'CLAUDE_CODE_USE_MANTLE',
  'CLAUDE_CODE_USE_VERTEX',
]);

export const redirectsBilling = (name: string, value: string): boolean =>
  BILLING.has(name) || (name === 'ANTHROPIC_CUSTOM_HEADERS' && /^\s*(x-api-key|authorization)\s*:/im.test(value));

const without = (env: Env, unwanted: (name: string, value: string) => boolean): Env =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => !unwanted(name, value)));

const outside = (env: Env): Env => without(env, (name) => INSIDE.has(name));

export const claudeProfile: Profile = {
  name: 'claude',
  label: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  ordinaryHome(env) {
    const dir = env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(userHome(env), '.claude');
    return { dir, shared: dir, implicit: !env.CLAUDE_CONFIG_DIR };
  },
  outside,
  environment: (home, env) => ({
    ...without(outside(env), redirectsBilling),
    ...(home.implicit ? {} : { CLAUDE_CONFIG_DIR: home.dir }),
  }),
  linkHome: (home) => linkEntries(home, SHARED),
  everyday: claudeEveryday,
};
