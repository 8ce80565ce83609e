/** A refusal need not show in the status line: a model's own cap never does, and none runs under the limit menu. */

import { writeFileSync } from 'node:fs';
import { statOf } from '@aiq/os/files';
import type { CommandLine } from '@aiq/os/supervise';
import { readEdge } from '@aiq/os/tail';
import type { Everyday, QuotaReports } from '../../everyday.ts';
import { limitHook, withScratch } from '../../limit-notice.ts';
import { parseJson, textAt } from '../../loose-json.ts';
import { readRecord } from '../../records.ts';
import { lastValue, skimFlags } from '../flags.ts';
import type { Settings } from '../settings.ts';
import { limitOf, readEntry } from '../transcript.ts';

/** The record of a refusal is written this close to its hook. */
const SAME_REFUSAL_MS = 10_000;

const HOOKS = { StopFailure: 'refused', UserPromptSubmit: 'prompt' } as const;

/** Adds the hooks to the settings that aiq wrote for this launch, if it wrote any. */
function withLimitHooks(command: CommandLine, { scratch, hooksDir }: { scratch: string; hooksDir: string }) {
  const file = lastValue(skimFlags(command.args).flags, '--settings');
  if (!file?.startsWith(`${scratch}.`)) return command;
  const settings: Settings = readRecord(file);
  const hooks = { ...settings.hooks };
  for (const [event, role] of Object.entries(HOOKS))
    hooks[event] = [...(hooks[event] ?? []), { hooks: [limitHook(hooksDir, role)] }];
  writeFileSync(file, JSON.stringify({ ...settings, hooks }));
  return withScratch(command, scratch);
}

const limit: QuotaReports['limit'] = ({ scratch, since }) => {
  const file = `${scratch}.limit`;
  const at = statOf(file)?.mtimeMs;
  if (at === undefined || at < since) return undefined;
  // Another account may have gone on with the conversation since.
  for (const line of readEdge(textAt(readRecord(file), 'transcript_path'), 'tail').reverse()) {
    const entry = line.includes('"isApiErrorMessage":true') ? readEntry(parseJson(line)) : undefined;
    const found = entry && Math.abs(Date.parse(entry.timestamp ?? '') - at) < SAME_REFUSAL_MS && limitOf(entry);
    if (found) return { ...found, at };
  }
  return undefined;
};

export const withLimitReports = ({ reports, ...everyday }: Everyday): Everyday => ({
  ...everyday,
  continueArgs: ['--continue'],
  reports: reports && {
    ...reports,
    command: async (cli, command, place) =>
      withLimitHooks((await reports.command?.(cli, command, place)) ?? command, place),
    limit,
  },
});
