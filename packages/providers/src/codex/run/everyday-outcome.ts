/** What became of a `codex exec`, which exits with 1 for every failure. Its rollout has the cause and the quota. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOf } from '@aiq/os/files';
import { readEdge } from '@aiq/os/tail';
import type { Home } from '../../cli.ts';
import type { WorkerExit, WorkerMeter, WorkerOutcome } from '../../everyday.ts';
import { parseJson } from '../../loose-json.ts';
import { failureOf } from '../failure.ts';
import { type Entry, quotaReader, readEntry } from '../rollout.ts';

const THREAD = /^(?:session id: |\{"type":"thread\.started","thread_id":")([\da-f-]{36})/m;
/** The headings of a command, a message and the final count, in the progress on stderr. */
const SIGN_OF_WORK = /^(exec|codex|tokens used)$/m;
const TELLING = /^.{0,120}"type":"(task_started|task_complete|token_count|token_usage_record)"/;

/** A thread's id starts with the time of its creation, whose local date names its rollout's folder. */
function rolloutOf(home: Home, id: string): string | undefined {
  const at = new Date(Number.parseInt(id.replace('-', '').slice(0, 12), 16));
  const date = [at.getFullYear(), at.getMonth() + 1, at.getDate()].map((part) => String(part).padStart(2, '0'));
  const dir = join(home.dir, 'sessions', ...date);
  const name = existsSync(dir) ? readdirSync(dir).find((file) => file.endsWith(`${id}.jsonl`)) : undefined;
  return name && join(dir, name);
}

function entriesOf(rollout: string, since: number): Entry[] {
  return readEdge(rollout, 'tail')
    .flatMap((line) => (TELLING.test(line) && readEntry(parseJson(line), since)) || [])
    .filter(({ writtenAt }) => writtenAt >= since);
}

/** With --ephemeral there is no rollout, and a run that the vendor turns away as it starts has none yet. */
function outcomeFromOutput({ code, stdout, stderr }: WorkerExit): WorkerOutcome {
  const last = /^\{"type":"turn\.failed".*/m.exec(stdout)?.[0] ?? stderr.match(/^error: .*/gim)?.at(-1) ?? '';
  const untouched = !SIGN_OF_WORK.test(stderr);
  if (code !== 1) return { untouched: false };
  if (last.includes('You’ve hit your usage limit')) return { refusal: { cause: 'limit' }, untouched };
  if (last.includes('Your access token could not be refreshed')) return { refusal: { cause: 'signed-out' }, untouched };
  return { untouched: false };
}

const readingIn = (entries: Entry[]): WorkerOutcome['reading'] =>
  entries.flatMap(quotaReader()).findLast((signal) => signal.type === 'reading');

export function meterOf(home: Home): WorkerMeter {
  const since = Date.now();
  let id: string | undefined;
  let rollout: string | undefined;
  let size = 0;
  return {
    hear(line) {
      id ??= THREAD.exec(line)?.[1];
    },
    reading() {
      rollout ??= id && rolloutOf(home, id);
      if (!rollout || size === sizeOf(rollout)) return undefined;
      size = sizeOf(rollout);
      const entries = entriesOf(rollout, since);
      return entries.at(-1)?.type === 'task_complete' ? undefined : readingIn(entries);
    },
  };
}

export function outcomeOf(exit: WorkerExit, home: Home, since: number): WorkerOutcome {
  const id = (THREAD.exec(exit.stderr) ?? THREAD.exec(exit.stdout))?.[1];
  const rollout = id && rolloutOf(home, id);
  const entries = rollout ? entriesOf(rollout, since) : [];
  const end = entries.findLast((entry) => entry.type === 'task_complete');
  const reading = readingIn(entries);
  if (!end) return { ...outcomeFromOutput(exit), reading };
  const { cause } = end.error ? failureOf(end.error.message, end.error.codex_error_info) : { cause: null };
  const whole = entries.some(({ type }) => type === 'task_started');
  // Progress repeats the prompt, which may hold anything, so it decides only where the turn's start is out of reach.
  const untouched =
    !entries.some(({ type }) => type === 'token_usage_record') && (whole || !SIGN_OF_WORK.test(exit.stderr));
  return { untouched, reading, ...((cause === 'limit' || cause === 'signed-out') && { refusal: { cause } }) };
}
