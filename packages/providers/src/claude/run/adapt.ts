/** What aiq adds to a launch's command line for the sake of its account. */

import { writeFileSync } from 'node:fs';
import type { CommandLine } from '@aiq/os/supervise';
import type { Cli } from '../../cli.ts';
import type { LaunchPlace } from '../../everyday.ts';
import { withScratch } from '../../limit-notice.ts';
import { readRecord } from '../../records.ts';
import { memorySettings } from '../account/memory.ts';
import { lastValue, skimFlags, withLastFlags } from '../flags.ts';
import { projectAt } from '../project.ts';
import { readLayers, type Settings, withSettings } from '../settings.ts';
import { withLimitHooks } from './limits.ts';

function readMemory({ home }: Cli, { args }: CommandLine, cwd: string) {
  const project = projectAt(cwd);
  const { layers, faults } = readLayers(home, project, skimFlags(args).flags);
  // The CLI says best what is wrong with its settings.
  return { layers, memory: faults.length > 0 ? {} : memorySettings(home, project, layers) };
}

export function worker(cli: Cli, command: CommandLine, { cwd, scratch }: LaunchPlace): CommandLine {
  const { layers, memory } = readMemory(cli, command, cwd);
  const { flags } = skimFlags(command.args);
  // aiq's flag must not become the value that the user's last one lacks.
  const lacksValue = !command.args.includes('--') && flags.at(-1)?.values.at(-1) === '--';
  if (!memory.autoMemoryDirectory || lacksValue) return command;
  // It goes last, so that a wrapper script finds the user's arguments where they were.
  const { args: added } = withSettings({ ...command, args: [] }, layers, memory, `${scratch}.memory.json`);
  return { ...command, args: withLastFlags(command.args, ...added) };
}

/** Adds to the settings that aiq wrote for this launch, if it wrote any. */
export function interactive(
  cli: Cli,
  command: CommandLine,
  { cwd, scratch, hooksDir }: LaunchPlace & { hooksDir: string },
) {
  const file = lastValue(skimFlags(command.args).flags, '--settings');
  if (!file?.startsWith(`${scratch}.`)) return command;
  const settings: Settings = readRecord(file);
  const { memory } = readMemory(cli, command, cwd);
  writeFileSync(file, JSON.stringify({ ...settings, ...memory, hooks: withLimitHooks(settings.hooks, hooksDir) }));
  return withScratch(command, scratch);
}
