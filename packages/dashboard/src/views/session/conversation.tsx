import type { Conversation as Page } from '@aiq/api/page';
import type { Line } from '@aiq/api/report/conversation';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useResource } from '../../connection.ts';
import { clock } from '../../format.ts';
import { Empty, Loaded, Words } from '../../parts/basics.tsx';

/** Shown at first, and added by each press. */
const LINES = 300;
const SPEAKERS: Record<Line['by'], string> = { user: 'You', agent: 'Agent', aiq: 'aiq', 'tool-call': '' };

/** Follows new lines unless the user has scrolled up. Lines are only ever added, so that none slides away. */
function Lines({ page: { from, lines }, now, showFrom }: { page: Page; now: number; showFrom(from: number): void }) {
  const box = useRef<HTMLOListElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => showFrom(from), []);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines.length]);
  if (lines.length === 0) return <Empty text="Nothing has been said yet." />;
  function scrolled({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: Element }): void {
    follows.current = scrollHeight - scrollTop - clientHeight < 2;
  }
  return (
    <ol class="conversation" ref={box} onScroll={scrolled} aria-label="Conversation">
      {from > 0 && (
        <li class="more">
          <button type="button" class="plain" onClick={() => showFrom(Math.max(0, from - LINES))}>
            Show earlier
          </button>
        </li>
      )}
      {lines.map(({ at, by, text }, index) => (
        <li key={from + index} class={`by-${by}`}>
          <time>{clock(at, now)}</time>
          <strong>{SPEAKERS[by]}</strong>
          <p class={by === 'tool-call' ? 'clip' : 'lines'}>{by === 'aiq' ? <Words text={text} /> : text}</p>
        </li>
      ))}
    </ol>
  );
}

export function Conversation(props: { id: string; version: number; refreshMs?: number; now: number }) {
  const [from, setFrom] = useState(-LINES);
  const fetched = useResource<Page>(`conversation?id=${props.id}&from=${from}`, props.version, props.refreshMs);
  const last = useRef<Page>(undefined);
  last.current = fetched.value ?? last.current;
  return (
    <Loaded from={{ ...fetched, value: last.current }}>
      {(page) => <Lines page={page} now={props.now} showFrom={setFrom} />}
    </Loaded>
  );
}
