/** The times in which no daemon was watching: it or the machine was down, or asleep. */
import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { readMeta, writeMeta } from '@aiq/store/meta';

export type Gap = [from: number, to: number];
type Store = Pick<Pool, 'db'> & { paths: Pick<Pool['paths'], 'data'> };

/** Several pulses, so that neither a busy machine nor a restart counts. */
const SHORTEST_GAP_MS = 15 * SECOND;
/** A year of a laptop that is closed a few times a day. */
const KEPT_GAPS = 1000;

/** Its date is the daemon's last sign of life, which costs an idle daemon less than a write to the database. */
const pulseFile = ({ paths }: Store): string => join(paths.data, 'pulse');
const lastPulse = (store: Store) => statSync(pulseFile(store), { throwIfNoEntry: false })?.mtimeMs;
const recorded = ({ db }: Store): Gap[] => readMeta(db, 'downtime') ?? [];
const gapSince = (last: number | undefined, now: number): Gap[] =>
  last !== undefined && now - last > SHORTEST_GAP_MS ? [[last, now]] : [];

/** The daemon calls this every few seconds. */
export function recordPulse(store: Store, now = Date.now()): void {
  const last = lastPulse(store);
  const gap = gapSince(last, now);
  if (last === undefined) writeFileSync(pulseFile(store), '', { mode: 0o600 });
  utimesSync(pulseFile(store), now / SECOND, now / SECOND);
  if (gap.length > 0) writeMeta(store.db, 'downtime', [...recorded(store), ...gap].slice(-KEPT_GAPS));
}

/** With the gap that is still open, if there is one. */
export const downtime = (store: Store, now: number): Gap[] => [...recorded(store), ...gapSince(lastPulse(store), now)];
