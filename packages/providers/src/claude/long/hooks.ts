import { join } from 'node:path';
import { PROMPT_HOOK } from '../../prompt-file.ts';
import type { LaunchRequest } from '../../provider.ts';

/** The CLI carries on when a hook times out. Its timers hold 2^31 ms, and these 23 days stay below that. */
const PATIENT_SECONDS = 2_000_000;

/** A hook that only reports takes milliseconds. This leaves room for a loaded machine. */
const BRIEF_SECONDS = 10;

/** The event of the tools with which the agent would leave its job by itself, with no prompt. */
export const DEPARTURE = 'Departure';

/** The options of event.sh for each event. */
const EVENTS: Record<string, string[]> = {
  SessionStart: [],
  UserPromptSubmit: ['prompt', 'gate'],
  PreToolUse: [],
  PermissionRequest: ['ask'],
  PostToolBatch: ['mail', 'gate'],
  SubagentStart: ['gate'],
  SubagentStop: [],
  // A request follows where the user's own Stop hook sends the agent back.
  Stop: ['gate'],
  StopFailure: [],
  SessionEnd: [],
};

/** aiq's part of the `hooks` setting. */
export function hookSettings(
  hooksDir: string,
  { prompt, confidential }: Pick<LaunchRequest, 'prompt' | 'confidential'>,
): Record<string, unknown[]> {
  const listener = {
    type: 'command',
    command: join(hooksDir, 'listen.sh'),
    args: [],
    timeout: PATIENT_SECONDS,
    asyncRewake: true,
    rewakeMessage: 'From aiq, which runs this session for the user:',
    rewakeSummary: 'Message from aiq',
  };
  const handOver = { type: 'command', command: join(hooksDir, PROMPT_HOOK), args: [], timeout: BRIEF_SECONDS };
  // A wake uses its listener up. A turn that the user interrupts fires no hook at its end, so its start renews it.
  // Each hook at a start or an exit lengthens a move, so the matchers leave out the runs that would add nothing.
  const departure = {
    type: 'command',
    command: join(hooksDir, 'event.sh'),
    args: [DEPARTURE, 'ask'],
    timeout: PATIENT_SECONDS,
  };
  const more: Record<string, object> = {
    PreToolUse: { matcher: 'EnterPlanMode|EnterWorktree', hooks: [departure] },
    SessionStart: { ...(prompt !== null && { matcher: 'clear' }), hooks: [listener] },
    UserPromptSubmit: { hooks: [listener, ...(confidential ? [handOver] : [])] },
  };
  return Object.fromEntries(
    Object.entries(EVENTS).map(([event, options]) => {
      const report = {
        type: 'command',
        command: join(hooksDir, 'event.sh'),
        args: [event, ...options],
        timeout: options.length > 0 ? PATIENT_SECONDS : BRIEF_SECONDS,
      };
      const group = { ...(event === 'SessionEnd' && { matcher: 'prompt_input_exit' }), hooks: [report] };
      return [event, more[event] ? [group, more[event]] : [group]];
    }),
  );
}
