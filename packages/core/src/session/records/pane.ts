import type { Dialog } from '../../signal.ts';
import type { PaneFacts } from '../launch.ts';
import type { Sight } from '../protocol.ts';

export function setDialog(pane: PaneFacts, dialog: Dialog | null): void {
  pane.dialog = dialog;
}

export function markLookAsked(pane: PaneFacts, now: number): void {
  pane.lookedAt = now;
}

export function markAttended(pane: PaneFacts, now: number): void {
  pane.attendedAt = now;
}

export function takeSight(
  pane: PaneFacts,
  { dialog, peek, commands, newestCommandAt, attached }: Sight,
  now: number,
): void {
  pane.seen = { at: now, busy: peek === 'busy', commands, newestCommandAt, attached };
  if (commands > 0) pane.commandSeenAt = now;
  const waits = peek === 'waiting' || (dialog !== null && peek !== 'busy');
  const fromHook = pane.dialog?.kind === 'permission' || pane.dialog?.kind === 'question' ? pane.dialog : null;
  pane.dialog = waits ? (fromHook ?? dialog ?? { kind: 'other', about: 'an answer to a dialog' }) : null;
}
