/** Keeps a task's checkpoint in its workspace, out of git and never over a file that aiq did not write. */

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKPOINT_MARK, checkpointFile } from '@aiq/core/task/checkpoint';
import type { Task } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import writeFileAtomic from 'write-file-atomic';
import { exclude } from './git/exclude.ts';
import { openRepository } from './git/repository.ts';
import { makeNotesDir, readNote } from './notes.ts';

const NAME = 'AUTOWORK_CHECKPOINT.md';

const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const isOurs = (path: string): boolean => readNote(path, 256)?.text.startsWith(CHECKPOINT_MARK) ?? false;

/** Has git ignore the name. False if git tracks such a file, as where the user has only just deleted theirs. */
async function keepOutOfGit(workspace: string, env: Env): Promise<boolean> {
  const repository = await openRepository(workspace, env);
  if (!repository) return true;
  if (await repository.text(['ls-files', '--', NAME])) return false;
  await exclude(repository, `/${NAME}`);
  return true;
}

/** Returns a function that writes a task's checkpoint and gives its path: in `.aiq/` where the usual name is taken. */
export function checkpointWriter(): (task: Task, env: Env) => Promise<string> {
  const excluded = new Map<string, boolean>();
  return async (task, env) => {
    const { id, workspace } = task;
    const usual = join(workspace, NAME);
    const isFree = () => !exists(usual) || isOurs(usual);
    if (isFree() && !(excluded.has(workspace) && exists(usual)))
      excluded.set(workspace, await keepOutOfGit(workspace, env));
    const path = isFree() && excluded.get(workspace) ? usual : join(makeNotesDir(workspace), `checkpoint-${id}.md`);
    if (exists(path) && !isOurs(path)) throw new Error(`${path} is in the way of the checkpoint`);
    writeFileAtomic.sync(path, checkpointFile(task), { fsync: false });
    return path;
  };
}
