/** Puts HEAD and the branches where a restore point had them. */

import { rm, writeFile } from 'node:fs/promises';
import type { Point } from './point.ts';
import { branchesAt } from './point.ts';
import type { Repository } from './repository.ts';
import { commitOf, gitPath, IDENTITY } from './repository.ts';

/** Whether a branch that went from `tip` to `to` would lose a commit that a remote has. */
async function dropsPushed(repository: Repository, tip: string, to: string | null): Promise<boolean> {
  const count = (...more: string[]) =>
    repository.text(['rev-list', '--count', tip, ...(to ? [`^${to}`] : []), ...more, '--']);
  const [all, unpushed] = await Promise.all([count(), count('--not', '--remotes')]);
  return all !== unpushed;
}

/** Gives a sentence for each branch that is not where the point had it, or that the work has left behind. */
export async function restoreBranches(repository: Repository, present: Point, saved: Point): Promise<string[]> {
  const target = saved.branch === undefined ? { ...saved, branch: present.branch } : saved;
  const write = (command: string, ...args: string[]) =>
    repository.git([command, '-m', 'aiq undo', ...args], { env: IDENTITY });
  const notes: string[] = [];
  let followsBranch = true;
  for (const [name, to] of branchesAt(target)) {
    const ref = `refs/heads/${name}`;
    const tip = await commitOf(repository, ref);
    const elsewhere =
      name !== present.branch && (await repository.text(['for-each-ref', '--format=%(worktreepath)', ref]));
    if (elsewhere) {
      followsBranch &&= name !== target.branch;
      notes.push(`The branch ${name} stays as it is, since it is checked out in ${elsewhere}.`);
    } else if (tip && tip !== to && (await dropsPushed(repository, tip, to)))
      notes.push(
        `The branch ${name} keeps its commits, since some have been pushed. \`git commit\` records their reversal.`,
      );
    else if (tip !== to) await write('update-ref', ...(to ? [ref, to] : ['-d', ref]), tip ?? '');
  }
  if (!target.branch) await write('update-ref', '--no-deref', 'HEAD', target.head ?? 'HEAD');
  else if (followsBranch && target.branch !== present.branch)
    await write('symbolic-ref', 'HEAD', `refs/heads/${target.branch}`);
  const isLeft = followsBranch && present.branch && !branchesAt(target).some(([name]) => name === present.branch);
  if (isLeft) notes.push(`The branch ${present.branch} is no longer checked out, and keeps its commits.`);

  const mergeFile = await gitPath(repository, 'MERGE_HEAD');
  await (target.merging.length > 0
    ? writeFile(mergeFile, `${target.merging.join('\n')}\n`)
    : rm(mergeFile, { force: true }));
  return notes;
}
