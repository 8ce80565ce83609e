import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readRange } from '@aiq/os/tail';
import type { Home } from '../cli.ts';
import type { PastConversation } from '../provider.ts';
import { projectFolder } from './project.ts';

/** The first prompt follows a few short records. A transcript can be tens of megabytes. */
const HEAD_BYTES = 64 * 1024;

export const isConversationId = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

export const transcriptsDir = (home: Home, cwd: string): string =>
  join(home.dir, 'projects', projectFolder(realpathSync.native(cwd)));

/** Leaves out headless runs, sessions that never got a prompt, and other folders whose names are spelled alike. */
function isUsersOwn(transcript: string, cwd: string): boolean {
  const bytes = readRange(transcript, 0, HEAD_BYTES);
  const head = String(bytes);
  const folder = /"cwd":("(?:[^"\\]|\\.)*")/.exec(head)?.[1];
  const headless = /"entrypoint":"([^"]*)"/.exec(head)?.[1]?.startsWith('sdk');
  const prompted = bytes.length === HEAD_BYTES || head.includes('"type":"user"');
  return prompted && !headless && (folder === undefined || folder === JSON.stringify(cwd));
}

/** The user's own conversations in `cwd`, newest first. */
export function conversations(home: Home, cwd: string): PastConversation[] {
  const dir = transcriptsDir(home, cwd);
  if (!existsSync(dir)) return [];
  const folder = realpathSync.native(cwd);
  return readdirSync(dir)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ id: basename(name, '.jsonl'), transcript: join(dir, name) }))
    .filter(({ id, transcript }) => isConversationId(id) && isUsersOwn(transcript, folder))
    .map((found) => ({ ...found, modifiedAt: statSync(found.transcript).mtimeMs }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}
