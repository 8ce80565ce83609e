import { basename } from 'node:path';
import { refusal } from '@aiq/core/errors';
import type { IntentChange } from '@aiq/core/intent';
import { mergeChanges } from '@aiq/core/intent';
import type { Home } from '../../cli.ts';
import type { NativeArgs } from '../../provider.ts';
import { conversations, isConversationId } from '../conversations.ts';
import { type Flag, lastValue, readFlags } from '../flags.ts';
import { EFFORTS, effortChange, MODES, modeChange, modelChange } from '../intent.ts';
import { readFlagSettings } from '../settings.ts';

const REFUSED: [names: string, why: string][] = [
  ['--print --help --version --init-only', 'it exits instead of opening a session'],
  [
    `--input-format --output-format --no-session-persistence --include-partial-messages --replay-user-messages
      --forward-subagent-text --max-budget-usd --max-turns`,
    'it only works with --print',
  ],
  ['--bare --safe-mode', 'it switches off the hooks that aiq follows the agent with'],
  ['--background --cloud --desktop --environment --tmux', "it runs the agent outside aiq's pane"],
  ['--worktree', 'the agent would leave the workspace. Make one with `git worktree add` and run aiq there'],
  ['--from-pr --teleport', 'aiq cannot tell which conversation it opens. Open it once, then use `aiq long resume`'],
];

const LIFTED = new Set([
  '--continue',
  '--resume',
  '--fork-session',
  '--model',
  '--effort',
  '--permission-mode',
  '--dangerously-skip-permissions',
]);

/** An agent definition may have a tool list of its own. */
const RESTRICTING = new Set([
  '--agent',
  '--disable-slash-commands',
  '--disallowedTools',
  '--restricted',
  '--strict-mcp-config',
  '--tools',
]);

function oneOf(flag: string, value: string, allowed: Map<string, unknown>): string {
  if (allowed.has(value)) return value;
  throw refusal('bad-flags', `${flag} must be one of ${[...allowed.keys()].join(', ')}, not "${value}".`);
}

function intentOf(flags: Flag[]): IntentChange {
  const [model, effort, mode] = ['--model', '--effort', '--permission-mode'].map((name) => lastValue(flags, name));
  const changes: IntentChange[] = [];
  if (model) changes.push(modelChange(model));
  if (effort !== undefined) changes.push(effortChange(oneOf('--effort', effort, EFFORTS)));
  if (mode !== undefined) changes.push(modeChange(mode === 'default' ? mode : oneOf('--permission-mode', mode, MODES)));
  if (flags.some(({ name }) => name === '--dangerously-skip-permissions'))
    changes.push(modeChange('bypassPermissions'));
  return mergeChanges(changes);
}

function conversationOf(flags: Flag[], cwd: string, home: Home): string | null {
  const flag = flags.findLast(({ name }) => name === '--resume' || name === '--continue');
  if (!flag) return null;
  if (flag.name === '--continue') {
    const [latest] = conversations(home, cwd);
    if (!latest) throw refusal('bad-flags', `--continue found no conversation in ${cwd}.`);
    return latest.id;
  }
  const id = basename(flag.values[0] ?? '', '.jsonl');
  if (isConversationId(id)) return id;
  throw refusal('bad-flags', "--resume needs a conversation's id here. `aiq long resume` finds this folder's.");
}

function settingsRestrict(flags: Flag[], cwd: string): boolean {
  const { permissions, sandbox, hooks } = readFlagSettings(flags, cwd);
  return Boolean(
    permissions?.deny?.length || permissions?.ask?.length || sandbox?.enabled || hooks?.PreToolUse?.length,
  );
}

/** `home` is where --continue looks. */
export function parseArgs(args: string[], cwd: string, home: Home): NativeArgs {
  const { flags, operands } = readFlags(args);
  for (const { name } of flags) {
    const why = REFUSED.find(([names]) => names.split(/\s+/).includes(name))?.[1];
    if (why) throw refusal('bad-flags', `A long session cannot use ${name}: ${why}.`);
  }
  if (operands.length > 1) throw refusal('bad-flags', 'Claude Code takes one prompt. Put it in quotes.');
  const id = lastValue(flags, '--session-id');
  if (id !== undefined && !isConversationId(id)) throw refusal('bad-flags', '--session-id needs a UUID.');

  const conversation = conversationOf(flags, cwd, home);
  const kept = flags.filter(({ name }) => !LIFTED.has(name));
  const rest = kept.flatMap(({ words }) => words);
  // The flag names its origin, so that a launch that resumes the fork does not fork again.
  if (conversation && flags.some(({ name }) => name === '--fork-session')) rest.push(`--fork-session=${conversation}`);
  const restrictions = new Set(kept.map(({ name }) => name).filter((name) => RESTRICTING.has(name)));
  if (settingsRestrict(flags, cwd)) restrictions.add('--settings');
  return { intent: intentOf(flags), prompt: operands[0] || null, conversation, rest, restrictions: [...restrictions] };
}
