import type { Readable, Writable } from 'node:stream';

/** Hundreds of times what any model's context holds. Longer input still reaches the first try, but no second. */
export const LARGEST_REPLAY = 64 * 1024 * 1024;

export interface StdinCopy {
  /** Sends `sink` all that has come so far, then the rest as it comes. The returned function stops that. */
  feed(sink: Writable): () => void;
  isWhole(): boolean;
}

/** Keeps what a worker has read, for its next try. It never waits for the input's end, which may never come. */
export function copyStdin(source: Readable, limit = LARGEST_REPLAY): StdinCopy {
  const chunks: Buffer[] = [];
  let size = 0;
  const keep = (chunk: Buffer) => {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
    else chunks.length = 0;
  };
  return {
    isWhole: () => size <= limit,
    feed(sink) {
      // A CLI may exit without reading its input.
      sink.on('error', () => {});
      for (const chunk of chunks) sink.write(chunk);
      const end = () => sink.end();
      if (source.errored) end();
      else source.on('error', end).on('data', keep).pipe(sink);
      return () => source.unpipe(sink).off('data', keep).off('error', end).pause();
    },
  };
}
