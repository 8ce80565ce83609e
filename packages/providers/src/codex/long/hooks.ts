import { join } from 'node:path';
import { quote } from 'shlex';
import { configFlag, type Table } from '../inline-toml.ts';
import { tableAt } from '../overrides.ts';

/** Codex sends the request once its hook times out, so the gate outlasts any wait for a weekly reset. */
const GATE_SECONDS = 30 * 86_400;

/**
 * The events that only a hook reports. Every hook delays the agent, so the rest is read from the rollout; and every
 * payload names its conversation, which saves a SessionStart hook on the path of a move.
 */
const HOOKS: { event: string; role?: 'mail' | 'gate'; timeout?: number; async?: true }[] = [
  { event: 'UserPromptSubmit' },
  { event: 'PreModelRequest', role: 'gate', timeout: GATE_SECONDS },
  // The only word of a subagent's failure. In the background, it delays nothing.
  { event: 'PostModelRequest', async: true },
  { event: 'PreToolUse' },
  { event: 'PostToolUse', role: 'mail' },
  { event: 'PermissionRequest' },
  { event: 'SubagentStart' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];

/** The same for every launch, since Codex trusts a hook by its hash. */
export function ownHooks(hooksDir: string) {
  const script = quote(join(hooksDir, 'event.sh'));
  return HOOKS.map(({ event, role, ...options }) => ({
    event,
    handler: { type: 'command', command: [script, event, ...(role ? [role] : [])].join(' '), ...options },
  }));
}

/** aiq's hooks come after those of the user's own `-c`, whose trust Codex keeps by position. */
export function hookFlags(hooksDir: string, overrides: Table): string[] {
  return ownHooks(hooksDir).flatMap(({ event, handler }) =>
    configFlag(`hooks.${event}`, [tableAt(overrides, 'hooks')[event] ?? [], { hooks: [handler] }].flat()),
  );
}

export const reply = (text: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: text } });
