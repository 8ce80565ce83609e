import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { makePrivateDir } from '@aiq/store/paths';
import { logFile } from '@aiq/store/task-files';
import { redact } from '@aiq/workspace/redact';
import type { Services } from '../runtime/services.ts';

export interface TaskLog {
  write(text: string): void;
  /** Resolves once all that was written is in the file. */
  flush(): Promise<void>;
}

/** Gathers lines for this long, so that a secret that spans several is seen whole. */
const GATHER_MS = 100;
/** Redaction holds the daemon up, so a flood keeps only its start and its end in each batch. */
const LONGEST_BATCH = 256 * 1024;

function shortened(text: string): string {
  if (text.length <= LONGEST_BATCH) return text;
  // Cuts between words leave no half of a secret.
  const [start, end] = [text.slice(0, LONGEST_BATCH / 2), text.slice(-LONGEST_BATCH / 2)];
  const head = start.slice(0, Math.max(0, start.lastIndexOf(' '), start.lastIndexOf('\n')));
  return `${head}\n(${text.length - LONGEST_BATCH} characters are left out)\n${end.replace(/^\S*/, '')}`;
}

/** Appends to a task's log, with secrets redacted. A log that cannot be written does not stop the work. */
export function openTaskLog({ pool, log }: Services, id: string): TaskLog {
  const file = logFile(pool.paths, id);
  let gathered = '';
  let written = Promise.resolve();
  function flush(): Promise<void> {
    const text = gathered;
    gathered = '';
    written = written
      .then(async () => {
        if (!text) return;
        makePrivateDir(dirname(file));
        appendFileSync(file, await redact(stripVTControlCharacters(shortened(text))), { mode: 0o600 });
      })
      .catch((err) => log.warn({ err, task: id }, "could not write a task's log"));
    return written;
  }
  return {
    write(text) {
      if (!gathered) setTimeout(flush, GATHER_MS);
      gathered += `${text}\n`;
    },
    flush,
  };
}
