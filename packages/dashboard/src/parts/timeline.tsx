import type { Mark, Stretch, Track } from '@aiq/api/documents/night';
import { clock, duration, folderName } from '../format.ts';
import { BAR, layOut } from '../lanes.ts';
import { href } from '../route.ts';
import { ticksBetween, tickWords } from '../ticks.ts';

/** In pixels, for all the slots of one batch. */
const SLOTS_HEIGHT = 96;
const MOST_TICKS = 12;
/** The percent of the width below which a bar has no room for words. */
const NARROWEST_LABEL = 6;

const KINDS: Record<Stretch['kind'], string> = {
  working: 'working',
  moving: 'wrapping up or moving',
  waiting: 'waiting',
  'needs-you': 'needs you',
  idle: 'idle',
  down: 'aiq was down',
};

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

interface TimelineProps {
  tracks: Track[];
  from: number;
  to: number;
  now: number;
  /** The bars say whose they are. */
  named?: boolean;
  slotsHeight?: number;
}

export function Timeline({ tracks, from, to, now, named, slotsHeight = SLOTS_HEIGHT }: TimelineProps) {
  const { lanes, middle, barOf } = layOut(tracks, slotsHeight, now);
  const x = (at: number) => (100 * (Math.min(to, Math.max(from, at)) - from)) / (to - from);

  function drawStretch({ id, view, workspace }: Track, stretch: Stretch) {
    const end = stretch.to ?? now;
    const width = x(end) - x(stretch.from);
    const name = folderName(workspace);
    const when = `${clock(stretch.from, now)} to ${stretch.to === null ? 'now' : clock(end, now)}`;
    const title = `${name}: ${KINDS[stretch.kind]}, ${when} (${duration(end - stretch.from)})\n${stretch.reason ?? ''}`;
    const { y, height } = barOf(id, stretch);
    const style = {
      left: `min(${x(stretch.from)}%, 100% - 3px)`,
      width: `${width}%`,
      top: `${y}px`,
      height: `${height}px`,
    };
    const own = stretch.kind === 'down' ? KINDS.down : (stretch.label ?? (named && name));
    const label = own || `${KINDS[stretch.kind]} ${duration(end - stretch.from)}`;
    const to = stretch.item ? href(view, id, `${stretch.item}`) : href(view, id);
    const classes = `stretch as-${stretch.kind}${height < BAR ? ' thin' : ''}`;
    return (
      <a class={classes} href={to} tabIndex={-1} title={title.trim()} style={style}>
        {width >= NARROWEST_LABEL && height === BAR && <span>{label}</span>}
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
        {lanes.map(({ key, name, height }) => (
          <span key={key} class="clip" style={{ height: `${height}px` }}>
            {name}
          </span>
        ))}
      </div>
      <div class="plot">
        {lanes.map(({ key, height }) => (
          <div key={key} class="lane" style={{ height: `${height}px` }} />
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
