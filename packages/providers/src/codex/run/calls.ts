/** The tool calls of a headless run. Only its rollout has them all: the output leaves out what the sandbox refuses. */

import type { Signal } from '@aiq/core/signal';
import { calledSignal, callWords } from '../../calls.ts';
import { denialReader } from '../../denials.ts';
import { parseJson } from '../../loose-json.ts';
import type { Entry } from '../rollout.ts';

export type Call = Extract<Entry, { type: 'call' }>;

/** How a command fails in Codex's sandbox. */
const SANDBOXED =
  /: (Read-only file system|Operation not permitted)|Could not resolve host|getaddrinfo EAI_AGAIN|\b(EPERM|EROFS):/;

/** Current models reach the shell through a JavaScript tool. */
function commandIn(source: string): string | undefined {
  const [, quote, literal] = /\bcmd["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\]){1,2000})/.exec(source) ?? [];
  return quote === '"' ? String(parseJson(`"${literal}"`) ?? literal) : literal;
}

export function toolAndInput(call: Pick<Call, 'name' | 'input' | 'arguments'>): [string, Record<string, string>] {
  const source = call.input ?? call.arguments ?? '';
  const command = commandIn(source);
  return command ? ['Bash', { command, source }] : [call.name ?? 'a tool', { description: source, source }];
}

export function callSignals(call: Call, output: unknown): Signal[] {
  const [tool, input] = toolAndInput(call);
  const isDenied = input.command && SANDBOXED.test(JSON.stringify(output));
  return [
    calledSignal(tool, input, output),
    ...denialReader()(tool, input, output),
    ...(isDenied ? [{ type: 'denied', what: callWords(tool, input) } as const] : []),
  ];
}
