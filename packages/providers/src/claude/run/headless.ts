/** A milestone on `claude -p`. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import type { Headless } from '../../headless.ts';
import { memorySettings } from '../account/memory.ts';
import { intentFlags } from '../intent.ts';
import { carriedSettings } from '../prohibitions.ts';
import { projectAt } from '../project.ts';
import { sandboxEnv, sandboxSettings } from '../sandbox/settings.ts';
import type { Settings } from '../settings.ts';
import { mergeSettings, planOnlySettings, readLayers } from '../settings.ts';
import { createReader } from './reader.ts';

const ALLOW = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } });

/** Plan mode would honour the user's rules that allow commands, so the tools that can write are left out instead. */
const READ_ONLY = ['--tools', 'Read,Grep,Glob', '--strict-mcp-config'];

/** A hook that allows exactly these commands. Quotes inside a JSON string are escaped, so only the whole one matches. */
function allowHook(commands: string[]) {
  const patterns = commands.map((command) => `-e ${quote(`"command":${JSON.stringify(command)}`)}`);
  const command = `if grep -F ${patterns.join(' ')} >/dev/null; then echo ${quote(ALLOW)}; fi`;
  return { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] };
}

/**
 * The settings that allow the check and no other command. The CLI judges each command of a compound line by itself.
 * In Claude Code 2.1 no rule with a `*` matches just one command, even if it is escaped, so those get a hook.
 */
export function checkSettings(check: string) {
  const parts = check.match(/(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[<>]&|&>|[^;&|\n])+/g) ?? [];
  const commands = [...new Set([check, ...parts].map((command) => command.trim()).filter(Boolean))];
  const starred = commands.filter((command) => command.includes('*'));
  const allow = commands
    .filter((command) => !starred.includes(command))
    .map((command) => `Bash(${command.replace(/[\\()]/g, '\\$&')})`);
  return { permissions: { allow }, ...(starred.length > 0 && { hooks: allowHook(starred) }) };
}

export const headless: Headless = {
  async prepare({ cli, cwd, dir, intent, sandbox, carried, models, check, prompt, schema, conversation }) {
    const settings = join(dir, 'settings.json');
    const project = projectAt(cwd);
    const { layers } = readLayers(cli.home, project, []);
    const ofAccount = { ...planOnlySettings(cli, layers), ...memorySettings(cli.home, project, layers) };
    const allowed = sandbox ? sandboxSettings(cli, sandbox, cwd, []) : checkSettings(check ?? '');
    writeFileSync(
      settings,
      JSON.stringify(mergeSettings<Settings>({ ...allowed, ...ofAccount }, carriedSettings(carried))),
      { mode: 0o600 },
    );
    const argv = [
      cli.binary,
      ...['--print', '--verbose', '--output-format', 'stream-json'],
      ...['--json-schema', JSON.stringify(schema)],
      ...['--settings', settings],
      ...((intent.narrowedTo ?? intent.permission) === 'read-only'
        ? [...intentFlags({ ...intent, permission: 'ask' }, models), ...READ_ONLY]
        : intentFlags({ ...intent, permission: intent.permission ?? 'edits' }, models)),
      ...(conversation ? ['--resume', conversation] : []),
    ];
    const env = sandbox ? sandboxEnv(cli.env, sandbox, join(dir, 'env.sh')) : cli.env;
    return { argv, env, stdin: prompt, reader: createReader() };
  },
};
