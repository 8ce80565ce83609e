import { join } from 'node:path';

/** The CLI carries on when a hook times out. Its timers hold 2^31 ms, and these 23 days stay below that. */
const PATIENT_SECONDS = 2_000_000;

/** A hook that only reports takes milliseconds. This leaves room for a loaded machine. */
const BRIEF_SECONDS = 10;

/** The options of event.sh for each event. */
const EVENTS: Record<string, string[]> = {
  SessionStart: [],
  UserPromptSubmit: ['gate'],
  PreToolUse: [],
  PermissionRequest: [],
  PostToolBatch: ['mail', 'gate'],
  SubagentStart: ['gate'],
  SubagentStop: [],
  Stop: [],
  StopFailure: [],
  SessionEnd: [],
};

/** aiq's part of the `hooks` setting. */
export function hookSettings(hooksDir: string, hasPrompt: boolean): Record<string, unknown[]> {
  const listener = {
    type: 'command',
    command: join(hooksDir, 'listen.sh'),
    args: [],
    timeout: PATIENT_SECONDS,
    asyncRewake: true,
    rewakeMessage: 'From aiq, which runs this session for the user:',
    rewakeSummary: 'Message from aiq',
  };
  // A wake uses its listener up. A turn that the user interrupts fires no hook at its end, so its start renews it.
  // Each hook at a start or an exit lengthens a move, so the matchers leave out the runs that would add nothing.
  const listeners: Record<string, object> = {
    SessionStart: { ...(hasPrompt && { matcher: 'clear' }), hooks: [listener] },
    UserPromptSubmit: { hooks: [listener] },
  };
  return Object.fromEntries(
    Object.entries(EVENTS).map(([event, options]) => {
      const report = {
        type: 'command',
        command: join(hooksDir, 'event.sh'),
        args: [event, ...options],
        timeout: options.includes('gate') ? PATIENT_SECONDS : BRIEF_SECONDS,
      };
      const group = { ...(event === 'SessionEnd' && { matcher: 'prompt_input_exit' }), hooks: [report] };
      return [event, listeners[event] ? [group, listeners[event]] : [group]];
    }),
  );
}

export const reply = (text: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolBatch', additionalContext: text } });
