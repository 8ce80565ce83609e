/** Remembers the working tree through a wait for quota, to notice a person's new work in it. */
import { HOUR } from '../../time.ts';
import type { Draft } from '../draft.ts';
import type { QuotaWait, Session } from '../state.ts';
import { needUser } from './verdict.ts';

/** After a wait this long, a changed tree is more likely a person's new work than a formatter's. */
const LONG_WAIT_MS = 12 * HOUR;

export function beginQuotaWait(draft: Draft): void {
  const session: Session = draft.session;
  if (session.quotaWait) return;
  session.quotaWait = { since: draft.world.now, tree: null, compared: 'no' };
  draft.effects.push({ type: 'fingerprint' }, { type: 'scout' });
}

export function endQuotaWait(session: Session): void {
  session.quotaWait = null;
}

/** Has the tree looked at again after a long wait. Work may not go on while that is `pending`. */
export function compareTree({ session, world, effects }: Draft): 'pending' | 'settled' {
  const wait: QuotaWait | null = session.quotaWait;
  if (!wait?.tree || wait.compared === 'same' || world.now - wait.since <= LONG_WAIT_MS) return 'settled';
  if (wait.compared === 'no') effects.push({ type: 'fingerprint' });
  wait.compared = 'asked';
  return 'pending';
}

export function acceptTree(wait: QuotaWait | null): void {
  if (wait) wait.compared = 'same';
}

export function takeFingerprint({ session }: Draft, tree: string | null): void {
  const wait: QuotaWait | null = session.quotaWait;
  if (wait?.compared === 'no') wait.tree = tree;
  if (wait?.compared !== 'asked') return;
  acceptTree(wait);
  const reason =
    'The working tree changed during a wait of over twelve hours. `aiq long say . "go on"` continues anyway.';
  if (tree !== wait.tree) needUser(session.verdict, 'tree-changed', reason);
}
