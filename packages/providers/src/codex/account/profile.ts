import { join, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import { envWhere, userHome } from '@aiq/os/env';
import { statOf } from '@aiq/os/files';
import type { Home } from '../../cli.ts';
import type { HomeProfile } from '../../home-profile.ts';
import { linkEntries } from '../../overlay.ts';
import { type Sharing, sharingOf } from '../../sharing.ts';
import { acrossAccounts } from '../run/across-accounts.ts';
import { codexEveryday, skim } from '../run/everyday.ts';

/** Codex's database records each conversation's path through the home that began it, so these links outlive a home. */
export const CONVERSATION_DIRS = ['sessions', 'archived_sessions'];

/** Without shared `thread-writer-locks`, two accounts could write one conversation at once. */
const SHARED_DIRS = [
  ...CONVERSATION_DIRS,
  'thread-writer-locks',
  'agents',
  'hooks',
  'memories',
  'plugins',
  'prompts',
  'rules',
  'skills',
];

const SHARED_FILES = [
  '.env',
  'AGENTS.md',
  'config.toml',
  'history.jsonl',
  'hooks.json',
  'session_index.jsonl',
  'session_index.jsonl.lock',
  'version.json',
];

const PRIVATE = [
  // The login, those of MCP servers, and what is fetched for it.
  /^(auth\.json|\.credentials\.json|secrets|installation_id)|(^|[_-])cache(\.json)?$/,
  // The shared daemon belongs to one login.
  /^(app-server-.*|packages)$/,
  // These also tell aiq which account has a conversation open.
  /^(tui-thread-reference-capabilities|shell_snapshots)$/,
  // Databases are shared through CODEX_SQLITE_HOME. Codex replaces a link to a usage count with a file.
  /_\d+\.sqlite|^(\.?tmp|logs?|\.\w+_migration|\w+_usage\.json)$/,
];
const IS_PRIVATE = new RegExp(PRIVATE.map(({ source }) => source).join('|'));

/** What Codex and its npm wrapper set for their children. */
const INHERITED =
  /^CODEX_(THREAD_ID|SESSION_ID|TOOL_CALL_ID|VERSION|CI|SANDBOX(_NETWORK_DISABLED)?|APPLY_PATCH_PRESERVE_LINE_ENDINGS|MANAGED_\w+)$/;

/** Each takes the place of the home's login. OPENAI_API_KEY does not, and the user's own code may need it. */
const BILLING = /^(CODEX_(API_KEY|ACCESS_TOKEN)|OPENAI_(IDENTITY_TOKEN_\w+|FEDERATION_RULE_ID))$/;

const without = (env: Env, names: RegExp): Env => envWhere(env, (name) => !names.test(name));

export const sharedEntries = (home: Home): Sharing =>
  sharingOf(home, {
    dirs: SHARED_DIRS,
    files: SHARED_FILES,
    isPrivate: IS_PRIVATE,
    variable: 'CODEX_HOME',
    settings: ['config.toml', 'hooks.json'],
  });

function outside({ CODEX_HOME: _home, ...env }: Env): Env {
  return without(env, INHERITED);
}

export const codexProfile: HomeProfile = {
  name: 'codex',
  label: 'Codex',
  install: 'npm install -g @openai/codex',
  ordinaryHome(env) {
    const dir = resolve(env.CODEX_HOME || join(userHome(env), '.codex'));
    return { dir, shared: dir, implicit: !env.CODEX_HOME };
  },
  outside,
  environment(home, env) {
    const aimed = without(outside(env), BILLING);
    if (!home.implicit) aimed.CODEX_HOME = home.dir;
    // The databases have version numbers in their names, so links to them would go stale.
    if (home.dir !== home.shared) aimed.CODEX_SQLITE_HOME ||= home.shared;
    return aimed;
  },
  linkHome: (home) => linkEntries(home, sharedEntries(home)),
  reviewHome: async (cli, cwd) => ({
    withheld: sharedEntries(cli.home).withheld,
    ...(await (await import('./review.ts')).reviewServers(cli, cwd)),
  }),
  // A refreshed token changes it too, which costs one poll.
  loginStamp: (home) => `${statOf(join(home.dir, 'auth.json'))?.mtimeMs}`,
  billing: async (cli, args, cwd) => (await import('./billing.ts')).billing(cli, skim(args).flags, cwd),
  everyday: acrossAccounts(codexEveryday),
};
