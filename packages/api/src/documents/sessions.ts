import { forecastWords, fullReason, statusOf } from '@aiq/core/session/status';
import type { SessionRecord } from '@aiq/store/sessions';

/** A session as `aiq long list --json` shows it. */
export function sessionView({ state: session, runtime }: SessionRecord, tmuxSocket: string, now: number) {
  const status = statusOf(session, now);
  const { id, workspace, launch } = session;
  const { account } = session.route;
  const { forecast } = session.outlook;
  return {
    id,
    workspace,
    provider: account?.split('/')[0] ?? session.settings.providers[0] ?? null,
    account,
    state: status.state,
    reason: fullReason(status),
    pid: launch?.cli.pid ?? null,
    conversation: launch?.cli.conversation?.id ?? session.continuity.conversation?.id ?? null,
    tmux_socket: tmuxSocket,
    pane: runtime.pane,
    started_at: new Date(session.createdAt).toISOString(),
    forecast: forecast && {
      low_at: forecast.lowAt === null ? null : new Date(forecast.lowAt).toISOString(),
      next_account: forecast.next,
      summary: forecastWords(session, now),
    },
  };
}

export type SessionView = ReturnType<typeof sessionView>;
