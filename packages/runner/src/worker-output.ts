/** A worker's output on its way to the caller. */

/** Of each end of a stream. A vendor's last line can be a whole answer in JSON. */
const KEPT_BYTES = 256 * 1024;
/** No refusal is this long, so more than this is an answer. */
const MOST_HELD_BYTES = 4 * 1024 * 1024;

/** Keeps the start and the end of a stream of any length. */
export function excerpt(): { add(chunk: Buffer): void; text(): string } {
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  let [headBytes, tailBytes, cut] = [0, 0, false];
  return {
    add(chunk) {
      if (headBytes < KEPT_BYTES) {
        head.push(chunk);
        headBytes += chunk.length;
        return;
      }
      tail.push(chunk);
      tailBytes += chunk.length;
      for (; tailBytes - (tail[0]?.length ?? 0) >= KEPT_BYTES; cut = true) tailBytes -= tail.shift()?.length ?? 0;
    },
    text: () => Buffer.concat([...head, Buffer.from(cut ? '\n' : ''), ...tail]).toString(),
  };
}

/** No event is this long, so a longer line is passed on as it comes. */
const LONGEST_EVENT_BYTES = 64 * 1024 * 1024;
const OPENING_BRACE = 0x7b;
const NEWLINE = 0x0a;

/**
 * Shows `takes` each line that may be JSON, and passes on every byte that it does not take. Other lines are not kept
 * waiting for their end. `rest` gives an unfinished last line.
 */
export function sieve(takes: (line: string) => boolean): { pass(chunk: Buffer): Buffer; rest(): Buffer } {
  let kept: Buffer[] = [];
  let keptBytes = 0;
  let midLine = false;
  function rest(): Buffer {
    const line = Buffer.concat(kept);
    [kept, keptBytes] = [[], 0];
    return line;
  }
  return {
    rest,
    pass(chunk) {
      const out: Buffer[] = [];
      for (let at = 0; at < chunk.length; ) {
        const keeps = keptBytes > 0 || (!midLine && chunk[at] === OPENING_BRACE);
        const end = chunk.indexOf(keeps ? '\n' : '\n{', at) + 1 || chunk.length;
        const piece = chunk.subarray(at, end);
        [at, midLine] = [end, piece.at(-1) !== NEWLINE];
        (keeps ? kept : out).push(piece);
        keptBytes += keeps ? piece.length : 0;
        if (!keeps || (midLine && keptBytes <= LONGEST_EVENT_BYTES)) continue;
        const line = rest();
        if (midLine || !takes(line.toString('utf8', 0, line.length - 1))) out.push(line);
      }
      return Buffer.concat(out);
    },
  };
}

/** Returns a function that takes a stream's chunks, and passes each whole line of them to `hear`. */
export function byLine(hear: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new TextDecoder();
  let rest = '';
  return (chunk) => {
    const [first, ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    for (const line of lines) hear(line);
  };
}

export interface Gate {
  /** The bytes that may go out now that `chunk` has come. */
  pass(chunk: Buffer): Buffer | null;
  /** What is held back, or null once the gate has opened. */
  held(): Buffer | null;
}

/** Holds output back until a line comes that `holds` does not claim, and from then on passes everything. */
export function gate(holds: (line: string) => boolean): Gate {
  let held: Buffer | null = Buffer.alloc(0);
  let asked = 0;
  return {
    held: () => held,
    pass(chunk) {
      if (held === null) return chunk;
      const bytes = Buffer.concat([held, chunk]);
      held = bytes.length > MOST_HELD_BYTES ? null : bytes;
      for (let end = bytes.indexOf('\n', asked); held && end >= 0; end = bytes.indexOf('\n', asked)) {
        if (!holds(bytes.toString('utf8', asked, end))) held = null;
        asked = end + 1;
      }
      return held ? null : bytes;
    },
  };
}
