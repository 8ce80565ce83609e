/** Folder trust, which also switches on a repository's hooks and MCP servers. aiq reads it and never grants it. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import type { Cli, Home } from '../cli.ts';
import { dig, peekSettings, readSettings } from '../loose-json.ts';
import { settingOf, statePath } from './settings.ts';

const SYSTEM_DIR = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
const ENABLED = 'security.folderTrust.enabled';

/** The user's one list of trusted folders serves every account, unless a home came with its own. */
export function trustFile(home: Home, env: Env): string {
  const own = statePath(home.dir, 'trustedFolders.json');
  return env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || (existsSync(own) ? own : statePath(home.shared, 'trustedFolders.json'));
}

/** Letter case is dropped, as it is on macOS. That can only leave the verdict to the CLI. */
const comparable = (path: string): string =>
  join(existsSync(path) ? realpathSync(path) : resolve(path), '/').toLowerCase();

/** False where the CLI is sure to refuse `cwd`. Where this is true the CLI still decides. */
export function mayBeTrusted({ home, env }: Cli, cwd: string): boolean {
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || settingOf(home.dir, ENABLED) === false) return true;
  const system = ['settings.json', 'system-defaults.json'].map((name) => peekSettings(join(SYSTEM_DIR, name)));
  if (system.some((settings) => dig(settings, ENABLED) === false)) return true;
  return Object.entries(readSettings(trustFile(home, env))).some(
    ([folder, level]) =>
      level !== 'DO_NOT_TRUST' &&
      comparable(cwd).startsWith(comparable(level === 'TRUST_PARENT' ? dirname(folder) : folder)),
  );
}
