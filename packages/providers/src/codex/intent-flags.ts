import { type Intent, spellingFor } from '@aiq/core/intent';
import type { Models } from '../cli.ts';
import { configFlag } from './inline-toml.ts';
import { type Mode, modeFlags, modeFor } from './mode.ts';
import { DEFAULT_EFFORT, effortFor, modelFor } from './models.ts';

/** What an account's own list says of each model. `upgrade` is the model that Codex offers in its place. */
export type Catalogue = Record<string, { efforts: string[]; upgrade: string | null }>;

/** What `prepare` learns and an everyday launch does without. */
export interface Known {
  catalogue?: Catalogue;
  /** The model that runs when no flag names one. */
  defaultModel?: string;
  /** Takes the place of the intent's own mode. */
  mode?: Mode;
}

/** The flags that give Codex, or `codex exec`, the intent's model, effort and permissions. */
export function intentFlags(intent: Intent, models: Models, known: Known = {}): string[] {
  const spelled = spellingFor(intent, 'codex');
  const model = spelled.model ?? (intent.tier === null ? undefined : modelFor(intent.tier, models));
  const running = model ?? known.defaultModel;
  const listed = running === undefined ? undefined : known.catalogue?.[running];
  const effort = spelled.effort ?? (intent.effort && effortFor(intent.effort, running, listed?.efforts));
  return [
    ...(model ? [`--model=${model}`] : []),
    // The model is already chosen, and the offer of its successor would wait for a key.
    ...(model && listed?.upgrade ? configFlag('notice.model_migrations', { [model]: listed.upgrade }) : []),
    ...(effort && effort !== DEFAULT_EFFORT ? configFlag('model_reasoning_effort', effort) : []),
    ...modeFlags(known.mode ?? modeFor(intent)),
  ];
}
