import { SECOND } from '@aiq/core/time';
import type { LogChunk } from '@aiq/store/task-files';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useResource } from '../connection.ts';
import { Empty, Loaded, Words } from './basics.tsx';

/** A log grows with no event from the daemon. */
const POLL_MS = SECOND;
/** In characters. Old lines go only while the user is at the end. For one who has scrolled up, new lines wait instead. */
const LONGEST = { following: 128 * 1024, held: 1024 * 1024 };

const lengthOf = (chunks: LogChunk[]): number => chunks.reduce((sum, { text }) => sum + text.length, 0);
const isAtEnd = (box: Element | null): boolean => !box || box.scrollHeight - box.scrollTop - box.clientHeight < 2;

function newest(chunks: LogChunk[]): LogChunk[] {
  let length = lengthOf(chunks);
  return chunks.filter(({ text }) => {
    length -= text.length;
    return length <= LONGEST.following;
  });
}

interface LogProps {
  /** A task, a batch or an item's task. */
  id: string;
  version: unknown;
  growing: boolean;
  /** Prints the whole log. */
  command: string;
}

/** The end of a log. It follows new lines, and nothing moves while the user has scrolled up. */
export function Log({ id, version, growing, command }: LogProps) {
  const [chunks, setChunks] = useState<LogChunk[]>([]);
  const [following, setFollowing] = useState(true);
  const box = useRef<HTMLPreElement>(null);
  const next = useResource<LogChunk>(
    `log?id=${id}&from=${chunks.at(-1)?.offset ?? ''}`,
    version,
    growing ? POLL_MS : undefined,
  );
  const toEnd = () => box.current?.scrollTo(0, box.current.scrollHeight);
  useLayoutEffect(() => {
    // The scroll event comes a frame late, so the box itself is asked.
    const atEnd = isAtEnd(box.current);
    if (!next.value?.text || (!atEnd && lengthOf(chunks) > LONGEST.held)) return;
    setFollowing(atEnd);
    setChunks(atEnd ? newest([...chunks, next.value]) : [...chunks, next.value]);
  }, [next.value, following]);
  useLayoutEffect(() => {
    if (following) toEnd();
  }, [chunks]);
  if (chunks.length === 0) return <Loaded from={next}>{() => <Empty text="The log is empty so far." />}</Loaded>;
  return (
    <>
      <pre class="log" role="log" aria-live="off" ref={box} onScroll={() => setFollowing(isAtEnd(box.current))}>
        {chunks.map(({ offset, text }) => (
          <span key={offset}>{text}</span>
        ))}
      </pre>
      <div class="spread log-foot">
        <small>
          <Words text={`\`${command}\` prints all of it.`} />
        </small>
        {!following && (
          <button type="button" onClick={toEnd}>
            Go to the end
          </button>
        )}
      </div>
    </>
  );
}
