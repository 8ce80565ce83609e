import type { AccountStatus, WindowStatus } from '@aiq/api/documents/status';
import { clock, duration } from '../format.ts';

/** Where a meter turns amber and red. */
const USED_PCT = { warn: 80, bad: 95 };

function resetWords({ has_reset, resets_at }: WindowStatus, now: number, large: boolean): string {
  if (has_reset) return 'has reset';
  if (!resets_at) return 'no reset due';
  return `resets ${clock(resets_at, now)}${large ? `, in ${duration(Date.parse(resets_at) - now)}` : ''}`;
}

function Meter({ window, now, large }: { window: WindowStatus; now: number; large: boolean }) {
  const used = Math.round(100 - window.left_pct);
  const level = used >= USED_PCT.bad ? 'bad' : used >= USED_PCT.warn ? 'warn' : 'busy';
  return (
    <div class={`meter ${window.stale ? 'quiet' : level}`}>
      <div class="spread">
        <span class="clip">{window.name}</span>
        <b>
          {used}%{large && ' used'}
        </b>
      </div>
      <div class="meter-bar" aria-hidden="true">
        <i style={{ width: `${used}%` }} />
      </div>
      <small class="clip">
        {window.stale ? `as of ${clock(window.observed_at, now)}` : resetWords(window, now, large)}
        {window.stale && large && `, ${resetWords(window, now, false)}`}
      </small>
    </div>
  );
}

export function Meters({ account, now, large = false }: { account: AccountStatus; now: number; large?: boolean }) {
  if (account.windows.length === 0) return <small>No reading yet.</small>;
  return (
    <div class={large ? 'meters large' : 'meters'}>
      {account.windows.map((window) => (
        <Meter key={window.key} window={window} now={now} large={large} />
      ))}
    </div>
  );
}
