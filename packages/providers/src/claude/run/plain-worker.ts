/** A `claude -p` that prints no stream. In plain text a refusal looks like any answer, so the CLI's own records decide. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '@aiq/os/files';
import { readEdge } from '@aiq/os/tail';
import type { Home } from '../../cli.ts';
import type { TurnFailed } from '../../failures.ts';
import { failed } from '../../failures.ts';
import { parseJson } from '../../loose-json.ts';
import { transcriptsDir } from '../conversations.ts';
import { creditsRequired, isAnswer, limitOf, readEntry } from '../transcript.ts';
import { NO_LOGIN } from './reader.ts';

interface Run {
  home: Home;
  cwd: string;
  since: number;
  stdout: string;
}

/** The conversations in this folder that have ended, since the run began, in the very refusal that it printed. */
function refusalsLike({ home, cwd, since, stdout }: Run) {
  const dir = existsSync(cwd) && transcriptsDir(home, cwd);
  if (!dir || !existsSync(dir)) return [];
  return readdirSync(dir)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(dir, name))
    .filter((path) => (statOf(path)?.mtimeMs ?? 0) >= since)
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

/** Of a run that exited with 1. `events` are its diagnostics. */
export function plainOutcome(
  run: Run,
  events: string,
  untouched: boolean,
): { failure?: TurnFailed; untouched: boolean } {
  const { stdout } = run;
  const error = events.split('\n').findLast((line) => line.includes('"event":"cli_api_error"')) ?? '';
  if (error.includes('"status":401')) return { failure: failed('signed-out', 'the login was refused'), untouched };
  if (untouched && stdout.includes('Not logged in · Please run /login')) return { failure: NO_LOGIN, untouched };
  if (!error.includes('"status":429')) return { untouched: false };
  if (/requires usage credits|Usage credits are required/.test(stdout))
    return { failure: creditsRequired(/"model":"(.*?)"/.exec(error)?.[1]), untouched };
  const alike = refusalsLike(run);
  // With --no-session-persistence there is no transcript to tell a spent window from mere throttling.
  if (!alike[0] && !/"api_error":"usage_limit_reached"|You've hit your /.test(stdout)) return { untouched: false };
  return {
    failure: { ...failed('limit', 'the usage limit was reached'), ...alike[0]?.limit },
    // The diagnostics are no promise of the vendor's, so the transcripts can overrule them.
    untouched: untouched && (alike.length === 0 || alike.some(({ answered }) => !answered)),
  };
}
