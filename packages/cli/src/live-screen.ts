import { print } from './output.ts';

/** Shows a view that changes. A terminal has it drawn in place, and a pipe gets its opening whenever that is new. */
export function liveScreen() {
  const { stdout } = process;
  const isTerminal = stdout.isTTY && process.env.TERM !== 'dumb';
  let [rows, last] = [0, ''];
  const erase = () => (rows > 0 ? `\x1b[${rows}F\x1b[J` : '');
  return {
    draw(lines: string[]): void {
      const shown = lines.join('\n').split('\n');
      const fitting = shown.slice(
        0,
        isTerminal ? Math.max(1, (stdout.rows || 24) - 1) : Math.max(1, shown.indexOf('')),
      );
      const text = `${fitting.join('\n')}\n`;
      // With wrapping off, each line takes one row.
      if (text !== last) stdout.write(isTerminal ? `${erase()}\x1b[?7l${text}\x1b[?7h` : text);
      [rows, last] = [isTerminal ? fitting.length : 0, text];
    },
    end: (lines: string[]): void => print(erase() + lines.join('\n')),
  };
}
