import { fullReason, outlookWords, statusOf } from '@aiq/core/session/status';
import type { SessionRecord } from '@aiq/store/sessions';

/** A session as `aiq long list --json` shows it. */
export function sessionView({ state: session, runtime }: SessionRecord, tmuxSocket: string, now: number) {
  const status = statusOf(session, now);
  const { id, workspace, account, launch, outlook } = session;
  return {
    id,
    workspace,
    provider: account?.split('/')[0] ?? session.providers[0] ?? null,
    account,
    state: status.state,
    reason: fullReason(status),
    pid: launch?.pid ?? null,
    conversation: launch?.conversation?.id ?? session.conversation?.id ?? null,
    tmux_socket: tmuxSocket,
    pane: runtime.pane,
    started_at: new Date(session.createdAt).toISOString(),
    forecast: outlook && {
      low_at: outlook.lowAt === null ? null : new Date(outlook.lowAt).toISOString(),
      next_account: outlook.next,
      summary: outlookWords(session, now),
    },
  };
}

export type SessionView = ReturnType<typeof sessionView>;
