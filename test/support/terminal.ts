import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@aiq/rehearsal/files';
import type { RunOptions, World } from '@aiq/rehearsal/world';

export interface TerminalOptions extends Omit<RunOptions, 'input'> {
  columns?: number;
  rows?: number;
  /** Leaves TMUX set, as in a user's own tmux. Otherwise the command sees a plain terminal. */
  insideTmux?: boolean;
}

export type Terminal = Awaited<ReturnType<typeof openTerminal>>;

/** Runs `argv` on a real terminal, which a private tmux server emulates. It ends with the world. */
export async function openTerminal(w: World, argv: string[], options: TerminalOptions = {}) {
  const { columns = 120, rows = 40, insideTmux = false } = options;
  const socket = join(w.root, `terminal-${randomUUID().slice(0, 8)}`);
  const exitFile = `${socket}.exit`;

  async function tmux(args: string[], run?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await w.run('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], run);
    if (code !== 0) throw new Error(`tmux ${args[0]} exited ${code}: ${stderr.trim()}`);
    return stdout;
  }

  // The shell outlives Ctrl-C and the command, so that the screen stays and the exit code is never missed.
  const script = `${insideTmux ? '' : 'unset TMUX TMUX_PANE;'} trap : INT; "$@"; echo $? >"$0"; exec sleep 86400`;
  const words = ['sh', '-c', script, exitFile, ...argv].map((word) => word.replace(/;$/, '\\;'));
  await tmux(['new-session', '-d', '-x', String(columns), '-y', String(rows), ...words], options);

  /** What is on screen and what has scrolled off it. `colors` keeps the escape sequences for colour. */
  const screen = ({ colors = false } = {}) => tmux(['capture-pane', '-p', '-J', '-S', '-', ...(colors ? ['-e'] : [])]);

  async function until<T>(what: string, check: () => T | Promise<T>, seconds: number): Promise<NonNullable<T>> {
    try {
      return await w.until(what, check, seconds);
    } catch (error) {
      throw new Error(`${(error as Error).message}; the terminal shows:\n${(await screen()).trimEnd()}`);
    }
  }

  return {
    socket,
    screen,

    /** Types text as it is, with no Enter. */
    async type(text: string): Promise<void> {
      await tmux(['load-buffer', '-', ';', 'paste-buffer', '-d', '-r'], { input: text });
    },

    /** Presses keys by their tmux names, such as `Enter` or `C-c`. */
    async press(...keys: string[]): Promise<void> {
      await tmux(['send-keys', ...keys]);
    },

    /** Returns the screen once it shows `wanted`. */
    waitFor(wanted: string | RegExp, seconds = 30): Promise<string> {
      const shows = (text: string) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));
      return until(`${wanted} on screen`, async () => [await screen()].find(shows), seconds);
    },

    /** Waits for the command to end, and returns its exit code. */
    async exit(seconds = 30): Promise<number> {
      return Number(await until('exit', () => attempt(() => readFileSync(exitFile, 'utf8')), seconds));
    },
  };
}
