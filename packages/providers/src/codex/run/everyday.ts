import { parseArgs as tokenize } from 'node:util';
import { changeIntent, NO_INTENT, spellingFor } from '@aiq/core/intent';
import type { Everyday, EverydayRequest, Invocation } from '../../everyday.ts';
import { codexExecutable } from '../executable.ts';
import { intentFlags } from '../intent-flags.ts';
import { OPTIONS } from '../long/parse-args.ts';
import { tierOf } from '../models.ts';
import { reports } from './reports.ts';

/** The subcommands that send no code to a model. */
const PLAIN = new Set(
  `archive completion debug delete doctor features help login logout mcp migrate-nfs-db migrate-rollouts plugin queue
  sandbox unarchive update`.split(/\s+/),
);
const WORKERS = ['exec', 'e', 'review'];

/** What `--json` prints before the model has answered, its warnings included. */
const BEFORE_AN_ANSWER =
  /^\{"type":"(thread\.started|turn\.started|turn\.failed|error|item\.completed","item":\{"id":"\w+","type":"error)"/;

export function skim(args: string[]) {
  const { tokens } = tokenize({ args, options: OPTIONS, strict: false, tokens: true });
  const first = tokens.find(({ kind }) => kind !== 'option');
  const options = tokens.filter((token) => token.kind === 'option');
  const setting = (key: string) =>
    options
      .findLast(({ name, value }) => name === 'config' && value?.split('=')[0]?.trim() === key)
      ?.value?.replace(/^[^=]*=|["'\s]/g, '');
  return {
    subcommand: first?.kind === 'positional' ? first.value : '',
    flags: options.map(({ name, value }) =>
      value === undefined ? `--${name}` : `--${name}=${value.replace(/^=/, '')}`,
    ),
    informs: options.some(({ name }) => name === 'help' || name === 'version'),
    model: options.findLast(({ name }) => name === 'model')?.value?.replace(/^=/, '') ?? setting('model'),
    effort: setting('model_reasoning_effort'),
    folders: options.flatMap(({ name, value }) => (/^(cd|add-dir)$/.test(name) && value?.replace(/^=/, '')) || []),
  };
}

function classify(args: string[]): Invocation {
  const { subcommand, informs, model } = skim(args);
  if (informs || PLAIN.has(subcommand)) return { kind: 'plain' };
  const tier = tierOf(model ?? '');
  if (!WORKERS.includes(subcommand)) return { kind: 'interactive', tier };
  return { kind: 'worker', tier, replaysStdin: subcommand !== 'review' || args.includes('-') };
}

function argsFor({ args, prompt, worker, intent, models }: EverydayRequest): string[] {
  if (args) {
    const { model, effort } = skim(args);
    const open = {
      tier: model ? null : intent.tier,
      effort: effort ? null : intent.effort,
      spelling: model ? {} : { model: spellingFor(intent, 'codex').model },
    };
    return [...intentFlags(changeIntent(NO_INTENT, 'codex', open), models), ...args];
  }
  // Codex's shared daemon takes 400 MB of disk for each account, and outlives the launch.
  const mode = worker ? ['exec', '--skip-git-repo-check'] : ['--no-daemon'];
  return [...mode, ...intentFlags(intent, models), ...(prompt === null ? [] : ['--', prompt])];
}

export const codexEveryday: Everyday = {
  workerWords: WORKERS,
  classify,
  folders: (args) => skim(args).folders,
  command: (cli, request) => ({ ...codexExecutable(cli), args: argsFor(request) }),
  watch: async ({ home }, command) => ({
    command,
    holds: (line) => BEFORE_AN_ANSWER.test(line),
    reader: (await import('./reader.ts')).createReader(home),
  }),
  reports,
};
