import { join } from 'node:path';
import { quote } from 'shlex';
import type { Prohibition } from '../../prohibitions.ts';
import { PROMPT_HOOK } from '../../prompt-file.ts';
import { configFlag, type Table } from '../inline-toml.ts';
import { tableAt } from '../overrides.ts';
import { forbiddingHooks } from '../prohibitions.ts';

/** Codex sends the request once its hook times out, so the gate outlasts any wait for a weekly reset. */
const GATE_SECONDS = 30 * 86_400;

export const QUESTION_TOOL = 'request_user_input';
/** The event of that tool. */
export const QUESTION = 'Question';

interface Hook {
  event: string;
  script?: string;
  name?: string;
  matcher?: string;
  role?: string;
  timeout?: number;
  async?: true;
  /** Past this many tokens Codex cuts a hook's words. With 0 it never does. */
  additionalContextLimit?: number;
}

/**
 * The events that only a hook reports. Every hook delays the agent, so the rest is read from the rollout; and every
 * payload names its conversation, which saves a SessionStart hook on the path of a move.
 */
const HOOKS: Hook[] = [
  { event: 'UserPromptSubmit', script: PROMPT_HOOK, additionalContextLimit: 0 },
  { event: 'UserPromptSubmit', role: 'prompt', additionalContextLimit: 0 },
  { event: 'PreModelRequest', role: 'gate', timeout: GATE_SECONDS },
  // The only word of a subagent's failure. In the background, it delays nothing.
  { event: 'PostModelRequest', async: true },
  { event: 'PreToolUse' },
  { event: 'PostToolUse', role: 'mail', additionalContextLimit: 0 },
  { event: 'PreToolUse', name: QUESTION, matcher: `^${QUESTION_TOOL}$`, role: 'ask', timeout: GATE_SECONDS },
  { event: 'PermissionRequest', role: 'ask', timeout: GATE_SECONDS },
  { event: 'SubagentStart' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];

/** The same for every launch with these rules, since Codex trusts a hook by its hash. */
export function ownHooks(hooksDir: string, carried?: Prohibition[]) {
  const reporting = HOOKS.map(({ event, script = 'event.sh', name = event, matcher, role, ...options }) => ({
    event,
    matcher,
    handler: {
      type: 'command',
      command: [quote(join(hooksDir, script)), name, ...(role ? [role] : [])].join(' '),
      ...options,
    },
  }));
  return [...reporting, ...forbiddingHooks(carried)];
}

/** aiq's hooks come after those of the user's own `-c`, whose trust Codex keeps by position. */
export function hookFlags(hooksDir: string, overrides: Table, carried?: Prohibition[]): string[] {
  const own = ownHooks(hooksDir, carried);
  return [...new Set(own.map(({ event }) => event))].flatMap((name) => {
    const groups = own
      .filter(({ event }) => event === name)
      .map(({ matcher, handler }) => ({ ...(matcher && { matcher }), hooks: [handler] }));
    return configFlag(`hooks.${name}`, [tableAt(overrides, 'hooks')[name] ?? [], groups].flat());
  });
}
