/** Both CLIs take a first prompt only as an argument, which any user of the machine can read. */

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promptElsewhere } from '@aiq/core/messages';
import type { LaunchRequest } from './provider.ts';

/** The hook that gives the model a prompt which is kept out of the arguments. */
export const PROMPT_HOOK = 'prompt.sh';

/**
 * The launch's prompt as its last arguments. A confidential one is only named there: a hook hands it over if it has no
 * more than `mostCharacters`, and a file keeps it through a compaction.
 */
export function promptArguments(request: LaunchRequest, mostCharacters = Number.POSITIVE_INFINITY): string[] {
  const { dir, notesDir, prompt, confidential } = request;
  if (prompt === null || !confidential) return prompt === null ? [] : ['--', prompt];
  const path = join(notesDir, `prompt-${basename(dir)}.md`);
  // A very long prompt is in that file already.
  if (!prompt.includes(path)) writeFileSync(path, prompt, { mode: 0o600 });
  const fits = prompt.length <= mostCharacters;
  const output = { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: prompt } };
  if (fits) writeFileSync(join(dir, 'prompt.json'), JSON.stringify(output), { mode: 0o600 });
  // A CLI knows a slash command only at the start of the argument. Its name tells other users little.
  const command = /^\/[\w:-]+(?=\s|$)/.exec(prompt)?.[0];
  return ['--', [command, promptElsewhere(path, fits)].filter(Boolean).join(' ')];
}
