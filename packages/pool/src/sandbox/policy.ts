/** Works out what `--sandbox` allows in one workspace, from the config and the machine as they are now. */

import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { refusal } from '@aiq/core/errors';
import type { Intent } from '@aiq/core/intent';
import { hides, isWithin, type Sandbox } from '@aiq/core/sandbox';
import { type Env, expandHome } from '@aiq/os/env';
import { realPath, replaceFile, statOf } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import { PROVIDERS } from '@aiq/providers/registry';
import { listAccounts } from '@aiq/store/accounts';
import { socketPath } from '@aiq/store/paths';
import { gitFilesOf } from '@aiq/workspace/git/settings-files';
import { ALWAYS_GUARDED, GUARDED_FOLDERS, isPlaceholder } from '@aiq/workspace/placeholders';
import { ordinaryHome } from '../clis.ts';
import type { Pool } from '../pool.ts';
import { makeCaches } from './caches.ts';
import { credentialPaths, credentialVariables } from './credentials.ts';
import { registryHosts } from './hosts.ts';

export interface SandboxPlace {
  workspace: string;
  /** Where the agent starts, if that is below the workspace. */
  cwd?: string;
  env: Env;
}

const unique = (items: string[]): string[] => [...new Set(items)];

/** Sandboxes take these for patterns, and would then guard some other path or none. */
const WILDCARD = /[*?[\]]/;

/** `git add -A` fails on a sandbox's placeholders. These variables have git ignore them, beside the user's own list. */
function ignoring(paths: string[], usersList: string, folder: string, env: Env): Env {
  const patterns = paths.map((path) => `/${path.replace(/[\\ ]/g, '\\$&')}`);
  const text = [String(readRange(usersList, 0, Infinity)), ...patterns, ''].join('\n');
  const file = join(folder, `ignore-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`);
  replaceFile(file, text);
  const n = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: `${n + 1}`,
    [`GIT_CONFIG_KEY_${n}`]: 'core.excludesFile',
    [`GIT_CONFIG_VALUE_${n}`]: file,
  };
}

/** A path inside another is left out: it adds nothing, and the agent could have made it a link to anywhere. */
function openedFolders({ config }: Pool, workspace: string, env: Env): string[] {
  const temporary = ['/tmp', env.TMPDIR ?? ''].filter((path) => path.startsWith('/') && statOf(path)?.isDirectory());
  const named = unique([...temporary, ...config.sandbox.allow_write].map((path) => expandHome(path, env)));
  const outermost = named.filter(
    (path) => ![workspace, ...named].some((other) => other !== path && isWithin(path, other)),
  );
  // Only what exists can be opened.
  for (const path of outermost) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  return outermost.map(realPath);
}

async function policyAt(pool: Pool, place: SandboxPlace): Promise<Sandbox> {
  const { paths, config, db } = pool;
  const { env } = place;
  const workspace = realPath(place.workspace);
  const folders = unique([workspace, realPath(place.cwd ?? workspace)]);
  const git = await gitFilesOf(workspace, env);
  const caches = makeCaches(env);
  const writable = unique([...git.storage, ...caches.writable, ...openedFolders(pool, workspace, env)]).filter(
    (path) => path !== workspace,
  );
  const isOpen = (path: string) => [workspace, ...writable].some((root) => isWithin(path, root));

  const accounts = listAccounts(db);
  const vendors = PROVIDERS.flatMap(({ name, files }) => {
    const homes = [
      ordinaryHome(pool, name, env),
      ...accounts.flatMap(({ provider, home }) => (provider === name ? home : [])),
    ];
    return files ? { files, homes } : [];
  });
  const logins = vendors.flatMap(({ files, homes }) => homes.flatMap(files.secrets));
  const own = [paths.data, dirname(socketPath(paths, 'daemon')), paths.config];
  const secrets = [
    ...own,
    ...logins,
    ...credentialPaths(env),
    ...config.sandbox.deny_read.map((path) => expandHome(path, env)),
  ];
  // Hiding what is not there would put a placeholder in its place, where the folder can be written.
  const hidden = unique(secrets.map(realPath)).filter((path) => existsSync(path) || !isOpen(path));

  const inProject = (kind: 'folders' | 'files') =>
    folders.flatMap((dir) => vendors.flatMap(({ files }) => files.inProject[kind].map((name) => join(dir, name))));
  // Codex 0.177 fails now and then on a rule for a missing path, so what must not be made is made first, and empty.
  const isMissing = (path: string) => isOpen(path) && !lstatSync(path, { throwIfNoEntry: false });
  for (const path of [...inProject('folders'), ...git.heeded.folders].filter(isMissing))
    mkdirSync(path, { recursive: true });
  for (const path of git.heeded.files.filter(isMissing)) writeFileSync(path, '', { flag: 'a' });
  const userSettings = vendors.flatMap(({ files, homes }) => homes.flatMap(files.settings));
  const settings = [...git.settings, ...inProject('folders'), ...inProject('files'), ...userSettings].filter(
    (path) => existsSync(path) && !isPlaceholder(path, statOf(path)),
  );
  const isHidden = (path: string) => hidden.some((secret) => hides(secret, path, workspace));
  const readOnly = unique(settings.map(realPath)).filter(
    (path) => isOpen(path) && !isHidden(path) && !isWithin(workspace, path),
  );

  const odd = [workspace, ...writable, ...readOnly, ...hidden].find((path) => WILDCARD.test(path));
  if (odd)
    throw refusal('bad-config', `The sandbox cannot guard ${odd}, whose path has one of * ? [ ] in it. Rename it.`);

  const placeholders = folders.flatMap((dir) => [...ALWAYS_GUARDED, ...GUARDED_FOLDERS].map((name) => join(dir, name)));
  return {
    workspace,
    writable,
    readOnly,
    hidden,
    hosts: unique([...registryHosts(env), ...config.sandbox.allow_hosts]),
    env: {
      ...caches.env,
      ...ignoring(
        placeholders.map((path) => relative(workspace, path)),
        git.excludes,
        caches.root,
        env,
      ),
    },
    hiddenEnv: credentialVariables(env),
  };
}

/** The policy for work with this intent, or null where it has no sandbox. It makes the folders that it opens. */
export const sandboxFor = async (pool: Pool, intent: Intent, place: SandboxPlace): Promise<Sandbox | null> =>
  intent.permission === 'sandbox' ? policyAt(pool, place) : null;
