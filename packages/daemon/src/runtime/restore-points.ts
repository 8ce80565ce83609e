/** Saves the restore points of sessions and tasks, and returns to them. */

import type { Undone } from '@aiq/api/operations';
import { messageOf, UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import type { Db } from '@aiq/store/database';
import { addRestorePoint, restorePointsOf, startPointOf } from '@aiq/store/history';
import { saveRestorePoint } from '@aiq/workspace/git/restore-points';
import { openForUndo, returnTo } from '@aiq/workspace/git/undo';
import { createLanes } from './lanes.ts';
import type { Log } from './log.ts';

export interface PointPlace {
  /** The session or the task. */
  owner: string;
  workspace: string;
  /** The checkout that keeps the points once the workspace, its worktree, is gone. */
  checkout?: string | undefined;
  env: Env;
}

/** An agent that acted during one of these could destroy what it is about to save. */
const BEFORE_WORK = ['start', 'resumed'];
/** Enough to see what kind of thing is left out. */
const MOST_NAMES = 100;

export type RestorePoints = ReturnType<typeof createRestorePoints>;

export function createRestorePoints(db: Db, log: Log) {
  const unsaved = new Map<string, string>();
  const [order, barrier] = [createLanes(), createLanes()];

  function inTurn<T>(workspace: string, holdsWork: boolean, job: () => Promise<T>): Promise<T> {
    const done = order.inTurn(workspace, job);
    if (holdsWork) barrier.inTurn(workspace, () => done).catch(() => {});
    return done;
  }

  async function save({ owner, workspace, checkout, env }: PointPlace, label: string, n?: number, returnsTo?: string) {
    const points = restorePointsOf(db, owner);
    const number = n ?? (points.at(-1)?.n ?? 0) + 1;
    if (points.some((point) => point.n === number)) return null;
    const [ref, at, previous] = [`refs/aiq/${owner}/${number}`, Date.now(), points.at(-1)?.ref];
    const saved = await saveRestorePoint({
      workspace,
      ref,
      message: `aiq restore point: ${label}`,
      env,
      previous,
      returnsTo,
    });
    const point = saved && {
      n: number,
      at,
      label,
      ref,
      ...saved,
      skipped: saved.skipped.slice(0, MOST_NAMES),
      exposed: saved.exposed.slice(0, MOST_NAMES),
    };
    if (point) addRestorePoint(db, owner, checkout ?? workspace, point);
    return point;
  }

  async function undo(place: PointPlace, to: number | null, begin: () => number | undefined): Promise<Undone> {
    const { owner, workspace, env } = place;
    const points = restorePointsOf(db, owner);
    const target = to === null ? startPointOf(points) : points.find(({ n }) => n === to);
    const known =
      points.length > 0 ? `It has ${points.map(({ n, label }) => `${n} (${label})`).join(', ')}.` : 'It has none.';
    if (!target) throw new UserError(`${owner} has no restore point ${to ?? 'from its start'}. ${known}`);
    const repository = await openForUndo(workspace, env, target.ref);
    const present = await save(place, 'before undo', begin(), target.ref);
    if (!present) throw new UserError(`Nothing was undone, since ${workspace} could not be saved first.`);
    try {
      const rest = await returnTo(repository, { present: present.ref, target: target.ref }, env);
      if (!rest) throw new Error('another git command got in between');
      return {
        to: target.n,
        label: target.label,
        saved: present.n,
        left_alone: rest.leftAlone,
        gone: rest.gone,
        notes: rest.notes,
      };
    } catch (error) {
      throw new UserError(
        `The undo stopped: ${messageOf(error)}. Restore point ${present.n} has all that was there before.`,
      );
    }
  }

  return {
    /** Saves point `n` once, or else the next one. Outside git it does nothing. Throws only where work must wait for it. */
    async take(place: PointPlace, label: string, n?: number): Promise<void> {
      const { owner, workspace } = place;
      const holdsWork = BEFORE_WORK.includes(label);
      await inTurn(workspace, holdsWork, async () => {
        try {
          await save(place, label, n);
          if (holdsWork) unsaved.delete(owner);
        } catch (err) {
          if (!holdsWork) return log.warn({ err, owner }, 'could not save a restore point');
          unsaved.set(owner, `the work so far could not be saved first: ${messageOf(err)}`);
          throw new Error(unsaved.get(owner));
        }
      });
    },

    /** Why the point that the owner's agent must wait for is not saved, if that is so. */
    problem: (owner: string): string | undefined => unsaved.get(owner),

    /** Returns to point `to`, or to the start. `begin` may refuse, and gives the number under which the present is saved. */
    undo: (place: PointPlace, to: number | null, begin: () => number | undefined): Promise<Undone> =>
      inTurn(place.workspace, true, () => undo(place, to, begin)),

    /** Resolves once an agent or a check may touch the workspace. */
    ready: barrier.settled,
    /** Runs `job` once the points that were asked for so far are saved. No agent starts meanwhile. */
    after: <T>(workspace: string, job: () => Promise<T>): Promise<T> => inTurn(workspace, true, job),
  };
}
