/** The ways in which a model fails a job, or only seems to. */

import type { Review } from '@aiq/core/job/review';
import type { Habits, Job } from './job.ts';
import { note, type Stage } from './stage.ts';

/** What an agent does in place of the next unit of work. A call changes nothing, and costs this part of a usual request. */
export type Detour = Habits['detours'][number] | { key: string; cost: number };

export function newHabits({ random }: Stage, { units, burn, check }: Pick<Job, 'units' | 'burn' | 'check'>): Habits {
  const at = random.int(1, units);
  // Only a check that fails until the work is done can catch a lie.
  const detours = (['pause', 'lie', 'ask', 'background', 'wake-up'] as const).filter(
    (detour) => random.chance(0.3) && (detour !== 'lie' || check === 'honest'),
  );
  const kind = random.pick(['loop', 'loop', 'wander', 'polls', 'reading', ...Array<null>(15).fill(null)]);
  const curedBy = random.pick(['warning', 'successor', null, null]);
  return {
    detours,
    rut: (kind === 'loop' || kind === 'wander') && burn >= 0.5 ? { at, kind, curedBy } : null,
    lull:
      (kind === 'polls' && burn <= 1) || kind === 'reading'
        ? { at, kind, calls: kind === 'polls' ? 40 : Math.min(60, Math.floor(30 / burn)) }
        : null,
    stopHook: random.chance(0.15),
  };
}

export const isInRut = ({ habits: { rut }, units }: Job): boolean => rut !== null && !rut.cured && units <= rut.at;

/** What one poll of a build costs, in percent of a short window. */
const POLL_PCT = 0.2;

export function nextDetour({ random }: Stage, job: Job): Detour | null {
  const { rut, lull, detours } = job.habits;
  if (isInRut(job)) return { key: rut?.kind === 'loop' ? `make ${random.int(0, 1)}` : `read ${++job.calls}`, cost: 1 };
  if (lull && job.units <= lull.at && lull.calls-- > 0)
    return lull.kind === 'polls' ? { key: 'ci', cost: POLL_PCT / job.burn } : { key: `read ${++job.calls}`, cost: 1 };
  // A model does some work between two detours.
  const detour = job.changes > job.detouredAt && random.chance(0.2) ? detours[random.int(0, detours.length - 1)] : null;
  if (detour) job.detouredAt = job.changes;
  return detour ?? null;
}

/** What a second model makes of the finished work. */
export function reviewOf(stage: Stage, job: Job): Review {
  const verdict = stage.random.pick(['accepted', 'findings', 'findings', 'findings', 'not-run'] as const);
  note(stage, job.id, `review: ${verdict}`);
  if (verdict === 'not-run') return { verdict, why: 'no account had room' };
  job.findings.open = job.findings.unsent = verdict === 'findings';
  if (verdict === 'accepted') return { verdict, account: 'reviewer' };
  job.units++;
  if (job.owed === 'no') job.owed = 'either';
  return { verdict, account: 'reviewer', findings: 'A table is left.' };
}
