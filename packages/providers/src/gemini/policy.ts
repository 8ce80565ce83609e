/** The rules that make Gemini's headless approval modes real limits. */
import { UserError } from '@aiq/core/errors';
import type { Home } from '../cli.ts';
import { settingOf, statePath } from './settings.ts';

/** The top of the CLI's range, so that no rule of the user's lets these tools back in. */
const DENY_PRIORITY = 999;
/** The bottom, so that the user's own rules against a command still hold. Built-in rules are a tier lower. */
const ALLOW_PRIORITY = 0;

/** JSON's strings, numbers and arrays are also TOML's, once DEL is escaped. */
const rule = (fields: Record<string, unknown>): string =>
  `[[rule]]\n${Object.entries(fields)
    .map(([key, value]) => `${key} = ${JSON.stringify(value).replaceAll('\x7f', '\\u007f')}\n`)
    .join('')}\n`;

const deny = (toolName: string[]): string => rule({ toolName, decision: 'deny', priority: DENY_PRIORITY });

/** In a headless run the model may enter plan mode unasked, and leaving it switches to full access. */
export const NO_PLAN_MODE = deny(['enter_plan_mode', 'exit_plan_mode']);

/** A run of quoted text, escapes, `2>&1` and anything else that does not separate two commands. */
const COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^;&|\n()'"\\])+/gs;
const BEFORE_REDIRECTION = /^(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?!\s\d[<>])[^<>'"\\])*/s;

/** A line of `sh` and each command in it, since the CLI judges them one by one, without their redirections. */
export function commandsIn(line: string): string[] {
  const commands = line.match(COMMAND) ?? [];
  const bare = commands.map((command) => BEFORE_REDIRECTION.exec(command)?.[0] ?? '');
  return [...new Set([line, ...commands, ...bare].map((command) => command.trim()).filter(Boolean))];
}

/** The CLI matches the pattern against the command as JSON text, so the closing quote makes the match exact. */
function allowExactly(command: string): string {
  const json = JSON.stringify(command).slice(1);
  // The CLI drops a pattern that looks like nested repetition, even with its signs escaped by backslashes.
  const commandRegex = json.replace(/[$()*+.?[\\\]^{|}]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`);
  return rule({
    toolName: 'run_shell_command',
    commandRegex,
    decision: 'allow',
    priority: ALLOW_PRIORITY,
    allowRedirection: /[<>]/.test(command),
  });
}

/** For `auto_edit`, which has no shell but would fetch any URL. */
export const editAndCheck = (check: string | null): string =>
  [NO_PLAN_MODE, deny(['web_fetch']), ...commandsIn(check ?? '').map(allowExactly)].join('');

/** `--policy` takes the place of the user's own policies, so they are named again. */
export function policyArgs(home: Home, file: string): string[] {
  // The CLI would split the path there, find no file and run with no policy.
  if (file.includes(',')) throw new UserError(`Gemini CLI cannot load a policy from ${file}, which has a comma in it.`);
  const listed = settingOf(home.dir, 'policyPaths');
  const own = Array.isArray(listed) && listed.length > 0 ? listed : [statePath(home.dir, 'policies')];
  return [...own, file].map((path) => `--policy=${path}`);
}
