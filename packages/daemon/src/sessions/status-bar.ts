import type { Account } from '@aiq/core/account';
import { bindingWindows, leftPct, windowName } from '@aiq/core/quota';
import type { State } from '@aiq/core/session/protocol';
import { statusOf } from '@aiq/core/session/status';
import { MINUTE } from '@aiq/core/time';
import type { SessionRecord } from '@aiq/store/sessions';
import { literal } from '@aiq/tmux/quote';

const COLOURS: Partial<Record<State, number>> = {
  working: 114,
  done: 114,
  draining: 179,
  moving: 179,
  waiting: 179,
  'needs-you': 203,
};

/** How long the bar says where the last screen is. */
const SCREEN_NOTICE_MS = 10 * MINUTE;

/** The pane's status line, in tmux's markup: account, quota used and state. */
export function statusBar(
  { state: session, runtime: { screen } }: SessionRecord,
  account: Account | undefined,
  now: number,
): string {
  const { state, reason } = statusOf(session, now);
  const windows = account ? bindingWindows(account, session.settings.intent.tier) : [];
  const quota = windows.map((window) => `${windowName(window)} ${Math.ceil(100 - leftPct(window, now))}%`).join(', ');
  const parts = [
    `#[bold]aiq#[nobold] ${literal(session.route.account ?? '')}`,
    ...(screen && now - screen.savedAt < SCREEN_NOTICE_MS ? [literal(`unsent text is in ${screen.path}`)] : []),
    literal(quota ? `${quota} used` : 'quota unknown'),
    `#[fg=colour${COLOURS[state] ?? 250},bold]${state}#[default] ${literal(reason ?? '')}`,
  ];
  return parts.join(' · ');
}
