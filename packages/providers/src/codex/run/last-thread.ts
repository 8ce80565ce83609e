/** Codex's `--last` looks only at the conversations that the signed-in account began, and else starts a new one. */

import { resolve } from 'node:path';
import { realPath } from '@aiq/os/files';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import { withAppServer } from '../app-server.ts';
import { valuesOf } from '../overrides.ts';
import { skim } from './everyday.ts';

const Threads = v.object({ data: v.array(v.object({ id: v.string() })) });

/** `args` with the id of the latest conversation on any account in place of `--last`. */
export async function namingLastThread(cli: Cli, args: string[], cwd: string): Promise<string[]> {
  const { subcommand, flags } = skim(args);
  const verb = args.findIndex((word) => word === 'resume' || word === 'fork');
  const last = args.indexOf('--last');
  if (verb < 0 || last < verb || flags.some((flag) => /^--(remote=|oss$)/.test(flag))) return args;
  const folder = resolve(cwd, valuesOf(flags, 'cd').at(-1) ?? '.');
  const withHeadless = subcommand !== args[verb] || flags.includes('--include-non-interactive');
  const filter = {
    limit: 1,
    sortKey: 'updated_at',
    sourceKinds: ['cli', 'vscode', ...(withHeadless ? ['exec', 'appServer'] : [])],
    ...(!flags.includes('--all') && { cwd: [folder, realPath(folder)] }),
  };
  const [thread] = (await withAppServer(cli, {}, (call) => call('thread/list', filter, Threads))).data;
  return thread ? args.toSpliced(last, 1).toSpliced(verb + 1, 0, thread.id) : args;
}
