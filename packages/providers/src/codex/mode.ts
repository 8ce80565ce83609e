import { type Intent, type IntentChange, type Permission, spellingFor } from '@aiq/core/intent';
import { configFlag, isTable, type Table } from './inline-toml.ts';

/** Codex's permission settings. What is left out is the config's to decide. As JSON, it is an intent's spelling. */
export interface Mode {
  /** A value of `--sandbox`. */
  sandbox?: string;
  /** A named permission profile, which takes the sandbox's place. Codex's own start with a colon. */
  profile?: string;
  /** `on-request`, `never`, or a table of what may be asked. */
  approval?: string | Table;
  /** Who answers a request for approval: `user`, or a reviewing model. */
  reviewer?: string;
}

export const BYPASS: Mode = { sandbox: 'danger-full-access', approval: 'never' };
export const GUARDED: Mode = { sandbox: 'workspace-write', approval: 'on-request', reviewer: 'user' };
const ASK: Mode = { ...GUARDED, sandbox: 'read-only' };

/** The profile itself is defined by the flags of sandbox.ts, without which Codex does not start. */
export const SANDBOX: Mode = { profile: 'aiq-sandbox', approval: 'never' };

const MODES: Record<Permission, Mode> = {
  'read-only': { sandbox: 'read-only', approval: 'never' },
  ask: ASK,
  // No mode of Codex edits freely yet asks before a command that writes.
  edits: ASK,
  guarded: GUARDED,
  sandbox: SANDBOX,
  bypass: BYPASS,
};

const BUILT_IN_PROFILES = new Map([
  [':read-only', 'read-only'],
  [':workspace', 'workspace-write'],
  [':danger-full-access', 'danger-full-access'],
]);

/** Undefined for a profile of the user's own, which may forbid anything. */
export const sandboxOf = (mode: Mode): string | undefined =>
  mode.profile ? BUILT_IN_PROFILES.get(mode.profile) : mode.sandbox;

const confines = (mode: Mode): boolean => Boolean(mode.sandbox ?? mode.profile);

/** The widest level that allows no more than `mode` does. */
function permissionOf(mode: Mode): Permission {
  if (mode.profile === SANDBOX.profile) return 'sandbox';
  const sandbox = sandboxOf(mode);
  if (sandbox === 'danger-full-access') return mode.approval === 'never' ? 'bypass' : 'guarded';
  if (sandbox === 'workspace-write') return mode.approval === 'untrusted' ? 'ask' : 'guarded';
  return mode.approval === 'on-request' ? 'ask' : 'read-only';
}

export function modeChange(mode: Mode): IntentChange {
  return { ...(confines(mode) && { permission: permissionOf(mode) }), spelling: { mode: JSON.stringify(mode) } };
}

/** `mode`, with what it leaves open taken from `base`. */
export function completeMode(mode: Mode, base: Mode): Mode {
  const { sandbox, profile } = confines(mode) ? mode : base;
  return { sandbox, profile, approval: mode.approval ?? base.approval, reviewer: mode.reviewer ?? base.reviewer };
}

export function modeFor(intent: Intent): Mode {
  if (intent.permission === 'sandbox') return SANDBOX;
  const spelled: Mode = JSON.parse(spellingFor(intent, 'codex').mode ?? '{}');
  return confines(spelled) || !intent.permission ? spelled : completeMode(spelled, MODES[intent.permission]);
}

/** Whether a request for approval would wait for the user. */
export function asksUser(mode: Mode): boolean {
  if (mode.approval === 'never' || (mode.reviewer ?? 'user') !== 'user') return false;
  const kinds = isTable(mode.approval) ? mode.approval.granular : undefined;
  return !isTable(kinds) || Object.values(kinds).includes(true);
}

export function modeFlags({ sandbox, profile, approval, reviewer }: Mode): string[] {
  if (sandbox === BYPASS.sandbox && approval === BYPASS.approval) return ['--dangerously-bypass-approvals-and-sandbox'];
  return [
    ...(profile ? configFlag('default_permissions', profile) : sandbox ? ['--sandbox', sandbox] : []),
    ...(approval ? configFlag('approval_policy', approval) : []),
    ...(reviewer ? configFlag('approvals_reviewer', reviewer) : []),
  ];
}
