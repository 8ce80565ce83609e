import type { Tier } from '@aiq/core/intent';
import type { TurnFailed } from '../failures.ts';
import { failed, resetIn } from '../failures.ts';

export const UNTRUSTED =
  'Gemini CLI does not trust this folder. Run `aiq run gemini` in it once and answer its question';

/** A failed request ends the CLI with its HTTP status, of which an exit code keeps the low byte. */
const exitFor = (status: number): number => status % 256;

/** With text output it exits 1 instead, and names the status in its last words. */
const LAST_STATUS = /^An unexpected critical error occurred: [\s\S]*\(Status: (\d{3})\)/m;

const OWN_EXITS: Record<number, string> = {
  44: "Gemini CLI's sandbox is switched on and could not start",
  52: "Gemini CLI's settings are not valid",
  53: 'Gemini CLI reached model.maxSessionTurns',
  54: 'a tool of Gemini CLI failed',
  55: UNTRUSTED,
};

const DAY_SECONDS = 86_400;

/** The Gemini API's daily quotas reset at midnight Pacific time, and its refusal does not say so. */
export function nextPacificMidnight(at: number): number {
  const secondsOfDay = (time: number) =>
    new Date(time)
      .toLocaleTimeString('en-GB', { timeZone: 'America/Los_Angeles' })
      .split(':')
      .reduce((sum, part) => sum * 60 + Number(part), 0);
  const guess = at - (at % 1000) + (DAY_SECONDS - secondsOfDay(at)) * 1000;
  // The clocks may change on the way.
  const past = secondsOfDay(guess);
  return guess + (past > DAY_SECONDS / 2 ? DAY_SECONDS - past : -past) * 1000;
}

function refusedForRate(said: string, tier: Tier | null, at: number): TurnFailed {
  const daily = /exhausted your daily quota/.test(said);
  const reset = resetIn(said, 'quota will reset after', at);
  if (!daily && !reset.resetsAt) return failed('throttle', 'Google refused the request for rate or capacity');
  // Each model has a quota of its own.
  const limit = { resetsAt: reset.resetsAt ?? nextPacificMidnight(at), scope: tier ?? ('all' as const) };
  return { ...failed('limit', "the model's quota is used up"), ...limit };
}

/** Why a run failed. The exit code decides and `said` only refines it, since the CLI also logs errors that it survives. */
export function failureOf(exit: number | null, said: string, tier: Tier | null, at: number): TurnFailed {
  if (exit === null) return failed('other', 'Gemini CLI was stopped');
  const status = exit === 1 ? LAST_STATUS.exec(said)?.[1] : undefined;
  const code = status ? exitFor(Number(status)) : exit;
  if (code === exitFor(429)) return refusedForRate(said, tier, at);
  if (code === 41 && said.includes('must specify the GEMINI_API_KEY')) {
    return failed('other', "Gemini CLI got no API key: it is not in the environment, or another .env hides the home's");
  }
  if (code === 41 || code === exitFor(401) || (code === exitFor(400) && /API.key/i.test(said))) {
    return failed('signed-out', 'the login is missing, expired or revoked');
  }
  if (code === 42 && /resum/i.test(said)) return failed('history', 'Gemini CLI cannot find the conversation');
  if (code >= exitFor(500) && code <= exitFor(504)) return failed('server', `Google answered ${code + 256}`);
  if (code === exitFor(400) || code === exitFor(403) || code === exitFor(404)) {
    return failed('other', `Google answered ${code + 256}`);
  }
  if (code === 0) return failed('other', 'Gemini CLI ended without an answer');
  if (said.includes('fetch failed')) return failed('server', 'Google could not be reached');
  return failed('other', OWN_EXITS[code] ?? `Gemini CLI exited with code ${code}`);
}
