import type { Env } from '@aiq/os/env';
import { readable } from './names.ts';
import { readPoint, secretsAt } from './point.ts';
import { commitOf, headOf, openRepository, type Repository } from './repository.ts';
import { openNested } from './restore-points.ts';
import { withOwnObjects } from './scratch.ts';
import { snapshot } from './snapshot.ts';

type Point = { commit: string; head: string | null; ref?: string };
export type Commit = { id: string; subject: string };
export type FileChange = {
  path: string;
  change: 'added' | 'modified' | 'deleted';
  /** Lines; both are 0 for a binary file. */
  added: number;
  deleted: number;
  test: boolean;
};
export type Changes = { commits: Commit[]; files: FileChange[] };

/** Far more than a night's work; only checking out an unrelated branch gives more. */
const MAX_COMMITS = 1000;
/** Enough for a successor to find its bearings, at a few hundred tokens. */
const SUMMARY = { commits: 5, statusLines: 40, lineLength: 200 };

const TEST_PATHS = [
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|cypress|testdata)\//i,
  /(^|\/)(test_[^/]+|conftest\.py|tests?\.\w+)$/,
  /[._-](tests?|spec|unittest|cy|SUITE)\.(?!ya?ml$|json$|md$)\w+$/,
  /(Tests?|Spec|[a-z]IT)\.(java|kt|scala|groovy|cs|fs|swift|m|php|hs|cpp)$/,
  /[\w.]Tests?\//,
  /\.(bats|feature|snap|t)$/,
];

export const isTestFile = (path: string): boolean => TEST_PATHS.some((pattern) => pattern.test(path));

/** The newest commits of a range, newest first. */
export async function commitsIn(repository: Repository, range: string[], count: number): Promise<Commit[]> {
  const log = await repository.text(['rev-list', `--max-count=${count}`, '--format=>%H %s', ...range, '--']);
  return [...log.matchAll(/^>(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({ id, subject }));
}

export async function filesBetween(repository: Repository, from: string, to: string): Promise<FileChange[]> {
  const diff = (format: string) => repository.text(['diff-tree', '-r', '-z', '--no-renames', format, from, to, '--']);
  const [statuses, counts] = await Promise.all([diff('--name-status'), diff('--numstat')]);
  // Both list the same files in the same order; the first has two fields a file.
  const fields = statuses.split('\0');
  return counts
    .split('\0')
    .slice(0, -1)
    .map((count, index) => {
      const [added, deleted] = count.split('\t');
      const [status, path = ''] = fields.slice(2 * index, 2 * index + 2);
      const change = status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified';
      return { path, change, added: Number(added) || 0, deleted: Number(deleted) || 0, test: isTestFile(path) };
    });
}

export interface Span {
  workspace: string;
  env: Env;
  from: Point;
  /** The working tree now, if left out. */
  to?: Point | undefined;
}

/** Gives `job` the two trees to compare, and the files that `from` does not hold. Stores nothing in the repository. */
async function compare<T>(
  repository: Repository,
  { from, to }: Span,
  job: (repository: Repository, from: string, to: string, unsaved: string[]) => Promise<T>,
): Promise<T> {
  const start = await readPoint(repository, from.commit);
  const skip = start?.skipped ?? [];
  if (to) return job(repository, from.commit, to.commit, skip);
  return withOwnObjects(repository, async (scratch) => {
    const { files } = await snapshot(scratch, { ignoredEarlier: secretsAt(start), skip });
    return job(scratch, from.commit, files.tree, skip);
  });
}

/** The commits (oldest first) and changed files of a span. `left` are the tips of other branches that it worked on. */
export async function changesBetween(span: Span, left?: { tips: string[]; since: number }): Promise<Changes> {
  const repository = await openRepository(span.workspace, span.env);
  if (!repository) return { commits: [], files: [] };
  const head = span.to ? span.to.head : await headOf(repository);
  const tips = [...(head ? [head] : []), ...(left?.tips ?? [])];
  // Another branch brings older commits of its own.
  const bounds = [
    ...(span.from.head ? [`^${span.from.head}`] : []),
    ...(left ? [`--since=@${Math.floor(left.since / 1000)}`] : []),
  ];
  const [commits, files] = await Promise.all([
    tips.length > 0 ? commitsIn(repository, [...tips, ...bounds], MAX_COMMITS) : [],
    compare(repository, span, async (scratch, from, to, unsaved) => {
      const unknown = new Set(unsaved.map(readable));
      return (await filesBetween(scratch, from, to)).filter(({ path }) => !unknown.has(path));
    }),
  ]);
  return { commits: commits.reverse(), files };
}

/** What a span did to one file, as the hunks of a patch. Empty for a file that is binary or did not change. */
export async function hunksOf(span: Span, path: string): Promise<string> {
  const repository = await openRepository(span.workspace, span.env);
  if (!repository) return '';
  const patch = await compare(repository, span, (scratch, from, to) =>
    scratch.text(['diff-tree', '-r', '--no-renames', '--patch', from, to, '--', `:(literal)${path}`]),
  );
  return /^@@ .*/ms.exec(patch)?.[0] ?? '';
}

async function patchIn(repository: Repository, span: Span, prefix: string): Promise<string> {
  const { from, env } = span;
  const diff = [
    'diff-tree',
    '-r',
    '--find-renames',
    '--stat=200',
    '--patch',
    '--irreversible-delete',
    `--src-prefix=a/${prefix}`,
    `--dst-prefix=b/${prefix}`,
  ];
  const patches = [
    await compare(repository, span, (scratch, before, after) => scratch.text([...diff, before, after, '--'])),
  ];
  const { ref = '' } = from;
  for (const name of (ref && (await readPoint(repository, ref))?.nested) || []) {
    const nested = await openNested(repository, name, env);
    if (nested && (await commitOf(nested, ref)))
      patches.push(await patchIn(nested, { ...span, from: { ...from, commit: ref } }, prefix + readable(name)));
  }
  return patches.filter(Boolean).join('\n');
}

/** The changes since a point as a patch, after a list of its files. It includes nested repositories. Null outside git. */
export async function patchSince(span: Omit<Span, 'to'>): Promise<string | null> {
  const repository = await openRepository(span.workspace, span.env);
  return repository && patchIn(repository, span, '');
}

/** The branch, the last commits and what is uncommitted, as plain text. Null outside git. */
export async function treeSummary(workspace: string, env: Env): Promise<string | null> {
  const repository = await openRepository(workspace, env);
  if (!repository) return null;
  const [status, commits] = await Promise.all([
    repository.text(['status', '--porcelain', '--branch', '--untracked-files=normal', '--ignore-submodules=dirty']),
    commitsIn(repository, ['--ignore-missing', 'HEAD'], SUMMARY.commits),
  ]);
  const [branch = '', ...entries] = status.split('\n');
  const hidden = entries.length - SUMMARY.statusLines;
  return [
    branch.replace('##', 'Branch:'),
    ...(commits.length > 0 ? ['Last commits:'] : []),
    ...commits.map(({ id, subject }) => `${id.slice(0, 10)} ${subject}`),
    entries.length > 0 ? 'Uncommitted:' : 'Nothing is uncommitted.',
    ...entries.slice(0, SUMMARY.statusLines),
    ...(hidden > 0 ? [`and ${hidden} more`] : []),
  ]
    .map((line) => line.slice(0, SUMMARY.lineLength))
    .join('\n');
}
