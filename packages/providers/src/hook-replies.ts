/** What a hook prints to refuse a tool call. Claude Code and Codex take the same forms, and show the agent the reason. */
import type { Ask } from '@aiq/core/signal';

export const refusalReply = (via: Ask['via'], reason: string): string =>
  JSON.stringify({
    hookSpecificOutput:
      via === 'PreToolUse'
        ? { hookEventName: via, permissionDecision: 'deny', permissionDecisionReason: reason }
        : { hookEventName: via, decision: { behavior: 'deny', message: reason } },
  });
