/** An account's home stands in for HOME, so the CLI keeps its state in `.gemini` below it. */

import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { replaceFile } from '@aiq/os/files';
import type { Home } from '../cli.ts';
import { peekSettings } from '../loose-json.ts';
import { linkEntries, removeOverlay, requireOnlyLinks } from '../overlay.ts';
import { isOrdinary } from './login.ts';
import { statePath } from './settings.ts';

/** Nothing that a run must write is linked, since the CLI's sandbox reaches no further than the home. */
const SHARED = { dirs: ['agents', 'commands', 'extensions', 'policies', 'skills'], files: ['GEMINI.md'] };

const stateOf = (home: Home): Home => ({ ...home, dir: statePath(home.dir), shared: statePath(home.shared) });

/** The sign-in method is a setting, so the file cannot be shared. MCP servers are left out: they can hold secrets. */
function seedSettings(home: Home): void {
  const path = statePath(home.dir, 'settings.json');
  if (existsSync(path)) return;
  const user = peekSettings(statePath(home.shared, 'settings.json'));
  const settings = {
    ...user,
    mcpServers: undefined,
    billing: { overageStrategy: 'never' },
    security: { ...(user.security as object), auth: undefined },
    advanced: { ...(user.advanced as object), ignoreLocalEnv: true },
  };
  replaceFile(path, `${JSON.stringify(settings, null, 2)}\n`);
}

export function linkHome(home: Home): string[] {
  if (isOrdinary(home)) return [];
  const own = linkEntries(stateOf(home), SHARED);
  seedSettings(home);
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
  requireOnlyLinks(stateOf(home), [...SHARED.dirs, ...SHARED.files]);
  for (const project of projectsOf(home)) {
    const namesake = statePath(home.shared, 'tmp', basename(project));
    const taken = existsSync(namesake) && workspaceOf(namesake) !== workspaceOf(project);
    cpSync(project, taken ? `${namesake}-${basename(home.dir)}` : namesake, { recursive: true, force: false });
  }
  removeOverlay(home, []);
}
