import { MINUTE } from '../time.ts';
import type { Session } from './state.ts';

/** Time for a wrap-up before the stop time. A short session gives it a third of its length. */
const STOP_LEAD_MS = 5 * MINUTE;

export const wrapUpTime = ({ createdAt }: Session, stopAt: number): number =>
  stopAt - Math.min(STOP_LEAD_MS, (stopAt - createdAt) / 3);
