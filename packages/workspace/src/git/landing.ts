/** What git does to land a batch's items: it puts their commits in a row, and moves the branch. */

import type { Applied } from '@aiq/core/batch/protocol';
import { applyChange } from './item-work.ts';
import type { Repository } from './repository.ts';

async function pick(worktree: Repository, commit: string, onto: string): Promise<Applied> {
  if ((await applyChange(worktree, commit)).length > 0) {
    await worktree.git(['reset', '--quiet', '--hard', onto]);
    return 'conflict';
  }
  const [tree, facts] = await Promise.all([
    worktree.text(['write-tree']),
    worktree.text(['rev-list', '--no-walk=unsorted', '--format=%T%n%B%x00', commit, onto]),
  ]);
  const [own, other] = [...facts.matchAll(/^commit \w+\n(\w+)\n([^\0]*)\0/gm)];
  if (tree === other?.[1]) return 'empty';
  return { commit: await worktree.text(['commit-tree', '--no-gpg-sign', '-p', onto, tree], { input: own?.[2] ?? '' }) };
}

/** `worktree` must be at `onto`, and ends at the last commit that could be made. */
export async function applyInRow(worktree: Repository, onto: string, commits: string[]): Promise<Applied[]> {
  const applied: Applied[] = [];
  let tip = onto;
  for (const commit of commits) {
    const fate = await pick(worktree, commit, tip);
    if (typeof fate === 'object') tip = fate.commit;
    applied.push(fate);
  }
  await worktree.git(['update-ref', '--no-deref', 'HEAD', tip]);
  return applied;
}

/** The branch's commit, and the worktree that has it checked out. */
async function lookAt(repository: Repository, ref: string): Promise<[string, string]> {
  const [commit = '', where = ''] = (
    await repository.text(['for-each-ref', '--format=%(objectname)%00%(worktreepath)', ref])
  ).split('\0');
  return [commit, where];
}

interface Move {
  branch: string;
  /** Always holds the work, whatever the user does to the branch. */
  tipRef: string;
  from: string;
  to: string;
}

/** Gives the reason if the branch is the user's now, and so stays where it is. */
export async function moveBranch(repository: Repository, { branch, tipRef, from, to }: Move): Promise<string | null> {
  const ref = `refs/heads/${branch}`;
  const [now, where] = await lookAt(repository, ref);
  const moves = now !== to && (now === '' || (now === from && where === ''));
  const input = `update ${tipRef} ${to}\n${moves ? (now ? `update ${ref} ${to} ${now}\n` : `create ${ref} ${to}\n`) : ''}`;
  await repository.git(['update-ref', '-m', 'aiq batch', '--no-deref', '--stdin'], { input });
  if (moves || now === to) return null;
  const why = now === from ? `it is checked out in ${where}` : 'someone else has moved it';
  return `The branch ${branch} lacks the latest items, since ${why}. ${tipRef} has them all.`;
}

export async function deleteRefs(repository: Repository, refs: string[]): Promise<void> {
  if (refs.length > 0)
    await repository.git(['update-ref', '--no-deref', '--stdin'], {
      input: refs.map((ref) => `delete ${ref}\n`).join(''),
    });
}

/** Deletes a branch on which nothing has happened. */
export async function dropUnusedBranch(repository: Repository, branch: string, base: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const [now, where] = await lookAt(repository, ref);
  if (now === base && where === '') await repository.git(['update-ref', '-d', ref, base]);
}
