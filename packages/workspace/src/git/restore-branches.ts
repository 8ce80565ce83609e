/** Puts HEAD and the branches where a restore point had them. */

import { rm, writeFile } from 'node:fs/promises';
import { count } from '@aiq/core/text';
import { commitsIn } from './changes.ts';
import type { Point } from './point.ts';
import { branchesAt } from './point.ts';
import type { Repository } from './repository.ts';
import { commitOf, gitPath, IDENTITY } from './repository.ts';

const REFLOG = 'aiq undo';
const MOST_LISTED = 10;

/** In a clone of one branch, git keeps no record of what was pushed to another. */
async function isPushedUnseen(repository: Repository, name: string): Promise<boolean> {
  const [remote, upstream] = await Promise.all([
    repository.text(['config', '--default', '.', `branch.${name}.remote`]),
    repository.text(['for-each-ref', '--format=%(upstream)', `refs/heads/${name}`]),
  ]);
  return remote !== '.' && upstream === '';
}

/** Moves a branch unless it would lose a commit that a remote has. Gives what the user should know of it. */
async function rewind(repository: Repository, name: string, tip: string | null, to: string | null): Promise<string[]> {
  const range = tip ? [tip, ...(to ? [`^${to}`] : [])] : [];
  const countOf = async (...more: string[]) =>
    tip ? Number(await repository.text(['rev-list', '--count', ...range, ...more, '--'])) : 0;
  const [all, unpushed] = await Promise.all([countOf(), countOf('--not', '--remotes')]);
  if (all > 0 && (all !== unpushed || (await isPushedUnseen(repository, name))))
    return [
      `The branch ${name} keeps its commits, since some were pushed or pulled. \`git diff --cached\` shows how the point differs from them.`,
    ];
  const ref = `refs/heads/${name}`;
  await repository.git(['update-ref', '-m', REFLOG, ...(to ? [ref, to] : ['-d', ref]), tip ?? ''], { env: IDENTITY });
  if (all === 0) return [];
  const listed = (await commitsIn(repository, range, MOST_LISTED)).map(
    ({ id, subject }) => `\n  ${id.slice(0, 8)} ${subject}`,
  );
  return [
    `${count(all, 'commit')} left the branch ${name}, whoever made ${all > 1 ? 'them' : 'it'}:${listed.join('')}${all > MOST_LISTED ? '\n  …' : ''}`,
  ];
}

/** Gives a sentence for each branch that is not where the point had it, or that the work has left behind. */
export async function restoreBranches(repository: Repository, present: Point, saved: Point): Promise<string[]> {
  const target = saved.branch === undefined ? { ...saved, branch: present.branch } : saved;
  const write = (command: string, ...args: string[]) =>
    repository.git([command, '-m', REFLOG, ...args], { env: IDENTITY });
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
    } else if (tip !== to) notes.push(...(await rewind(repository, name, tip, to)));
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
