import type { TurnFailed } from '../failures.ts';
import { failed, resetIn } from '../failures.ts';
import { parseObject } from '../loose-json.ts';

export const SIGNED_OUT = /Authentication (required|expired)/;

/** Why a run failed. `said` is the CLI's own error text and stderr, never the model's words. */
export function failureOf(code: number | null, said: string, at: number): TurnFailed {
  if (/quota\s+reached|credits\s+balance\s+is\s+too\s+low/i.test(said)) {
    return { ...failed('limit', 'the quota is used up'), ...resetIn(said, 'Resets\\s+in', at) };
  }
  if (SIGNED_OUT.test(said)) return failed('signed-out', 'the login is missing or expired');
  const status = Number(parseObject(/^AGY_ERROR: (.*)$/m.exec(said)?.[1] ?? '')?.http_status);
  if (status === 401) return failed('signed-out', 'the login was refused');
  if (status === 429) return failed('throttle', 'Google refused the request for rate or capacity');
  if (status) return failed(status >= 500 ? 'server' : 'other', `Google answered ${status}`);
  if (code === null) return failed('other', 'Antigravity was stopped');
  return failed('other', code === 0 ? 'Antigravity ended without an answer' : `Antigravity exited with code ${code}`);
}
