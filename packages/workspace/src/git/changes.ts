import type { Env } from '@aiq/os/env';
import { headOf, openRepository, type Repository } from './repository.ts';
import { snapshot } from './snapshot.ts';

type Point = { commit: string; head: string | null };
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
async function commitsIn(repository: Repository, range: string[], count: number): Promise<Commit[]> {
  const log = await repository.text(['rev-list', `--max-count=${count}`, '--format=>%H %s', ...range, '--']);
  return [...log.matchAll(/^>(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({ id, subject }));
}

async function filesBetween(repository: Repository, from: string, to: string): Promise<FileChange[]> {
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

/** The commits (oldest first) and changed files from one restore point to another, or to the working tree now. */
export async function changesBetween(o: { workspace: string; env: Env; from: Point; to?: Point }): Promise<Changes> {
  const repository = await openRepository(o.workspace, o.env);
  if (!repository) return { commits: [], files: [] };
  const to = o.to ?? { head: await headOf(repository), commit: (await snapshot(repository)).tree };
  const [commits, files] = await Promise.all([
    to.head ? commitsIn(repository, [to.head, ...(o.from.head ? [`^${o.from.head}`] : [])], MAX_COMMITS) : [],
    filesBetween(repository, o.from.commit, to.commit),
  ]);
  return { commits: commits.reverse(), files };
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
