/** What a session did to its working tree, and the way back. */
import { existsSync } from 'node:fs';
import { messageOf } from '@aiq/core/errors';
import type { Entry } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import { iso } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { Dated, RestorePoint } from '@aiq/store/history';
import { startPointOf } from '@aiq/store/history';
import type { SessionSpec } from '@aiq/store/sessions';
import { changesBetween, hunksOf } from '@aiq/workspace/git/changes';
import type { Repository } from '@aiq/workspace/git/repository';
import { branchOf, openRepository } from '@aiq/workspace/git/repository';
import { switchesBetween } from '@aiq/workspace/git/switches';
import { uncommittedIn } from '@aiq/workspace/git/worktrees';
import { quote } from 'shlex';
import type { GitReport, ReportedPoint } from './report.ts';

export interface Night {
  session: Session;
  worktree: SessionSpec['worktree'];
  history: Dated<Entry>[];
  points: RestorePoint[];
}

const gitIn = (folder: string): string => `git -C ${quote(folder)}`;

function reported(id: string, folder: string, points: RestorePoint[]): ReportedPoint[] {
  return points.map(({ n, at, label, ref, commit, skipped, head }, index) => {
    const before = startPointOf(points.slice(0, index))?.ref ?? head;
    const inspect = `${gitIn(folder)} ${before ? `diff ${before} ${ref}` : `ls-tree -r ${ref}`}`;
    return { n, at: iso(at), label, ref, commit, skipped, inspect, restore: `aiq long undo ${id} --to ${n}` };
  });
}

/** The last undo, unless an agent has been put to work since. */
function standingUndo(history: Dated<Entry>[]) {
  const last = history.findLast(
    ({ entry }) => entry.type === 'undone' || (entry.type === 'state' && entry.state === 'working'),
  );
  return last?.entry.type === 'undone' ? last.entry : null;
}

/** Where the session's work ends, so that the user's later edits do not pass for it. None means the tree as it is now. */
function lastPoint({ session, history }: Night, points: RestorePoint[]): RestorePoint | undefined {
  const { verdict, endedAt, counters } = session;
  const lastWork = history.findLast(({ entry }) => entry.type === 'state' && entry.state === 'working')?.at ?? 0;
  const isSaved = points.at(-1)?.n === counters.restorePoints;
  const labels = [verdict.halt?.kind.replace('-', ' '), endedAt !== null && 'end', 'before undo'];
  const since = points.filter(({ at }) => at >= lastWork);
  return since.find(({ label }) => labels.includes(label)) ?? (isSaved && endedAt !== null ? points.at(-1) : undefined);
}

/** The same, from `from` on. The checkout stands in for a worktree that is gone, and has only its refs. */
const endOfChanges = (night: Night, workspace: string, points: RestorePoint[], from: RestorePoint) =>
  lastPoint(night, points.slice(points.indexOf(from))) ??
  (workspace === night.session.workspace ? undefined : points.at(-1));

async function mergeCommand({ session, worktree, points }: Night, own: Repository | null): Promise<string | null> {
  if (!worktree) return null;
  const [here, branch] = [
    gitIn(session.workspace),
    own ? await branchOf(own) : (points.at(-1)?.branch ?? worktree.branch),
  ];
  const { work = [], placeholders = [] } = own ? await uncommittedIn(own) : {};
  const add = [`${here} add -A`, ...placeholders.map((name) => quote(`:!${name}`))].join(' ');
  const commit = work.length > 0 ? [add, `${here} commit -m 'Work of session ${session.id}'`] : [];
  const source = branch ? quote(branch) : `"$(${here} rev-parse HEAD)"`;
  return [...commit, `${gitIn(worktree.checkout)} merge ${source}`].join(' && ');
}

const without = (problem: string): GitReport => ({
  changes: null,
  restore_points: [],
  git: null,
  git_problem: problem,
});

async function readNight(night: Night, workspace: string, env: Env): Promise<GitReport> {
  const { id } = night.session;
  const repository = await openRepository(workspace, env);
  if (!repository) return without('The workspace is not a git checkout, so there are no restore points.');
  const refs = await repository.text(['for-each-ref', '--format=%(refname)', `refs/aiq/${id}/`]);
  const points = night.points.filter(({ ref }) => refs.split('\n').includes(ref));
  if (points.length === 0) return without('There are no restore points: none was saved yet, or they have expired.');
  const restore_points = reported(id, night.worktree?.checkout ?? workspace, points);
  const from = startPointOf(night.points);
  if (!from || !points.includes(from))
    return { ...without('The restore point of the start is missing, so the changes cannot be told.'), restore_points };

  const own = workspace === night.session.workspace ? repository : null;
  const to = endOfChanges(night, workspace, points, from);
  const switches = own ? await switchesBetween(own, from, to?.at ?? Infinity) : [];
  if (switches.length === 0 && from.branch && to?.branch && to.branch !== from.branch)
    switches.push({ at: to.at, from: from.branch, to: to.branch, tip: null });
  const left = switches.length > 0 ? { tips: switches.flatMap(({ tip }) => tip ?? []), since: from.at } : undefined;
  const { commits, files } = await changesBetween({ workspace, env, from, to }, left);
  const changes = {
    commits,
    files,
    added: files.reduce((sum, { added }) => sum + added, 0),
    deleted: files.reduce((sum, { deleted }) => sum + deleted, 0),
    flagged_tests: files.filter(({ test, change }) => test && change !== 'added').map(({ path }) => path),
  };
  const git = {
    branch: to?.branch === undefined ? await branchOf(repository) : to.branch,
    start_commit: from.head,
    // git cannot compare a point with untracked files, so until the next point those are only listed.
    diff: to
      ? `${gitIn(night.worktree?.checkout ?? workspace)} diff ${from.ref} ${to.ref}`
      : `${gitIn(workspace)} diff ${from.head ?? '--cached'} && ${gitIn(workspace)} status --short`,
    exposed: to?.exposed ?? [],
    undo: `aiq long undo ${id}`,
    merge: await mergeCommand(night, own),
    switches: switches.map(({ at, from, to }) => ({ at: iso(at), from, to })),
    undone_to: standingUndo(night.history)?.to ?? null,
  };
  return { changes, restore_points, git, git_problem: null };
}

const folderOf = ({ session, worktree }: Night): string | undefined =>
  [session.workspace, worktree?.checkout].find((folder) => folder && existsSync(folder));

/** What the session did to one of the files in its report's `changes`. */
export async function fileHunks(night: Night, path: string, env: Env): Promise<string> {
  const [workspace, from] = [folderOf(night), startPointOf(night.points)];
  if (!workspace || !from) return '';
  return hunksOf({ workspace, env, from, to: endOfChanges(night, workspace, night.points, from) }, path);
}

export async function gitReport(night: Night, env: Env): Promise<GitReport> {
  const workspace = folderOf(night);
  if (!workspace) return without('The workspace is gone, and its restore points with it.');
  return readNight(night, workspace, env).catch((error) => without(`Could not read the changes: ${messageOf(error)}`));
}
