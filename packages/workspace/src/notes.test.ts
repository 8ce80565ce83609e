import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '@aiq/os/fixtures/sandbox';
import { expect, test } from 'vitest';
import { makeNotesDir, removeNotesBefore, removePromptsBefore } from './notes.ts';

test("a session's old notes and prompts go, and its recent prompts and all else stay", () => {
  const { home } = sandbox();
  const dir = makeNotesDir(home);
  const kept = ['note-aa-30.md', 'note-bb-1.md', 'plan-aa-1.md', 'prompt-aa-20.md', 'prompt-bb-1.md'];
  for (const name of [...kept, 'note-aa-29.md', 'note-aa-2-side.md', 'prompt-aa-19.md'])
    writeFileSync(join(dir, name), 'text');
  removeNotesBefore(home, 'aa-30');
  removePromptsBefore(home, 'aa-30');
  expect(readdirSync(dir).sort()).toEqual(['.gitignore', ...kept]);
});
