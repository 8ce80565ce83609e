/** One step of the machine in words: the event, what it decided, and what the user would see. */
import type { Effect, Heard, SessionEvent } from '../session/protocol.ts';
import type { Session } from '../session/state.ts';
import { statusOf } from '../session/status.ts';

function describeSignal({ signal }: Heard): string {
  if (signal.type === 'reading') return `reading ${signal.windows.map(({ usedPct }) => usedPct).join('/')}`;
  if (signal.type === 'turn-failed') return `turn-failed ${signal.cause}`;
  if (signal.type === 'delivered') return `delivered ${signal.mail}`;
  return 'agent' in signal && signal.agent ? `${signal.type} ${signal.agent}` : signal.type;
}

/** Null for an effect that decides nothing. */
export function describeEffect(effect: Effect, { launch }: Session): string | null {
  switch (effect.type) {
    case 'start':
    case 'wake': {
      const { brief } = effect;
      const due = brief && ('ask' in brief ? 'ask for the note' : brief.due);
      const words = typeof due === 'string' ? due : due?.kind === 'continue' ? `continue (${due.cause})` : due?.kind;
      const how = effect.type === 'wake' ? 'wake' : effect.conversation ? 'resume' : 'start';
      return `${how} ${launch?.account}: ${words ?? 'idle'}`;
    }
    case 'end':
      return `end: ${launch?.ending?.why}`;
    case 'notify':
      return `notify ${effect.event}`;
    case 'bench':
      return `bench ${effect.account}`;
    case 'check':
    case 'close':
      return effect.type;
    default:
      return null;
  }
}

export function describeStep(event: SessionEvent, session: Session, effects: Effect[], now: number): string {
  const cause = event.type === 'heard' ? event.signals.map(describeSignal).join(', ') : event.type;
  const decisions = effects.flatMap((effect) => describeEffect(effect, session) ?? []);
  const { state, reason } = statusOf(session, now);
  return `${cause} -> ${[...decisions, `[${state}${reason ? `: ${reason}` : ''}]`].join(', ')}`;
}
