import { DAY, HOUR } from '@aiq/core/time';
import { deleteRestorePoints, pruneHistory, workspacesWithPointsBefore } from '@aiq/store/history';
import type { Services } from './daemon.ts';
import { expireRestorePoints } from './git/restore-points.ts';

const RESTORE_POINT_LIFE_MS = 30 * DAY;
/** A year and a margin, so that last year's report can still be read. */
const HISTORY_LIFE_MS = 400 * DAY;

async function tidy({ pool: { db }, log, userEnv }: Services): Promise<void> {
  pruneHistory(db, Date.now() - HISTORY_LIFE_MS);
  const before = Date.now() - RESTORE_POINT_LIFE_MS;
  for (const workspace of workspacesWithPointsBefore(db, before)) {
    await expireRestorePoints(workspace, userEnv, before).catch((err) =>
      log.warn({ err }, 'could not expire restore points'),
    );
    deleteRestorePoints(db, workspace, before);
  }
}

export function startHousekeeping(services: Services): void {
  let last = 0;
  services.events.on('pulse', () => {
    if (Math.abs(Date.now() - last) < 6 * HOUR) return;
    last = Date.now();
    tidy(services).catch((err) => services.log.warn({ err }, 'could not tidy up'));
  });
}
