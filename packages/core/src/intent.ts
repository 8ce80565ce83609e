import { refusal } from './errors.ts';

/** 0 is a vendor's strongest model family and 3 its cheapest. */
export type Tier = 0 | 1 | 2 | 3;
export type Effort = 1 | 2 | 3 | 4 | 5;

/**
 * What an agent may do without asking, narrowest first. A provider with no mode for a level uses its next narrower one.
 * `read-only` changes nothing; `ask` asks before each change; `edits` edits the workspace and asks before commands;
 * `guarded` also runs commands, under the vendor's usual sandbox or a safety check; `sandbox` does all that aiq's own
 * policy allows and is refused the rest, and rules out a provider that cannot enforce that; `bypass` does anything.
 */
export const PERMISSIONS = ['read-only', 'ask', 'edits', 'guarded', 'sandbox', 'bypass'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** The level that `--yolo` or `--sandbox` asks for. */
export function flaggedPermission({ yolo, sandbox }: { yolo?: boolean; sandbox?: boolean }): Permission | null {
  if (yolo && sandbox) throw refusal('bad-flags', 'Give either --sandbox or --yolo, not both.');
  return sandbox ? 'sandbox' : yolo ? 'bypass' : null;
}

/** One provider's own words for an intent, which say more than the shared levels do. Opaque outside that provider. */
export interface Spelling {
  model?: string;
  mode?: string;
  effort?: string;
}

/** How the user wants the agent to run. Null leaves the CLI's own default. */
export interface Intent {
  permission: Permission | null;
  /** In the sandbox, the user has taken away the agent's leave to change things unasked. */
  narrowedTo?: 'read-only' | 'ask';
  tier: Tier | null;
  effort: Effort | null;
  /** Wins over the levels above for the provider that it names. */
  spelling: (Spelling & { provider: string }) | null;
}

export const NO_INTENT: Intent = { permission: null, tier: null, effort: null, spelling: null };

/** The parts of an intent that a flag or a hook stated. What is left out stays as it was. */
export type IntentChange = Partial<Omit<Intent, 'spelling'>> & { spelling?: Spelling };

export function spellingFor(intent: Intent, provider: string): Spelling {
  return intent.spelling?.provider === provider ? intent.spelling : {};
}

/** A CLI's own mode can narrow the sandbox and never lifts it. Only aiq's flags do that, and they spell no mode. */
function insideSandbox({ permission, spelling, ...rest }: IntentChange): IntentChange {
  const narrowedTo = permission === 'read-only' || permission === 'ask' ? permission : undefined;
  return { ...rest, narrowedTo, spelling: { ...spelling, mode: undefined } };
}

export function changeIntent(intent: Intent, provider: string, stated: IntentChange): Intent {
  const change = intent.permission === 'sandbox' && stated.spelling?.mode ? insideSandbox(stated) : stated;
  return { ...intent, ...change, spelling: { ...spellingFor(intent, provider), ...change.spelling, provider } };
}

/** The same model and effort, for an agent that may change nothing. One in the sandbox stays there. */
export const readOnly = (intent: Intent): Intent => ({
  ...intent,
  ...(intent.permission === 'sandbox' ? { narrowedTo: 'read-only' } : { permission: 'read-only' }),
  spelling: null,
});

/** One change that says what all of these do. A later one wins. */
export const mergeChanges = (changes: IntentChange[]): IntentChange =>
  changes.reduce((all, next) => Object.assign(all, next, { spelling: { ...all.spelling, ...next.spelling } }), {});
