/** Finds the ways in which an agent may have made its check pass without doing the work. */

import { readFile } from 'node:fs/promises';
import { basename, dirname, join, normalize, relative } from 'node:path';
import { count } from '@aiq/core/text';
import type { Env } from '@aiq/os/env';
import type { FileChange } from './git/changes.ts';
import { changesBetween } from './git/changes.ts';
import type { Repository } from './git/repository.ts';
import { openRepository } from './git/repository.ts';

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const INTERPRETER = /^((ba|z|da)?sh|node|python[\d.]*|ruby|perl|deno|tsx|source|\.)$/;

/** The files that define what each program does. */
const DEFINITIONS: Record<string, RegExp> = {
  make: /^(GNUm|[Mm])akefile$/,
  just: /^[Jj]ustfile$/,
  vitest: /^vite(st)?\.(config|workspace)\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc/,
  playwright: /^playwright\.config\./,
  tsc: /^tsconfig.*\.json$/,
  eslint: /^(eslint\.config\.|\.eslint)/,
  pytest: /^(pytest\.ini|conftest\.py)$/,
  tox: /^tox\.ini$/,
  rake: /^Rakefile$/,
};

/** The words of each command of a shell line, with the folder that an earlier `cd` has led to. */
function commandsOf(line: string, from: string): { dir: string; words: string[] }[] {
  let dir = from;
  return line.split(/[;&|\n()]+/).map((part) => {
    const words = part
      .replace(/['"]/g, '')
      .split(/\s+/)
      .filter((word) => word && !/^(\w+=|-|npx$|exec$|env$|time$)/.test(word));
    if (words[0] === 'cd') dir = join(dir, words[1] ?? '');
    return { dir, words };
  });
}

interface Comparison {
  /** The paths of the files that were there at the start and have been changed or deleted. */
  touched: string[];
  added: string[];
  read(path: string, when: 'before' | 'after'): Promise<string>;
}

async function editedDefinitions(
  line: string,
  from: string,
  files: Comparison,
  seen = new Set<string>(),
): Promise<string[]> {
  const found: string[] = [];
  for (const { dir, words } of commandsOf(line, from)) {
    const [program = '', ...args] = words;
    const scripts = [program, ...(INTERPRETER.test(basename(program)) ? args.slice(0, 1) : [])].map((word) =>
      normalize(join(dir, word)),
    );
    const defines = (path: string) =>
      dirname(path) === normalize(dir) &&
      words.slice(0, 3).some((word) => Object.hasOwn(DEFINITIONS, word) && DEFINITIONS[word]?.test(basename(path)));
    found.push(
      ...files.touched.filter((path) => scripts.includes(path) || defines(path)),
      ...files.added.filter(defines),
    );
    if (!PACKAGE_MANAGER.test(program)) continue;
    const manifest = join(dir, 'package.json');
    const [before, after] = await Promise.all(
      (['before', 'after'] as const).map(async (when) => scriptsIn(await files.read(manifest, when))),
    );
    const name = args.find((word) => !/^run(-script)?$/.test(word))?.replace(/^t$/, 'test') ?? '';
    for (const script of [`pre${name}`, name, `post${name}`].filter((key) => !seen.has(`${manifest} ${key}`))) {
      seen.add(`${manifest} ${script}`);
      const old = before?.[script];
      if (typeof old !== 'string') continue;
      if (old !== after?.[script]) found.push(`the "${script}" script in ${manifest}`);
      found.push(...(await editedDefinitions(old, dir, files, seen)));
    }
  }
  return [...new Set(found)];
}

function scriptsIn(manifest: string): Record<string, unknown> {
  try {
    return JSON.parse(manifest.trim()).scripts ?? {};
  } catch {
    return {};
  }
}

/** A test that is ported keeps its name, or gets another ending. One that is switched off gets a further ending. */
const stemOf = (path: string): string =>
  basename(path)
    .replace(/\.[^.]*$/, '')
    .replace(/\.(test|spec)$/, '');

/** Phrases for the user. `files` are the changes from the commit `before` to the working tree. */
export async function cautionsIn(
  repository: Repository,
  before: string,
  files: FileChange[],
  workspace: string,
  check: string | null,
): Promise<string[]> {
  const added = new Set(files.flatMap(({ path, change, test }) => (test && change === 'added' ? [stemOf(path)] : [])));
  const deleted = files.filter(({ path, change, test }) => test && change === 'deleted' && !added.has(stemOf(path)));
  const comparison: Comparison = {
    touched: files.flatMap(({ path, change }) => (change === 'added' ? [] : [path])),
    added: files.flatMap(({ path, change }) => (change === 'added' ? [path] : [])),
    read: (path, when) =>
      (when === 'before'
        ? repository.text(['cat-file', 'blob', `${before}:${path}`])
        : readFile(join(repository.root, path), 'utf8')
      ).catch(() => ''),
  };
  const edited =
    check === null ? [] : await editedDefinitions(check, relative(repository.root, workspace) || '.', comparison);
  const names =
    deleted
      .slice(0, 3)
      .map(({ path }) => path)
      .join(', ') + (deleted.length > 3 ? ', …' : '');
  return [
    ...(deleted.length > 0
      ? [`${count(deleted.length, 'test file')} ${deleted.length > 1 ? 'were' : 'was'} deleted (${names})`]
      : []),
    ...(edited.length > 0 ? [`the check's own definition was edited (${edited.join(', ')})`] : []),
  ];
}

/** `start` is the restore point at the start of the job. */
export async function cautionsSince(
  start: { commit: string; head: string | null },
  workspace: string,
  env: Env,
  check: string | null,
): Promise<string[]> {
  const repository = await openRepository(workspace, env);
  if (!repository) return [];
  const { files } = await changesBetween({ workspace, env, from: start });
  return cautionsIn(repository, start.commit, files, workspace, check);
}
