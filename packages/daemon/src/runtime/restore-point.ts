import type { Env } from '@aiq/os/env';
import { addRestorePoint, restorePointsOf } from '@aiq/store/history';
import { saveRestorePoint } from '@aiq/workspace/git/restore-points';
import type { Services } from './services.ts';

/** Saves the working tree as restore point `n` of a session or a task, once. Outside git it does nothing. */
export async function takeRestorePoint(
  { pool: { db } }: Services,
  { owner, workspace, env, n, label }: { owner: string; workspace: string; env: Env; n: number; label: string },
): Promise<void> {
  if (restorePointsOf(db, owner).some((point) => point.n === n)) return;
  const ref = `refs/aiq/${owner}/${n}`;
  const at = Date.now();
  const saved = await saveRestorePoint({ workspace, ref, message: `aiq restore point: ${label}`, env });
  if (saved)
    addRestorePoint(db, owner, workspace, {
      n,
      at,
      label,
      ref,
      commit: saved.commit,
      head: saved.head,
      skipped: saved.skipped,
    });
}
