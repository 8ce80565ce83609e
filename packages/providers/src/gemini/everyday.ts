import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Permission } from '@aiq/core/intent';
import { replaceFile } from '@aiq/os/files';
import type { Home } from '../cli.ts';
import type { Everyday, EverydayRequest } from '../everyday.ts';
import { readerOfExit } from '../failures.ts';
import { flagValue, flagValues, hasFlag } from '../flag-values.ts';
import { parseObject } from '../loose-json.ts';
import { failureOf } from './failure.ts';
import { environmentIn } from './login.ts';
import { modelArgs, tierOf } from './models.ts';
import { NO_PLAN_MODE, policyArgs } from './policy.ts';
import { literal } from './prompt.ts';
import { statePath } from './settings.ts';

const PLAIN_COMMANDS = ['mcp', 'extensions', 'extension', 'skills', 'skill', 'hooks', 'hook', 'gemma'];
const PLAIN_FLAGS = ['-h', '--help', '-v', '--version', '-l', '--list-extensions'];
/** These spend nothing but need an account's home, or hold a dialogue on stdin. */
const IN_PLACE_FLAGS = ['--acp', '--experimental-acp', '--list-sessions', '--delete-session', '--list-models'];

const MODES: Record<Permission, string> = {
  'read-only': 'plan',
  ask: 'default',
  edits: 'auto_edit',
  guarded: 'auto_edit',
  sandbox: 'plan',
  bypass: 'yolo',
};

const tierIn = (args: string[]) => tierOf(flagValue(args, '-m', '--model') ?? '');

/** The file goes among the CLI's own temporary files, where its sandbox can read it. */
function noPlanArgs(home: Home): string[] {
  const file = statePath(home.dir, 'tmp', 'aiq-policy.toml');
  mkdirSync(statePath(home.dir, 'tmp'), { recursive: true, mode: 0o700 });
  replaceFile(file, NO_PLAN_MODE);
  return policyArgs(home, file);
}

function argsFor(home: Home, { args, prompt, worker, intent, models }: EverydayRequest): string[] {
  const native = args ?? [];
  const model = hasFlag(native, '-m', '--model') ? [] : modelArgs(intent, models);
  const open = intent.permission && !hasFlag(native, '--approval-mode', '-y', '--yolo');
  const flags = [...model, ...(open && intent.permission ? [`--approval-mode=${MODES[intent.permission]}`] : [])];
  if (args) return [...flags, ...args];
  if (worker) return [...flags, ...noPlanArgs(home), `--prompt=${literal(prompt ?? '')}`];
  return prompt === null ? flags : [...flags, `--prompt-interactive=${literal(prompt)}`];
}

/** The CLI's report of a failed turn holds the conversation so far. Its text output never shows a tool call. */
function calledNoTool(tmp: string): boolean {
  try {
    const reports = readdirSync(tmp).filter((name) => name.startsWith('gemini-client-error-Turn'));
    const showsWork = (name: string) =>
      /"function(Call|Response)"|<state_snapshot>/.test(readFileSync(join(tmp, name), 'utf8'));
    return reports.length > 0 && !reports.some(showsWork);
  } catch {
    return false;
  }
}

export const everyday: Everyday = {
  workerWords: ['-p', '--prompt'],

  classify(args, piped) {
    if (PLAIN_COMMANDS.includes(args[0] ?? '') || hasFlag(args, ...PLAIN_FLAGS)) return { kind: 'plain' };
    const tier = tierIn(args);
    const headless = hasFlag(args, '-p', '--prompt') || piped.stdin || piped.stdout;
    return headless && !hasFlag(args, '-i', '--prompt-interactive', ...IN_PLACE_FLAGS)
      ? { kind: 'worker', tier, replaysStdin: true }
      : { kind: 'interactive', tier };
  },

  folders: (args) => flagValues(args, '--include-directories').flatMap((list) => list.split(',')),

  command: (cli, request) => ({
    file: cli.binary,
    args: argsFor(cli.home, request),
    env: environmentIn(cli, process.cwd()),
  }),

  async watch(_cli, command, { scratch }) {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    return {
      command: { ...command, env: { ...command.env, TMPDIR: scratch } },
      holds(line) {
        const event = parseObject(line);
        return (
          event?.type === 'init' || event?.role === 'user' || (event?.type === 'result' && event.status === 'error')
        );
      },
      reader: readerOfExit(({ code, stdout, stderr }) => ({
        failure: code === 0 ? undefined : failureOf(code, `${stderr}\n${stdout}`, tierIn(command.args), Date.now()),
        untouched: code === 41 || calledNoTool(scratch),
      })),
    };
  },
};
