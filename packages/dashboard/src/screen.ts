/** xterm.js on a session's pane. The pane sets the columns and rows, and the font is fitted to them. */
import type { TerminalMessage } from '@aiq/api/page';
// biome-ignore lint/correctness/noUnresolvedImports: Biome cannot read the exports of this CommonJS library.
import { Terminal } from '@xterm/xterm';

/** What does not fit at the least size is scrolled to. */
const FONT_PX = { least: 11, most: 14 };
/** A monospace character's size over its font size, rounded up. */
const CELL = { width: 0.61, height: 1.4 };
/** In pixels: the room under the terminal for the message field, and the height that it has even in a low window. */
const [BELOW, LEAST_HEIGHT] = [76, 260];
/** Well below the largest message that the daemon takes. */
const PASTE_BYTES = 16 * 1024;

// xterm.js 6 writes style elements and attributes and takes no nonce, so the content policy would refuse them.
const nonce = document.querySelector<HTMLElement>('meta[name=style-nonce]')?.nonce ?? '';
const createElement = document.createElement.bind(document);
function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}
document.createElement = (tag: string) =>
  Object.assign(createElement(tag), tag === 'style' && { nonce }, tag === 'span' && { setAttribute });

export interface ScreenOptions {
  control: boolean;
  onShown(): void;
  onError(message: string): void;
  onRelease(): void;
}

/** Shows the socket's pane in `parent`, and returns a function that removes it. */
export function showScreen(parent: HTMLElement, socket: WebSocket, options: ScreenOptions): () => void {
  const { control } = options;
  const { fontFamily, color, backgroundColor } = getComputedStyle(parent);
  const terminal = new Terminal({
    disableStdin: !control,
    scrollback: 0,
    fontFamily,
    theme: { foreground: color, background: backgroundColor },
    // An agent's output may not open a page.
    linkHandler: { activate() {} },
  });
  terminal.open(parent);

  const frame = parent.parentElement ?? parent;
  let follows = true;
  let scrolledTo = 0;

  /** An agent asks its questions at the end of what it has written, so that row stays in view. */
  function showLastRow(): void {
    if (!follows) return;
    const { active } = terminal.buffer;
    let rows = terminal.rows;
    while (
      rows > active.cursorY + 1 &&
      !active
        .getLine(rows - 1)
        ?.translateToString()
        .trim()
    )
      rows--;
    frame.scrollTop =
      (frame.scrollHeight * rows) / terminal.rows - frame.clientHeight + (terminal.options.fontSize ?? 0);
    scrolledTo = frame.scrollTop;
  }
  frame.onscroll = () => {
    follows = frame.scrollTop >= Math.min(scrolledTo, frame.scrollHeight - frame.clientHeight) - 2;
  };
  terminal.onRender(showLastRow);

  function fit(): void {
    // On the page the terminal ends within the window, and scrolls. Expanded, its font is fitted to the height too.
    const isExpanded = parent.closest('[data-expanded=true]') !== null;
    const { top } = frame.getBoundingClientRect();
    frame.style.maxHeight = isExpanded ? '' : `${Math.max(LEAST_HEIGHT, innerHeight - top - scrollY - BELOW)}px`;
    const height = isExpanded ? innerHeight - top : Infinity;
    const size =
      Math.floor(4 * Math.min(parent.clientWidth / terminal.cols / CELL.width, height / terminal.rows / CELL.height)) /
      4;
    terminal.options.fontSize = Math.max(FONT_PX.least, Math.min(FONT_PX.most, size));
    showLastRow();
  }
  // In the next frame, since fitting changes the sizes that are observed.
  let fitting = 0;
  function refit(): void {
    cancelAnimationFrame(fitting);
    fitting = requestAnimationFrame(fit);
  }
  const observer = new ResizeObserver(refit);
  for (const element of [parent, document.body]) observer.observe(element);
  addEventListener('resize', refit);

  socket.binaryType = 'arraybuffer';
  socket.onmessage = ({ data }) => {
    if (typeof data !== 'string') return terminal.write(new Uint8Array(data));
    const message: TerminalMessage = JSON.parse(data);
    if ('error' in message) return options.onError(message.error);
    terminal.resize(message.columns, message.rows);
    fit();
    options.onShown();
    if (control) terminal.focus();
  };
  terminal.onData((text) => {
    const keys = new TextEncoder().encode(text);
    for (let at = 0; at < keys.length && socket.readyState === socket.OPEN; at += PASTE_BYTES)
      socket.send(keys.subarray(at, at + PASTE_BYTES));
  });
  // A watcher's keys and wheel belong to the page. In control, Tab and Escape are the agent's, so Ctrl-] is the way out.
  terminal.attachCustomWheelEventHandler(() => control);
  terminal.attachCustomKeyEventHandler((event) => {
    const leaves = control && event.ctrlKey && event.key === ']';
    if (leaves) options.onRelease();
    // xterm.js sends Shift-Enter as Enter. Both CLIs take Ctrl-J for a new line in the prompt.
    const isNewLine = control && event.shiftKey && event.key === 'Enter';
    if (isNewLine) event.preventDefault();
    if (isNewLine && event.type === 'keydown') terminal.input('\n');
    return control && !leaves && !isNewLine;
  });
  return () => {
    observer.disconnect();
    removeEventListener('resize', refit);
    cancelAnimationFrame(fitting);
    terminal.dispose();
  };
}
