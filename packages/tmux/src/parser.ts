export type Message =
  /** `ours` is false for the block that answers the attach and for blocks that hooks cause. */
  { kind: 'reply'; ok: boolean; ours: boolean; lines: string[] } | { kind: 'notification'; name: string; rest: string };

/** Several times the capture of a wide pane with 50,000 lines of history. */
const MAX_BYTES = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

type Block = { guard: string; lines: string[]; bytes: number };

/**
 * Parses tmux's control-mode output: feed it chunks cut anywhere, and it returns the messages that each completes.
 * A reply above `maxBytes` becomes a failed reply, and any other line that long is dropped.
 */
export function createParser(maxBytes = MAX_BYTES): (chunk: Buffer) => Message[] {
  let pieces: Buffer[] = [];
  let lineBytes = 0;
  let block: Block | null = null;

  function inBlock(open: Block, line: string): Message | null {
    // Bodies are not escaped, so only the opening line's own time, number and flag close a block.
    const ok = line === `%end ${open.guard}`;
    if (!ok && line !== `%error ${open.guard}`) {
      open.bytes += lineBytes + 1;
      if (open.bytes <= maxBytes) open.lines.push(line);
      return null;
    }
    block = null;
    const ours = open.guard.endsWith(' 1');
    if (open.bytes > maxBytes) return { kind: 'reply', ok: false, ours, lines: [`reply above ${maxBytes} bytes`] };
    return { kind: 'reply', ok, ours, lines: open.lines };
  }

  function outsideBlock(line: string): Message | null {
    const [, name, rest = ''] = /^%(\S+) ?(.*)$/s.exec(line) ?? [];
    if (name === undefined) return null;
    if (name !== 'begin') return { kind: 'notification', name, rest };
    if (/^\d+ \d+ \d+$/.test(rest)) block = { guard: rest, lines: [], bytes: 0 };
    return null;
  }

  return (chunk) => {
    const messages: Message[] = [];
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      lineBytes += piece.length;
      if (lineBytes <= maxBytes) pieces.push(piece);
      else pieces = [];
      if (newline < 0) break;
      const line = Buffer.concat(pieces).toString();
      const message = block ? inBlock(block, line) : outsideBlock(line);
      if (message) messages.push(message);
      pieces = [];
      lineBytes = 0;
      start = newline + 1;
    }
    return messages;
  };
}
