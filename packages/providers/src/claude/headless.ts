/** A milestone on `claude -p`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Headless } from '../headless.ts';
import { billingFault } from './billing.ts';
import { headlessReader } from './headless-reader.ts';
import { intentFlags } from './intent.ts';
import { projectAt } from './project.ts';
import { readLayers } from './settings.ts';

/**
 * The rules that allow the check and no other command. The CLI judges each command of a compound line by itself, and in
 * a rule a backslash takes the meaning from `*` and from brackets.
 */
export function checkRules(check: string): string[] {
  const parts = check.match(/(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[<>]&|&>|[^;&|\n])+/g) ?? [];
  const commands = new Set([check, ...parts].map((command) => command.trim()).filter(Boolean));
  const rule = (command: string) => {
    const escaped = command.replace(/[\\()*]/g, '\\$&');
    // Claude Code 2.1 heeds an escaped `*` only beside a real one, so such a command may also take further arguments.
    // It matches that kind of rule against the command less its redirections.
    return command.includes('*') ? `${escaped.replace(/ +\d?>&\d$/, '')} *` : escaped;
  };
  return [...commands].map((command) => `Bash(${rule(command)})`);
}

export const headless: Headless = {
  async billing({ home }, cwd) {
    const fault = billingFault(readLayers(home, projectAt(cwd), []).layers);
    return fault?.replace(/\. Remove it\.$/, '') ?? null;
  },

  async prepare({ cli, dir, intent, models, check, prompt, schema, conversation }) {
    const settings = join(dir, 'settings.json');
    writeFileSync(settings, JSON.stringify({ permissions: { allow: check ? checkRules(check) : [] } }), {
      mode: 0o600,
    });
    const argv = [
      cli.binary,
      ...['--print', '--verbose', '--output-format', 'stream-json'],
      ...['--json-schema', JSON.stringify(schema)],
      ...['--settings', settings],
      ...intentFlags({ ...intent, permission: intent.permission ?? 'edits' }, models),
      ...(conversation ? ['--resume', conversation] : []),
    ];
    return { argv, env: cli.env, stdin: prompt, reader: headlessReader() };
  },
};
