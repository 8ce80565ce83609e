/** The notes that agents write in the workspace. */

import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type NoteFacts, notePath, noteStatus, notesDir, questionIn } from '@aiq/core/note';
import { readStart } from '@aiq/os/text-file';
import type { Db } from '@aiq/store/database';
import { archiveNote } from '@aiq/store/history';
import { redact } from './redact.ts';

/** About 12,000 tokens. A longer note has stopped being a summary, and is cut. */
const LONGEST_NOTE = 48 * 1024;

/** Makes the workspace's `.aiq`, which ignores itself in git. It does not make a workspace that is gone. */
export function makeNotesDir(workspace: string): string {
  const dir = notesDir(workspace);
  const stats = lstatSync(dir, { throwIfNoEntry: false });
  if (!stats) mkdirSync(dir);
  else if (!stats.isDirectory()) throw new Error(`${dir} is in the way of aiq's folder for notes`);
  if (!lstatSync(join(dir, '.gitignore'), { throwIfNoEntry: false })) writeFileSync(join(dir, '.gitignore'), '*\n');
  return dir;
}

/** A link is no note: it could lead a successor to a file that the agent may not read. */
export function readNote(path: string, limit = LONGEST_NOTE): { text: string; writtenAt: number } | null {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) return null;
    const text = new TextDecoder().decode(readStart(path, limit)).replaceAll('\0', '');
    // A cut in the middle of a word could leave half of a secret, which no rule would know.
    return {
      text: stats.size > limit ? text.replace(/\S{0,4096}$/, '\n(the rest is cut)') : text,
      writtenAt: stats.mtimeMs,
    };
  } catch {
    return null;
  }
}

export function noteFacts(workspace: string, token: string): NoteFacts | null {
  const note = readNote(notePath(workspace, token), 4096);
  if (!note) return null;
  const status = noteStatus(note.text);
  const whole = status === 'blocked' ? readNote(notePath(workspace, token)) : null;
  return { status, writtenAt: note.writtenAt, ...(whole && { question: questionIn(whole.text) }) };
}

export async function archive(db: Db, id: string, workspace: string, token: string): Promise<void> {
  const note = readNote(notePath(workspace, token));
  if (note) archiveNote(db, id, { launch: token, at: note.writtenAt, text: await redact(note.text) });
}

/** Removes from `.aiq` the session's files of one kind, except those of this launch and of the `spared` ones before it. */
function removeEarlier(workspace: string, kind: 'note' | 'prompt', token: string, spared: number): void {
  const dir = notesDir(workspace);
  const [id, number] = token.split('-');
  if (!lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(dir)) {
    const [, found, owner, launch] = /^(\w+)-(\w+)-(\d+)\b.*\.md$/.exec(name) ?? [];
    if (found === kind && owner === id && Number(launch) < Number(number) - spared)
      rmSync(join(dir, name), { force: true });
  }
}

/** The archive has them. */
export const removeNotesBefore = (workspace: string, token: string): void => removeEarlier(workspace, 'note', token, 0);

/** If a fresh conversation fails to start, the one before it goes on, and that may point to its prompts. */
const SPARED_PROMPTS = 10;

/** For a launch that starts a fresh conversation, which points to no earlier prompt. */
export const removePromptsBefore = (workspace: string, token: string): void =>
  removeEarlier(workspace, 'prompt', token, SPARED_PROMPTS);
