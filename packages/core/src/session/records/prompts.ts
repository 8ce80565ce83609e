import type { ContinueCause } from '../../messages.ts';
import type { Draft } from '../draft.ts';
import type { PendingPrompt, Prompts } from '../state.ts';
import { takeNumber } from './counters.ts';
import { joinPrompts } from './words.ts';

export function addToInbox(draft: Draft, text: string): void {
  const prompts: Prompts = draft.session.prompts;
  prompts.inbox = [...prompts.inbox, { id: takeNumber(draft, 'serial'), text }];
}

export function removeFromInbox(prompts: Prompts, ids: readonly number[]): void {
  prompts.inbox = prompts.inbox.filter(({ id }) => !ids.includes(id));
}

export function setPendingPrompt(prompts: Prompts, prompt: PendingPrompt | null): void {
  prompts.pending = prompt;
}

/** Makes sure that the agent is put back to work, and that it gets what the user typed and the vendor `refused`. */
export function queueContinue(draft: Draft, cause: ContinueCause, refused: string | null = null): void {
  const prompts: Prompts = draft.session.prompts;
  const { pending } = prompts;
  if (pending?.kind === 'continue') prompts.pending = { ...pending, refused: joinPrompts(pending.refused, refused) };
  else if (pending && refused !== null) addToInbox(draft, refused);
  else if (refused !== null && !draft.session.continuity.conversation)
    prompts.pending = { kind: 'prompt', text: refused };
  else prompts.pending ??= { kind: 'continue', cause, refused, check: null };
}
