import { emitKeypressEvents, type Key } from 'node:readline';
import { daemonWarning } from '@aiq/api/client';
import { messageOf } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import { loadSettings, type Pool } from '@aiq/pool/pool';
import { env, open } from '../context.ts';
import { colour, print } from '../output.ts';
import { screenWidth, wrap } from '../views/layout.ts';
import { topFrame } from '../views/top.ts';

/** The other screen, no cursor and no wrapping, so that the terminal itself cuts a line that is too long. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';
/** The title line and the empty one under it. */
const HEADER_ROWS = 2;
/** For a terminal that does not say. */
const USUAL_ROWS = 24;
const SCROLL_KEYS: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -10, pagedown: 10, space: 10 };

/** Takes in a changed config, and gives what the user should know before trusting the screen. */
async function notices(pool: Pool): Promise<string[]> {
  const warning = await daemonWarning(pool.paths, 'nothing is polled or moved');
  const found = warning ? [warning] : [];
  try {
    Object.assign(pool, loadSettings(pool.paths.config));
  } catch (error) {
    found.push(messageOf(error));
  }
  return found;
}

function body(pool: Pool, warnings: string[], height: number): string[] {
  const width = screenWidth();
  const above = warnings.flatMap((text) => [...wrap(text, width).map(colour.yellow), '']);
  return [...above, ...topFrame(pool, { width, now: Date.now() }, height - above.length)];
}

function watch(pool: Pool, firstWarnings: string[]): Promise<void> {
  const { stdin, stdout } = process;
  let [warnings, scrolled, polling] = [firstWarnings, 0, false];

  function draw(): void {
    const height = Math.max(1, (stdout.rows || USUAL_ROWS) - HEADER_ROWS);
    const lines = body(pool, warnings, height);
    scrolled = Math.max(0, Math.min(scrolled, lines.length - height));
    const keys = ['q quit', polling ? 'polling…' : 'r poll', ...(lines.length > height ? ['↑↓ more'] : [])];
    const title = `${colour.bold('aiq top')}  ${new Date().toTimeString().slice(0, 8)}  ${colour.dim(keys.join(' · '))}`;
    const rows = [title, '', ...lines.slice(scrolled, scrolled + height)];
    // Each row is cleared before it is written: clearing after it would take a full row's last character.
    const padded = Array.from({ length: height + HEADER_ROWS }, (_, row) => `\x1b[2K${rows[row] ?? ''}`);
    stdout.write(`\x1b[H${padded.join('\r\n')}`);
  }

  async function poll(): Promise<void> {
    polling = true;
    draw();
    await (await import('../commands/account.ts')).refresh(pool);
    polling = false;
  }

  return new Promise<void>((quit, fail) => {
    let ended = false;
    const redrawAfter = (step: () => unknown) =>
      Promise.resolve()
        .then(step)
        .then(() => ended || draw())
        .catch(fail);
    const redraw = () => redrawAfter(() => {});
    const timer = setInterval(() => redrawAfter(async () => (warnings = await notices(pool))), SECOND);
    const end = () => {
      ended = true;
      clearInterval(timer);
      quit();
    };
    stdout.on('resize', redraw);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, end);
    emitKeypressEvents(stdin);
    stdin.on('keypress', (_text: string, { name = '', ctrl }: Key) => {
      if (name === 'q' || name === 'escape' || (ctrl && (name === 'c' || name === 'd'))) return end();
      scrolled += SCROLL_KEYS[name] ?? 0;
      return name === 'r' && !polling ? redrawAfter(poll) : redraw();
    });
    void redraw();
  });
}

export async function top(): Promise<void> {
  const pool = open();
  const { stdin, stdout } = process;
  const warnings = await notices(pool);
  if (!stdout.isTTY || !stdin.isTTY || env.TERM === 'dumb')
    return print(...body(pool, warnings, Number.POSITIVE_INFINITY));
  stdin.setRawMode(true);
  stdout.write(ENTER);
  try {
    await watch(pool, warnings);
  } finally {
    stdout.removeAllListeners('resize').write(LEAVE);
    stdin.setRawMode(false).pause();
  }
}
