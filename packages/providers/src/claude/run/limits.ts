/** A refusal need not show in the status line: a model's own cap never does, and none runs under the limit menu. */

import { statOf } from '@aiq/os/files';
import { readEdge } from '@aiq/os/tail';
import type { QuotaReports } from '../../everyday.ts';
import { limitHook } from '../../limit-notice.ts';
import { parseJson, textAt } from '../../loose-json.ts';
import { readRecord } from '../../records.ts';
import type { Settings } from '../settings.ts';
import { limitOf, readEntry } from '../transcript.ts';

/** The record of a refusal is written this close to its hook. */
const SAME_REFUSAL_MS = 10_000;

const HOOKS = { StopFailure: 'refused', UserPromptSubmit: 'prompt' } as const;

export function withLimitHooks(own: Settings['hooks'], hooksDir: string): Settings['hooks'] {
  const hooks = { ...own };
  for (const [event, role] of Object.entries(HOOKS))
    hooks[event] = [...(hooks[event] ?? []), { hooks: [limitHook(hooksDir, role)] }];
  return hooks;
}

export const limit: QuotaReports['limit'] = ({ scratch, since }) => {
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
