import { isUserError, messageOf } from '@aiq/core/errors';
import { pathsFor } from '@aiq/store/paths';
import { storageProblem } from '@aiq/store/storage-problem';

/** Tells the user what went wrong in a sentence, and returns the exit code for it. */
export function reportFailure(error: unknown): number {
  if (isUserError(error)) {
    process.stderr.write(error.token ? `aiq: refused: ${error.token}\n${error.message}\n` : `aiq: ${error.message}\n`);
    return error.exitCode;
  }
  const detail = process.env.AIQ_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  process.stderr.write(`aiq: ${storageProblem(error, pathsFor(process.env).database) ?? detail}\n`);
  return 1;
}
