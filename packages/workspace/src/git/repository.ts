import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import { execa } from 'execa';

/** `urgent` is for a command that an agent waits for. */
export type GitOptions = { input?: Buffer | string; env?: Env; urgent?: boolean };

export type Repository = {
  root: string;
  indexFile: string;
  /** Its own config, and not only the user's, names programs that git runs on files. */
  definesFilters: boolean;
  /** Runs git at the root, at low priority and with no hooks, and gives its output. */
  git(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The same, as text without the last newline. */
  text(args: string[], options?: GitOptions): Promise<string>;
};

/** Room to hash gigabytes of new files on a busy machine; only a stuck filter or disk takes longer. */
const TIMEOUT_MS = 10 * 60_000;
/** What `nice` exits with when it cannot find the command. */
const NOT_INSTALLED = 127;
const NO_CHECKOUT = /not a git repository|must be run in a work tree|cannot change to/;

const SETTINGS = [
  'core.hooksPath=/dev/null',
  // Empty and not "false", which git before 2.36 runs as a command.
  'core.fsmonitor=',
  // A split index would write shared index files into the repository, and expire the user's.
  'core.splitIndex=false',
  'submodule.recurse=false',
  'diff.ignoreSubmodules=dirty',
  'core.safecrlf=false',
  'core.quotePath=false',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
];

/** The checkout around `workspace`, or null where there is none or git is not installed. */
export async function openRepository(workspace: string, env: Env): Promise<Repository | null> {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_')));
  const flags = SETTINGS.flatMap((setting) => ['-c', setting]);

  async function attempt(folder: string, args: string[], options: GitOptions = {}) {
    const line = ['-C', folder, ...flags, ...args];
    const result = await execa(options.urgent ? 'git' : 'nice', options.urgent ? line : ['-n', '10', 'git', ...line], {
      env: { ...inherited, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...options.env },
      extendEnv: false,
      input: options.input ?? '',
      encoding: 'buffer',
      stripFinalNewline: false,
      timeout: TIMEOUT_MS,
      reject: false,
    });
    const output = Buffer.from(result.stdout ?? []);
    const reason = String(Buffer.from(result.stderr ?? [])).trim() || (result.timedOut ? 'timed out' : result.code);
    const error = result.failed
      ? new Error(`git ${args[0]} failed in ${folder}: ${reason ?? 'no reason given'}`)
      : null;
    return { output, error, exitCode: result.exitCode };
  }
  const chomp = (output: Buffer): string => String(output).replace(/\n$/, '');

  const top = await attempt(workspace, ['rev-parse', '--show-toplevel']);
  if (top.error) {
    if (top.exitCode === NOT_INSTALLED || NO_CHECKOUT.test(top.error.message)) return null;
    throw top.error;
  }
  const root = chomp(top.output);

  async function git(args: string[], options?: GitOptions): Promise<Buffer> {
    const { output, error } = await attempt(root, args, options);
    if (error) throw error;
    return output;
  }
  const text = async (args: string[], options?: GitOptions): Promise<string> => chomp(await git(args, options));

  const [gitFolder, keys] = await Promise.all([
    text(['rev-parse', '--absolute-git-dir']),
    text(['config', '--list', '--name-only', '--show-scope']),
  ]);
  // Since 2.54 hooks can also be declared in the config, where core.hooksPath does not reach them.
  for (const [, hook] of keys.matchAll(/^\w+\t(hook\..+)\.event$/gm)) flags.push('-c', `${hook}.enabled=false`);
  // A confined agent can write this file. Only a linked worktree has one, which leads to the repository around it.
  const shared = await readFile(`${gitFolder}/commondir`, 'utf8').catch(() => null);
  const isLinked =
    basename(dirname(gitFolder)) === 'worktrees' &&
    resolve(gitFolder, shared?.trim() ?? '') === resolve(gitFolder, '../..');
  if (shared !== null && !isLinked)
    throw new Error(
      `${gitFolder}/commondir leads git to another folder's config. Look into that before you run git here`,
    );
  return {
    root,
    indexFile: `${gitFolder}/index`,
    definesFilters: /^(local|worktree)\tfilter\./m.test(keys),
    git,
    text,
  };
}

/**
 * The repository at a folder inside a workspace. An agent may have made it, and aiq's git is in no sandbox, so one whose
 * config would have git run a program is not opened.
 */
export async function openInner(folder: string, env: Env): Promise<Repository | null> {
  const inner = await openRepository(folder, env).catch(() => null);
  return inner?.root === folder && !inner.definesFilters ? inner : null;
}

/** The commit that a name stands for. Null if there is none, as on a branch that has no commit yet. */
export async function commitOf(repository: Repository, name: string): Promise<string | null> {
  return (await repository.text(['rev-list', '--max-count=1', '--ignore-missing', name, '--'])) || null;
}

export const headOf = (repository: Repository): Promise<string | null> => commitOf(repository, 'HEAD');

/** Null where HEAD is detached. */
export const branchOf = async (repository: Repository): Promise<string | null> =>
  (await repository.text(['branch', '--show-current'])) || null;

/** The place of one of git's own files. */
export const gitPath = async (repository: Repository, name: string): Promise<string> =>
  resolve(repository.root, await repository.text(['rev-parse', '--git-path', name]));

/** For aiq's own commits and reflog entries, which must not depend on the user's having set a name. */
export const IDENTITY = {
  GIT_AUTHOR_NAME: 'aiq',
  GIT_AUTHOR_EMAIL: 'aiq@localhost',
  GIT_COMMITTER_NAME: 'aiq',
  GIT_COMMITTER_EMAIL: 'aiq@localhost',
};

/** The same repository, with these options for every command. */
export function withOptions(repository: Repository, usual: GitOptions): Repository {
  const merged = (options?: GitOptions) => ({ ...usual, ...options, env: { ...usual.env, ...options?.env } });
  return {
    ...repository,
    git: (args, options) => repository.git(args, merged(options)),
    text: (args, options) => repository.text(args, merged(options)),
  };
}
