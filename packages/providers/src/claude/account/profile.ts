import { join, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import { envWhere, userHome } from '@aiq/os/env';
import { linkEntries, type SharedEntries } from '../../overlay.ts';
import type { Profile } from '../../provider.ts';
import { skimFlags } from '../flags.ts';
import { claudeEveryday } from '../run/everyday.ts';
import { loginStamp } from './login.ts';
import { NO_FAST_MODE, redirectsBilling } from './variables.ts';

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

const outside = (env: Env): Env => envWhere(env, (name) => !INSIDE.has(name));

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
    ...envWhere(outside(env), (name, value) => !redirectsBilling(name, value)),
    ...(home.implicit ? {} : { CLAUDE_CONFIG_DIR: home.dir }),
  }),
  linkHome: (home) => linkEntries(home, SHARED),
  loginStamp,
  billing: async (cli, args, cwd) => (await import('./billing.ts')).billing(cli, skimFlags(args).flags, cwd),
  // An update takes the program away for a moment, from every launch on the machine.
  unattendedEnv: { DISABLE_AUTOUPDATER: '1' },
  planOnlyEnv: { [NO_FAST_MODE]: '1' },
  everyday: claudeEveryday,
};
