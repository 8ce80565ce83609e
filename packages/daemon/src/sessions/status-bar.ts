import type { Account } from '@aiq/core/account';
import { bindingWindows, leftPct, windowName } from '@aiq/core/quota';
import type { State } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import { statusOf } from '@aiq/core/session/status';
import { literal } from '@aiq/tmux/quote';

const COLOURS: Partial<Record<State, number>> = {
  working: 114,
  done: 114,
  draining: 179,
  moving: 179,
  waiting: 179,
  'needs-you': 203,
};

/** The pane's status line, in tmux's markup: account, quota left and state. */
export function statusBar(session: Session, account: Account | undefined, now: number): string {
  const { state, reason } = statusOf(session, now);
  const windows = account ? bindingWindows(account, session.settings.intent.tier) : [];
  const quota = windows.map((window) => `${windowName(window)} ${Math.floor(leftPct(window, now))}%`).join(', ');
  const parts = [
    `#[bold]aiq#[nobold] ${literal(session.route.account ?? '')}`,
    literal(quota ? `${quota} left` : 'quota unknown'),
    `#[fg=colour${COLOURS[state] ?? 250},bold]${state}#[default] ${literal(reason ?? '')}`,
  ];
  return parts.join(' · ');
}
