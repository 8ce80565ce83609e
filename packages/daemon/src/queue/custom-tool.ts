/** A tool from `[tools]`: any program that takes the prompt on stdin and prints the result on stdout. */
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { refusal } from '@aiq/core/errors';
import { findExecutable } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import type { HeadlessReader, HeadlessRun } from '@aiq/providers/headless';
import { PROFILES } from '@aiq/providers/profiles';
import type { Env } from '@aiq/providers/provider';
import { expandHome } from '@aiq/store/paths';

export const isProvider = (tool: string): boolean => PROFILES.some(({ name }) => name === tool);

/** What stands for a custom tool where an account is named, as in a `[workspaces]` rule. */
export const customAccount = (tool: string): string => `tools/${tool}`;

/** The tool's command line. A relative path is relative to the workspace. */
export function customCommand({ config, paths }: Pool, tool: string, workspace: string, env: Env): string[] {
  const [program, ...args] = config.tools[tool]?.command ?? [];
  if (program === undefined) throw refusal('bad-config', `${paths.config} no longer has [tools.${tool}].`);
  const path = program.startsWith('~/') ? expandHome(program, env) : resolve(workspace, program);
  const found = findExecutable(program.includes('/') ? path : program, env);
  if (found) return [found, ...args];
  throw refusal('no-binary', `tools.${tool}.command in ${paths.config} runs "${program}", which was not found.`);
}

/** The result comes last, so only this much of the output is kept for it. */
const KEPT_CHARACTERS = 1024 * 1024;

function customReader(): HeadlessReader {
  let output = '';
  return {
    line(text) {
      output += `${text}\n`;
      if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS);
      return { log: text };
    },
    end: ({ code }) => ({ answer: code === 0 ? output : null }),
  };
}

/**
 * Becomes the tool, with a file and real pipes in the folder "$0" as its streams. Node's are sockets, on which a
 * script's `cat /dev/stdin` and `>/dev/stderr` fail. The copiers outlast a SIGTERM, so that no last word is lost.
 */
const WRAPPER = `
command -p mkfifo "$0/out" "$0/err" || exit
(trap '' TERM; command -p cat "$0/out" & command -p cat "$0/err" >&2 &)
exec "$@" >"$0/out" 2>"$0/err" <"$0/prompt"
`;

export function customRun(command: string[], env: Env, { dir, prompt }: { dir: string; prompt: string }): HeadlessRun {
  writeFileSync(join(dir, 'prompt'), prompt, { mode: 0o600 });
  return { argv: ['/bin/sh', '-c', WRAPPER, dir, ...command], env, stdin: '', reader: customReader() };
}
