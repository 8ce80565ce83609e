import { resolve } from 'node:path';
import { parseArgs as tokenize } from 'node:util';
import { refusal } from '@aiq/core/errors';
import { mergeChanges } from '@aiq/core/intent';
import { realPath } from '@aiq/os/files';
import type { NativeArgs } from '../../provider.ts';
import { isTable } from '../inline-toml.ts';
import { BYPASS, completeMode, GUARDED, type Mode, modeChange } from '../mode.ts';
import { effortChange, modelChange } from '../models.ts';
import { overridesIn, parseOverride, tableAt } from '../overrides.ts';

/** The flags of `codex --help` and `codex resume --help` that take a value or have a short form. */
export const OPTIONS = {
  'add-dir': { type: 'string' },
  'ask-for-approval': { type: 'string', short: 'a' },
  cd: { type: 'string', short: 'C' },
  config: { type: 'string', short: 'c' },
  disable: { type: 'string' },
  enable: { type: 'string' },
  env: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  image: { type: 'string', short: 'i' },
  'local-provider': { type: 'string' },
  model: { type: 'string', short: 'm' },
  profile: { type: 'string', short: 'p' },
  remote: { type: 'string' },
  'remote-auth-token-env': { type: 'string' },
  sandbox: { type: 'string', short: 's' },
  version: { type: 'boolean', short: 'V' },
} as const;

const TAKES_VALUE = new Set(Object.entries(OPTIONS).flatMap(([name, { type }]) => (type === 'string' ? name : [])));

const SUBCOMMANDS = new Set(
  `agents app app-server apply archive cloud completion debug delete doctor e exec exec-server features fork help login
  logout mcp migrate-nfs-db migrate-rollouts plugin queue remote-control review sandbox unarchive update`.split(/\s+/),
);

const PICK_CONVERSATION = 'Name the conversation by its id, or run `aiq long resume`.';
const REFUSED: [string[], string][] = [
  [['remote', 'remote-auth-token-env', 'cloud', 'env'], 'The agent would run where aiq cannot watch it.'],
  [['oss', 'local-provider'], 'The agent would not run on a ChatGPT subscription.'],
  [['worktree'], 'Make the worktree first and start aiq in it.'],
  [['last', 'all', 'include-non-interactive'], PICK_CONVERSATION],
  [['help', 'version'], 'It starts no agent.'],
];

/** Settings that can hold the agent back in ways that no other vendor's CLI would know of. */
const RESTRICTING_KEY =
  /^(sandbox_workspace_write|permissions|shell_environment_policy|tools|web_search|hooks|auto_review|allow_login_shell)\b/;

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const refuse = (what: string, why: string) => refusal('bad-flags', `A long session cannot use Codex's ${what}. ${why}`);

function oneOf(flag: string, value: unknown, allowed: string[]): string {
  if (typeof value === 'string' && allowed.includes(value)) return value;
  throw refusal('bad-flags', `Codex's ${flag} must be one of ${allowed.join(', ')}.`);
}
const sandboxFrom = (flag: string, value: unknown) =>
  oneOf(flag, value, ['read-only', 'workspace-write', 'danger-full-access']);
const approvalFrom = (flag: string, value: unknown) => oneOf(flag, value, ['on-request', 'never']);

function switchesOff(key: string, value: unknown): boolean {
  if (isTable(value)) return Object.entries(value).some(([name, item]) => switchesOff(`${key}.${name}`, item));
  return /^(features|mcp_servers|apps|plugins|skills)\./.test(key) && (value === false || /_tools$|approval/.test(key));
}

/** The words that are no flags: `[resume ID] [PROMPT]`. Those from `literalFrom` on came after `--`. */
function readWords(words: string[], literalFrom: number): Pick<NativeArgs, 'conversation' | 'prompt'> {
  const command = literalFrom > 0 ? (words[0] ?? '') : '';
  if (SUBCOMMANDS.has(command)) throw refuse(`\`${command}\``, 'Use `aiq run codex` for it.');
  const conversation = command === 'resume' ? (words[1] ?? '').toLowerCase() : null;
  if (conversation !== null && !UUID.test(conversation)) throw refuse('`resume` without an id', PICK_CONVERSATION);
  const [prompt = null, ...more] = words.slice(conversation ? 2 : 0);
  if (more.length > 0) {
    throw refusal(
      'bad-flags',
      'Codex takes one prompt. Quote it, and write a flag that is new to aiq as --flag=value.',
    );
  }
  return { conversation, prompt };
}

/** In `rest`, each known flag has its long name and is one word: `--name` or `--name=value`. */
export function parseArgs(args: string[], cwd: string): NativeArgs {
  const rest: string[] = [];
  const restrictions: string[] = [];
  const words: string[] = [];
  // A flag wins over its `-c` form, whichever comes first.
  const flagged: Mode = {};
  const configured: Mode = {};
  let preset: Mode = {};
  const chosen: { model?: string; configuredModel?: string; effort?: string } = {};
  let literalFrom = Number.POSITIVE_INFINITY;
  let inImages = false;

  function override(text: string): void {
    const { key, value } = parseOverride(text) ?? {};
    if (!key) throw refusal('bad-flags', "Codex's -c takes key=value.");
    if (key === 'model') chosen.configuredModel = String(value);
    else if (key === 'model_reasoning_effort') chosen.effort = String(value);
    else if (key === 'sandbox_mode') configured.sandbox = sandboxFrom(key, value);
    else if (key === 'approval_policy') configured.approval = isTable(value) ? value : approvalFrom(key, value);
    else if (key === 'approvals_reviewer') configured.reviewer = String(value);
    else if (key === 'default_permissions') configured.profile = String(value);
    else {
      rest.push(`--config=${text}`);
      if (RESTRICTING_KEY.test(key) || switchesOff(key, value)) restrictions.push(`-c ${key}`);
    }
  }

  for (const token of tokenize({ args, options: OPTIONS, strict: false, tokens: true }).tokens) {
    // `--image` takes every word up to the next flag.
    if (token.kind === 'positional') {
      if (inImages) rest.push(`--image=${token.value}`);
      else words.push(token.value);
      continue;
    }
    inImages = token.kind === 'option' && token.name === 'image' && !token.inlineValue;
    if (token.kind === 'option-terminator') {
      literalFrom = words.length;
      continue;
    }
    const { name, rawName } = token;
    const why = REFUSED.find(([names]) => names.includes(name))?.[1];
    if (why) throw refuse(rawName, why);
    // Codex reads `-m=x` as `-m x`.
    const value = (token.inlineValue && rawName.length === 2 ? token.value.replace(/^=/, '') : token.value) ?? '';
    if (TAKES_VALUE.has(name) && (!value || (!token.inlineValue && value.startsWith('-')))) {
      throw refusal('bad-flags', `Codex's ${rawName} needs a value.`);
    }
    if (name === 'config') override(value);
    else if (name === 'model') chosen.model = value;
    else if (name === 'sandbox') flagged.sandbox = sandboxFrom(rawName, value);
    else if (name === 'ask-for-approval') flagged.approval = approvalFrom(rawName, value);
    else if (name === 'approve-for-me') preset = { ...GUARDED, reviewer: 'auto_review' };
    else if (name === 'yolo' || name === 'dangerously-bypass-approvals-and-sandbox') {
      if (token.inlineValue) throw refusal('bad-flags', `Codex's ${rawName} takes no value.`);
      preset = BYPASS;
    } else if (name === 'cd') {
      if (realPath(resolve(cwd, value)) !== realPath(cwd)) throw refuse(rawName, 'Start aiq in that folder instead.');
    } else if (name !== 'no-daemon') {
      const flag = TAKES_VALUE.has(name) ? `--${name}` : rawName;
      rest.push(token.value === undefined ? flag : `${flag}=${value}`);
      if (name === 'disable' || name === 'profile') restrictions.push(`${flag} ${value}`);
    }
  }

  if (rest.includes('--disable=hooks') || tableAt(overridesIn(rest), 'features').hooks === false) {
    throw refusal('bad-flags', "A long session needs Codex's hooks, which these arguments switch off.");
  }
  const mode = completeMode(flagged, completeMode(preset, configured));
  if (mode.profile && !mode.profile.startsWith(':')) restrictions.push('-c default_permissions');
  const model = chosen.model ?? chosen.configuredModel;
  const intent = mergeChanges([
    ...(model ? [modelChange(model)] : []),
    ...(chosen.effort ? [effortChange(chosen.effort)] : []),
    ...(Object.values(mode).some(Boolean) ? [modeChange(mode)] : []),
  ]);
  return { intent, ...readWords(words, literalFrom), rest, restrictions };
}
