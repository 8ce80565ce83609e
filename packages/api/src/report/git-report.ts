/** What a session did to its working tree, and the way back. */
import { existsSync } from 'node:fs';
import { messageOf } from '@aiq/core/errors';
import type { Session } from '@aiq/core/session/state';
import type { Env } from '@aiq/os/env';
import type { RestorePoint } from '@aiq/store/history';
import { changesBetween } from '@aiq/workspace/git/changes';
import { openRepository } from '@aiq/workspace/git/repository';
import { quote } from 'shlex';
import type { GitReport, ReportedPoint } from './report.ts';
import { iso } from './timeline.ts';

/**
 * `git restore` deletes only files that the index knows, so the latest point goes into the index first. That way the
 * untracked files that the agent made go too, while a file that no point holds is never deleted. The result
 * stays staged, which lets a return to another point undo this one exactly.
 */
function restoreCommand(workspace: string, point: RestorePoint, latest: RestorePoint): string {
  const unsaved = [...new Set([...point.skipped, ...latest.skipped])].map((path) => quote(`:(exclude,literal)${path}`));
  const restore = `git restore -SWs ${point.ref} ${['.', ...unsaved].join(' ')}`;
  const steps = point === latest ? [restore] : [`git restore --overlay -Ss ${latest.ref} .`, restore];
  return [`cd ${quote(workspace)}`, ...steps].join(' && ');
}

function reported(workspace: string, points: RestorePoint[], latest: RestorePoint | undefined): ReportedPoint[] {
  return points.map((point, index) => {
    const { n, at, label, ref, commit, skipped } = point;
    const look = index === 0 ? `show ${ref}` : `diff ${points[0]?.ref} ${ref}`;
    const restore = restoreCommand(workspace, point, latest ?? point);
    return { n, at: iso(at), label, ref, commit, skipped, inspect: `git -C ${quote(workspace)} ${look}`, restore };
  });
}

/** Where the session's work ends, so that the user's later edits do not pass for it. None means the tree as it is now. */
function lastPoint(session: Session, points: RestorePoint[]): RestorePoint | undefined {
  const latest = points.at(-1);
  if (latest?.n !== session.counters.restorePoints) return undefined;
  if (session.verdict.halt?.kind === 'done') return points.findLast(({ label }) => label === 'done');
  return session.endedAt === null ? undefined : latest;
}

const without = (problem: string): GitReport => ({ changes: null, restore_points: [], git_problem: problem });

export async function gitReport(session: Session, saved: RestorePoint[], env: Env): Promise<GitReport> {
  const { workspace } = session;
  if (!existsSync(workspace)) return without('The workspace is gone, and its restore points with it.');
  try {
    const repository = await openRepository(workspace, env);
    if (!repository) return without('The workspace is not a git checkout, so there are no restore points.');
    const refs = await repository.text(['for-each-ref', '--format=%(refname)', `refs/aiq/${session.id}/`]);
    const points = saved.filter(({ ref }) => refs.split('\n').includes(ref));
    const [from] = points;
    if (!from) return without('There are no restore points: none was saved yet, or they have expired.');
    const latest = points.at(-1) ?? from;
    // git refuses to overlay a tree with no files, as after an agent deleted them all.
    const holdsFiles = (await repository.text(['ls-tree', '--name-only', latest.ref])) !== '';
    const restore_points = reported(workspace, points, holdsFiles ? latest : undefined);
    if (from.n !== 1)
      return { ...without('The first restore point is missing, so the changes cannot be told.'), restore_points };
    const { commits, files } = await changesBetween({ workspace, env, from, to: lastPoint(session, points) });
    const changes = {
      commits,
      files,
      added: files.reduce((sum, { added }) => sum + added, 0),
      deleted: files.reduce((sum, { deleted }) => sum + deleted, 0),
      flagged_tests: files.filter(({ test, change }) => test && change !== 'added').map(({ path }) => path),
    };
    return { changes, restore_points, git_problem: null };
  } catch (error) {
    return without(`Could not read the changes: ${messageOf(error)}`);
  }
}
