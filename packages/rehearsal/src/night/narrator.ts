/** Lays the rehearsal out on a terminal or a pipe. */
import { clearLine, cursorTo } from 'node:readline';
import picocolors from 'picocolors';
import { PROVIDERS } from '../vendors.ts';

/** Beyond this a line of prose is hard to follow. */
const MAX_WIDTH = 88;
const GAUGE_CELLS = 20;
/** Gauges turn yellow from here. */
const LOW_PCT = 85;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ACCOUNT = new RegExp(`\\b(${PROVIDERS.join('|')})/\\w+`, 'g');

export interface Gauge {
  account: string;
  used: number;
  remark: string;
}

export type Narrator = ReturnType<typeof createNarrator>;

/** A command in backticks stays on one line. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

export function createNarrator(out: NodeJS.WriteStream, env: NodeJS.ProcessEnv) {
  const isLive = Boolean(out.isTTY) && env.TERM !== 'dumb';
  const c = picocolors.createColors(!env.NO_COLOR && (isLive || Boolean(env.FORCE_COLOR && env.FORCE_COLOR !== '0')));
  const began = Date.now();
  const width = () => Math.min(MAX_WIDTH, (out.columns || MAX_WIDTH) - 1);
  const accents = (text: string) =>
    text
      .replace(ACCOUNT, (id) => c.cyan(id))
      .replace(/`(.+?)`/g, (quoted, command) => (c.isColorSupported ? c.bold(command) : quoted));
  let ticker: NodeJS.Timeout | undefined;
  let acts = 0;

  function erase(): void {
    if (!ticker) return;
    cursorTo(out, 0);
    clearLine(out, 0);
  }

  function print(line = ''): void {
    erase();
    out.write(`${line}\n`);
  }

  /** Prints `text` after `lead`, with later lines indented to the lead's `leadWidth`. */
  function hang(lead: string, leadWidth: number, text: string, paint = accents): void {
    wrap(text, width() - leadWidth).forEach((line, index) => {
      print(`${index === 0 ? lead : ' '.repeat(leadWidth)}${paint(line)}`);
    });
  }

  /** At most `room` columns wide, since a live line that wraps cannot be erased. */
  function gaugeLine({ account, used, remark }: Gauge, room: number): string {
    const filled = Math.floor((used / 100) * GAUGE_CELLS);
    const paint = used >= 100 ? c.red : used >= LOW_PCT ? c.yellow : c.green;
    const [name, figure] = [account.padEnd(13), ` ${String(Math.floor(used)).padStart(3)}% used  `];
    const rest = room - name.length - GAUGE_CELLS - figure.length;
    if (rest < 0) return (name + figure).slice(0, Math.max(0, room));
    const bar = paint('━'.repeat(filled)) + c.dim('─'.repeat(GAUGE_CELLS - filled));
    return `${c.cyan(name)}${bar}${figure}${c.dim(remark.slice(0, rest))}`.trimEnd();
  }

  const seconds = () => Math.round((Date.now() - began) / 1000);

  return {
    seconds,
    gap: () => print(),
    title: (name: string, subtitle: string) => print(`\n  ${c.bold(name)}  ${c.dim(subtitle)}\n`),
    say: (text: string) => hang('  ', 2, text),
    command: (line: string) => print(`    ${c.bold(line)}`),
    aside: (text: string) => hang('  ', 2, text, c.dim),
    gauge: (gauge: Gauge) => print(`  ${gaugeLine(gauge, width() - 2)}`),
    act: (name: string) => print(`\n  ${c.dim(String(++acts))}  ${c.bold(name)}`),

    event(text: string): void {
      const clock = `${Math.floor(seconds() / 60)}:${String(seconds() % 60).padStart(2, '0')}`;
      hang(`     ${c.dim(clock)}  `, 7 + clock.length, text);
    },

    check: (passed: boolean, text: string) => hang(`  ${passed ? c.green('✓') : c.red('✗')}  `, 5, text),

    verdict(passed: boolean, text: string): void {
      const word = passed ? 'Passed.' : 'Failed.';
      hang(`  ${c.bold(passed ? c.green(word) : c.red(word))} `, 3 + word.length, text);
    },

    quote(title: string, lines: string[]): void {
      print(`\n  ${c.bold(title)}`);
      for (const line of lines) print(`  ${c.dim('│')} ${line}`);
    },

    /** On a terminal, keeps one line below the others up to date with `read`, until `rest`. */
    watch(read: () => Gauge): void {
      if (!isLive) return;
      let frame = 0;
      ticker = setInterval(() => {
        cursorTo(out, 0);
        out.write(`        ${c.dim(SPINNER[frame++ % SPINNER.length])}  ${gaugeLine(read(), width() - 11)}`);
        clearLine(out, 1);
      }, FRAME_MS);
    },

    rest(): void {
      erase();
      clearInterval(ticker);
      ticker = undefined;
    },
  };
}
