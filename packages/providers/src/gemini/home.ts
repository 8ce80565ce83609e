/** An account's home stands in for HOME, so the CLI keeps its state in `.gemini` below it. */

import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isUserError } from '@aiq/core/errors';
import { realPath, replaceFile } from '@aiq/os/files';
import type { Home } from '../cli.ts';
import { parseObject, readSettings } from '../loose-json.ts';
import { isObject, type Parts, partsOf, planMirror } from '../mirror.ts';
import { linkEntries, removeOverlay, requireOnlyLinks } from '../overlay.ts';
import { type SharingRules, sharingOf } from '../sharing.ts';
import { isOrdinary } from './login.ts';
import { statePath } from './settings.ts';

const SHARING: SharingRules = {
  dirs: ['agents', 'commands', 'extensions', 'policies', 'skills'],
  files: ['GEMINI.md'],
  // Logins, and whatever a run must write, since the CLI's sandbox reaches no further than the home.
  isPrivate:
    /^(\.env|settings\.json.*|(oauth_creds|google_accounts|gemini-credentials|trustedFolders|trusted_hooks|projects|state|policy_integrity)\.json|installation_id|tmp|history|acknowledgments|antigravity.*)$/,
  variable: 'GEMINI_CLI_HOME',
  settings: ['settings.json'],
};

/** The sign-in method is a setting, so the file cannot be a link. */
const PRIVATE_SETTINGS = ['security.auth', 'billing.overageStrategy', 'advanced.ignoreLocalEnv'];
const FIRST_SETTINGS = { billing: { overageStrategy: 'never' }, advanced: { ignoreLocalEnv: true } };

const stateOf = (home: Home): Home => ({ ...home, dir: statePath(home.dir), shared: statePath(home.shared) });

/** Each key of each section, and each setting that is in no section. */
function sharedSettings(settings: Record<string, unknown>): Parts {
  const loose = Object.keys(settings).filter((key) => !isObject(settings[key]));
  const parts = partsOf(settings, ['*.*', ...loose]);
  for (const path of Object.keys(partsOf(settings, PRIVATE_SETTINGS))) delete parts[path];
  return parts;
}

function mirrorSettings(home: Home): void {
  const path = statePath(home.dir, 'settings.json');
  const save = (settings: object) => replaceFile(realPath(path), `${JSON.stringify(settings, null, 2)}\n`);
  if (!existsSync(path)) save(FIRST_SETTINGS);
  // A file with comments would lose them.
  const ours = parseObject(readFileSync(path, 'utf8'));
  if (!ours) return;
  try {
    const theirs = readSettings(statePath(home.shared, 'settings.json'));
    planMirror(home, sharedSettings(ours), sharedSettings(theirs))?.apply(ours, () => save(ours));
  } catch (error) {
    // While the user's file is malformed, the home keeps what it had.
    if (!isUserError(error)) throw error;
  }
}

export function linkHome(home: Home): string[] {
  if (isOrdinary(home)) return [];
  const own = linkEntries(stateOf(home), sharingOf(stateOf(home), SHARING));
  mirrorSettings(home);
  return own.map((name) => join('.gemini', name));
}

const namesIn = (dir: string): string[] => (existsSync(dir) ? readdirSync(dir) : []);

/** The folders, one for each project, that hold the home's conversations. */
const projectsOf = (home: Home): string[] =>
  namesIn(statePath(home.dir, 'tmp'))
    .map((name) => statePath(home.dir, 'tmp', name))
    .filter((project) => existsSync(join(project, 'chats')));

/** The CLI deletes conversations after 30 days. */
export const hasConversation = (home: Home, id: string): boolean =>
  projectsOf(home).some((project) =>
    namesIn(join(project, 'chats')).some((name) => name.endsWith(`-${id.slice(0, 8)}.jsonl`)),
  );

function workspaceOf(project: string): string | undefined {
  const marker = join(project, '.project_root');
  return existsSync(marker) ? readFileSync(marker, 'utf8') : undefined;
}

/** The login is in the home's files and goes with them. Its conversations move to the ordinary home. */
export function removeHome(home: Home): void {
  if (isOrdinary(home)) return;
  const { dirs, files } = sharingOf(stateOf(home), SHARING);
  requireOnlyLinks(stateOf(home), [...dirs, ...files]);
  for (const project of projectsOf(home)) {
    const namesake = statePath(home.shared, 'tmp', basename(project));
    const taken = existsSync(namesake) && workspaceOf(namesake) !== workspaceOf(project);
    cpSync(project, taken ? `${namesake}-${basename(home.dir)}` : namesake, { recursive: true, force: false });
  }
  removeOverlay(home, []);
}
