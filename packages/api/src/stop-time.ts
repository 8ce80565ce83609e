import { refusal } from '@aiq/core/errors';
import { strict } from 'chrono-node';
import parseDuration from 'parse-duration';

function moment(text: string, now: Date): number | undefined {
  if (text.startsWith('+')) {
    // A bare number could be anything from seconds to hours.
    const duration = /^\+(\s*[\d.]+\s*[a-z]+)+$/i.test(text) ? parseDuration(text.slice(1)) : null;
    return duration ? now.getTime() + duration : undefined;
  }
  // A date in any form but ISO's is ambiguous.
  const [result] = /^\d{4}-\d\d-\d\d|^[\d:.]+\s*([ap]\.?m\.?)?$/i.test(text) ? strict.parse(text, now) : [];
  if (result?.text !== text || !result.start.isCertain('hour')) return undefined;
  if (result.start.isCertain('day')) return result.date().getTime();
  // Built from the wall clock's parts, so that it is right across a change of daylight saving time.
  const [hour, minute, second] = (['hour', 'minute', 'second'] as const).map((part) => result.start.get(part) ?? 0);
  const on = (days: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, minute, second).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}

/** `07:00`, `7am`, `+6h` or an ISO time, as a moment that is still to come. An error calls it `name`. */
export function parseStopTime(text: string, now: Date, name = '--stop-at'): number {
  const at = moment(text.trim(), now);
  if (at === undefined)
    throw refusal('bad-flags', `${name} cannot be "${text}". Use a time such as 07:00, 7am, +6h or 2027-03-01T07:00.`);
  if (at <= now.getTime()) throw refusal('bad-flags', `${name} ${text} is in the past.`);
  return at;
}
