/** A tool from `[tools]`: any program that takes the prompt on stdin and prints the result on stdout. */

import { resolve } from 'node:path';
import { refusal } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { withRealStreams } from '@aiq/os/run-to-end';
import { findProgram } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import type { HeadlessRun, RunReader } from '@aiq/providers/headless';
import { PROFILES } from '@aiq/providers/profiles';

export const isProvider = (tool: string): boolean => PROFILES.some(({ name }) => name === tool);

/** What stands for a custom tool where an account is named, as in a `[workspaces]` rule. */
export const customAccount = (tool: string): string => `tools/${tool}`;

/** The tool's command line. A relative path is relative to the workspace. */
export function customCommand({ config, paths }: Pool, tool: string, workspace: string, env: Env): string[] {
  const [program, ...args] = config.tools[tool]?.command ?? [];
  if (program === undefined) throw refusal('bad-config', `${paths.config} no longer has [tools.${tool}].`);
  const path = program.startsWith('~/') ? expandHome(program, env) : resolve(workspace, program);
  const found = findProgram(program.includes('/') ? path : program, env);
  if (found) return [found, ...args];
  throw refusal('no-binary', `tools.${tool}.command in ${paths.config} runs "${program}", which was not found.`);
}

/** The result comes last, so only this much of the output is kept for it. */
const KEPT_CHARACTERS = 1024 * 1024;

function customReader(): RunReader {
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

export function customRun(command: string[], env: Env, prompt: string): HeadlessRun {
  const { file, args } = withRealStreams(command, env, 'apart');
  return { argv: [file, ...args], env, stdin: prompt, reader: customReader() };
}
