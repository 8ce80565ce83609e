import { messageOf } from '@aiq/core/errors';

/** The sentence for a failure of the database or the disk under it, or null for any other error. */
export function storageProblem(error: unknown, file: string): string | null {
  const code = String((error as { code?: unknown } | null)?.code);
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code))
    return `The disk that holds ${file} is full. Free some space; nothing was lost.`;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return `${file} is damaged, and aiq has left it as it is. Move it aside and add your accounts again; their logins are intact.`;
  }
  return /^SQLITE_(IOERR|CANTOPEN|READONLY|BUSY|PERM)/.test(code) ? `Cannot use ${file}: ${messageOf(error)}.` : null;
}
