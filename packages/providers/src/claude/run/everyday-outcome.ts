/** What became of a `claude -p`. In plain text a refusal looks like any answer, so the CLI's own records decide. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readEdge } from '@aiq/os/tail';
import * as v from 'valibot';
import type { Home } from '../../cli.ts';
import type { WorkerExit, WorkerOutcome } from '../../everyday.ts';
import { parseJson } from '../../loose-json.ts';
import { transcriptsDir } from '../conversations.ts';
import { maybe, parseAs } from '../json.ts';
import { FIVE_HOUR, WEEKLY } from '../readings.ts';
import { isAnswer, limitOf, readEntry } from '../transcript.ts';

interface Run extends WorkerExit {
  /** The run's diagnostics. */
  events: string;
  unanswered: boolean;
  home: Home;
  cwd: string;
  since: number;
}

const Figure = maybe(v.object({ utilization: v.number(), resetsAt: maybe(v.number()) }));
const RateLimitEvent = v.object({
  type: v.literal('rate_limit_event'),
  written_at: maybe(v.string()),
  rate_limit_info: v.object({ unifiedWindows: v.object({ five_hour: Figure, seven_day: Figure }) }),
});

/** Only `--output-format stream-json` tells of quota. */
export function readingIn({ stdout, since }: Pick<Run, 'stdout' | 'since'>): WorkerOutcome['reading'] {
  const line = stdout.split('\n').findLast((text) => text.includes('"rate_limit_event"'));
  const event = parseAs(RateLimitEvent, parseJson(line ?? ''));
  if (!event) return undefined;
  const { five_hour, seven_day } = event.rate_limit_info.unifiedWindows;
  const observedAt = Date.parse(event.written_at ?? '') || since;
  const windows = [
    { kind: FIVE_HOUR, figure: five_hour },
    { kind: WEEKLY, figure: seven_day },
  ].flatMap(({ kind, figure }) => {
    if (!figure) return [];
    const resetsAt = figure.resetsAt === undefined ? null : figure.resetsAt * 1000;
    return [{ ...kind, usedPct: Math.min(100, figure.utilization * 100), resetsAt, observedAt }];
  });
  return { windows };
}

/** The conversations in this folder that have ended, since the run began, in the very refusal that it printed. */
function refusalsLike({ home, cwd, since, stdout }: Run) {
  const dir = existsSync(cwd) && transcriptsDir(home, cwd);
  if (!dir || !existsSync(dir)) return [];
  return readdirSync(dir)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(dir, name))
    .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since)
    .flatMap((path) => {
      const entries = readEdge(path, 'tail')
        .flatMap((line) => readEntry(parseJson(line)) ?? [])
        .filter(({ timestamp }) => Date.parse(timestamp ?? '') >= since);
      const last = entries.findLast(({ type }) => type === 'assistant');
      const content = last?.message?.content;
      const words = typeof content === 'string' ? content : content?.[0]?.text;
      const limit = last && words && stdout.includes(words) && limitOf(last);
      return limit ? [{ limit, answered: entries.some(isAnswer) }] : [];
    });
}

export function outcomeOf(run: Run): WorkerOutcome {
  const { code, stdout, events, unanswered } = run;
  const reading = readingIn(run);
  if (code !== 1) return { untouched: false, reading };
  const error = events.split('\n').findLast((line) => line.includes('"event":"cli_api_error"')) ?? '';
  if (error.includes('"status":401')) return { refusal: { cause: 'signed-out' }, untouched: unanswered };
  if (unanswered && stdout.includes('Not logged in · Please run /login'))
    return { refusal: { cause: 'signed-out' }, loginUnread: true, untouched: true };
  if (!error.includes('"status":429')) return { untouched: false, reading };
  const alike = refusalsLike(run);
  // With --no-session-persistence there is no transcript to tell a spent window from mere throttling.
  if (!alike[0] && !/"api_error":"usage_limit_reached"|You've hit your /.test(stdout)) return { untouched: false };
  // The diagnostics are no promise of the vendor's, so the transcripts can overrule them.
  const untouched = unanswered && (alike.length === 0 || alike.some(({ answered }) => !answered));
  return { refusal: { cause: 'limit', ...alike[0]?.limit }, untouched, reading };
}
