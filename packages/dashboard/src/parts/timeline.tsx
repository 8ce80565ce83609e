import type { Mark, Stretch, Track } from '@aiq/api/documents/night';
import { clock, duration, folderName } from '../format.ts';
import { href } from '../route.ts';
import { ticksBetween, tickWords } from '../ticks.ts';

/** In pixels. */
const [BAR, ROW, LANE_PADDING] = [20, 24, 8];
const MOST_TICKS = 12;
/** The percent of the width below which a bar has no room for words. */
const NARROWEST_LABEL = 6;

const KINDS: Record<Stretch['kind'], string> = {
  working: 'working',
  moving: 'wrapping up or moving',
  waiting: 'waiting',
  'needs-you': 'needs you',
  idle: 'idle',
};

/** So that `seat-2` sorts before `seat-10`. Intl would take longer to load than the page takes to draw. */
const padded = (id: string): string => id.replace(/\d+/g, (digits) => digits.padStart(8, '0'));

/** Gives each account a lane, with a further row wherever two tracks used it at once. */
function layOut(tracks: Track[], now: number) {
  const rows = new Map<string, Stretch[][]>();
  const rowOf = new Map<string, number>();
  const overlap = (a: Stretch, b: Stretch) => a.from < (b.to ?? now) && b.from < (a.to ?? now);
  for (const { id, stretches, marks } of tracks) {
    const moves = marks.flatMap((mark) => (mark.kind === 'move' ? [mark.from, mark.account] : mark.account));
    for (const account of new Set([...stretches.map((stretch) => stretch.account), ...moves])) {
      const mine = stretches.filter((stretch) => stretch.account === account);
      const lane = rows.get(account) ?? [];
      const free = lane.findIndex((row) => !row.some((taken) => mine.some((stretch) => overlap(taken, stretch))));
      const row = free === -1 ? lane.length : free;
      lane[row] = [...(lane[row] ?? []), ...mine];
      rows.set(account, lane);
      rowOf.set(`${id} ${account}`, row);
    }
  }
  let top = 0;
  const lanes = [...rows.keys()]
    .sort((a, b) => (padded(a) < padded(b) ? -1 : 1))
    .map((account) => {
      const height = (rows.get(account)?.length ?? 1) * ROW + LANE_PADDING;
      top += height;
      return { account, top: top - height, height };
    });
  const tops = new Map(lanes.map((lane) => [lane.account, lane.top]));
  const middle = (id: string, account: string) =>
    (tops.get(account) ?? 0) + LANE_PADDING / 2 + ((rowOf.get(`${id} ${account}`) ?? 0) + 0.5) * ROW;
  return { lanes, middle };
}

export const tracksSince = (tracks: Track[], from: number): Track[] =>
  tracks
    .map((track) => ({
      ...track,
      stretches: track.stretches.filter(({ to }) => to === null || to > from),
      marks: track.marks.filter(({ at }) => at > from),
    }))
    .filter(({ stretches }) => stretches.length > 0);

const Check = ({ ok, ...rest }: { ok: boolean; title?: string; style?: Record<string, string> }) => (
  <i class={`check ${ok ? 'good' : 'bad'}`} {...rest} />
);

function Legend({ tracks }: { tracks: Track[] }) {
  const kinds = new Set<string>(tracks.flatMap(({ stretches }) => stretches.map(({ kind }) => kind)));
  const checks = new Set(
    tracks.flatMap(({ marks }) => marks.flatMap((mark) => (mark.kind === 'check' ? mark.ok : []))),
  );
  return (
    <ul class="legend">
      {Object.entries(KINDS).map(
        ([kind, words]) =>
          kinds.has(kind) && (
            <li key={kind}>
              <i class={`swatch as-${kind}`} /> {words}
            </li>
          ),
      )}
      {[...checks].map((ok) => (
        <li key={ok}>
          <Check ok={ok} /> check {ok ? 'passed' : 'failed'}
        </li>
      ))}
    </ul>
  );
}

/** A lane for each account. Where there are several tracks, their bars are named. */
export function Timeline(props: { tracks: Track[]; from: number; to: number; now: number; named?: boolean }) {
  const { tracks, from, to, now, named } = props;
  const { lanes, middle } = layOut(tracks, now);
  const x = (at: number) => (100 * (Math.min(to, Math.max(from, at)) - from)) / (to - from);

  function drawStretch({ id, view, workspace }: Track, stretch: Stretch) {
    const end = stretch.to ?? now;
    const width = x(end) - x(stretch.from);
    const name = folderName(workspace);
    const when = `${clock(stretch.from, now)} to ${stretch.to === null ? 'now' : clock(end, now)}`;
    const title = `${name}: ${KINDS[stretch.kind]}, ${when} (${duration(end - stretch.from)})\n${stretch.reason ?? ''}`;
    const style = {
      left: `min(${x(stretch.from)}%, 100% - 3px)`,
      width: `${width}%`,
      top: `${middle(id, stretch.account)}px`,
    };
    return (
      <a class={`stretch as-${stretch.kind}`} href={href(view, id)} tabIndex={-1} title={title.trim()} style={style}>
        {width >= NARROWEST_LABEL && (
          <span>{named ? name : `${KINDS[stretch.kind]} ${duration(end - stretch.from)}`}</span>
        )}
      </a>
    );
  }

  function drawMark({ id }: Track, mark: Mark) {
    const title = `${clock(mark.at, now)} ${mark.summary}`;
    const [left, y] = [`${x(mark.at)}%`, middle(id, mark.account)];
    if (mark.kind === 'check') return <Check ok={mark.ok} title={title} style={{ left, top: `${y}px` }} />;
    const source = middle(id, mark.from);
    const style = { left, top: `${Math.min(source, y) + BAR / 2}px`, height: `${Math.abs(y - source) - BAR}px` };
    return <i class={y < source ? 'move up' : 'move'} title={title} style={style} />;
  }

  return (
    <div class="timeline">
      <div class="lane-names">
        {lanes.map(({ account, height }) => (
          <span key={account} class="clip" style={{ height: `${height}px` }}>
            {account}
          </span>
        ))}
      </div>
      <div class="plot">
        {lanes.map(({ account, height }) => (
          <div key={account} class="lane" style={{ height: `${height}px` }} />
        ))}
        {ticksBetween(from, to, MOST_TICKS).map((at) => (
          <div key={at} class="tick" style={{ left: `${x(at)}%` }}>
            <span>{tickWords(at)}</span>
          </div>
        ))}
        {tracks.map((track) => (
          <div key={track.id} class="track">
            {track.stretches.map((stretch) => drawStretch(track, stretch))}
            {track.marks.map((mark) => drawMark(track, mark))}
          </div>
        ))}
      </div>
      <Legend tracks={tracks} />
    </div>
  );
}
