import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { createParser, type Message } from './parser.ts';
import { literal, quote } from './quote.ts';

export type ConnectOptions = {
  binary: string;
  /** Absolute, in a folder that exists. */
  socket: string;
  config: string;
  /** The whole environment of the server, which every pane inherits. */
  env: Record<string, string>;
  /** The session in which the control client is parked. */
  session: string;
  /** A command that the server is started through. */
  startWith?: string[];
};

export type Client = {
  /** Runs one command after all earlier ones and gives its output. Rejects with tmux's own error text. */
  run(...argv: string[]): Promise<string[]>;
  /** Resolves once the connection has ended, for whatever reason. */
  closed: Promise<void>;
  close(): Promise<void>;
};

/** tmux answers in milliseconds; this long means that it is stuck, even on a loaded machine. */
const PATIENCE_MS = 10_000;
/** A departing client is gone within a few milliseconds, and each look costs about three. */
const POLL_MS = 20;
/** How long a client gets to leave by itself, and its last output to arrive. */
const LEAVE_MS = 1000;
/** Sleeps for 68 years, deaf to the keys of anyone who strays into the session. */
const PARKED_PANE = ['/bin/sh', '-c', 'trap "" INT QUIT TSTP; exec sleep 2147483647'];

/** Without -u, tmux turns tabs and non-ASCII text into "_" under LANG=C. */
const globalFlags = (o: ConnectOptions): string[] => ['-u', '-S', o.socket, '-f', o.config];
/** Without both marks tmux matches a prefix of the name. */
const target = (o: ConnectOptions): string => `=${o.session}:`;
/** Detached, so that a Ctrl-C meant for the caller reaches the caller alone. */
const spawnOptions = (o: ConnectOptions) =>
  ({ env: o.env, extendEnv: false, cwd: '/', detached: true, reject: false }) as const;

function oneShot(o: ConnectOptions, argv: string[], prefix: string[] = []) {
  const [file = o.binary, ...args] = [...prefix, o.binary, ...globalFlags(o), ...argv];
  return execa(file, args, { ...spawnOptions(o), stdin: 'ignore', timeout: PATIENCE_MS, killSignal: 'SIGKILL' });
}

/**
 * Makes sure that the session exists and has no control client. tmux 3.2a to 3.6a can crash when one control client
 * connects while another leaves, or while its own new session is announced.
 */
async function prepareSession(o: ConnectOptions): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    let obstacle = 'another control client is still attached';
    const clients = await oneShot(o, ['list-clients', '-t', target(o), '-F', '#{client_control_mode}']);
    if (clients.failed) {
      const started = await oneShot(o, ['new-session', '-d', '-s', literal(o.session), ...PARKED_PANE], o.startWith);
      // 3.3a exits with 0 when it cannot create the socket.
      if (!started.failed && !started.stderr) return;
      obstacle = started.stderr || started.originalMessage || `${started.shortMessage}`;
      // A server on its way out still accepts connections.
      if (!obstacle.includes('server exited')) throw new Error(`could not start tmux: ${obstacle}`);
    } else if (!clients.stdout.includes('1')) return;
    if (performance.now() > deadline) throw new Error(`could not connect to tmux: ${obstacle}`);
    await sleep(POLL_MS);
  }
}

type Pending = { lines: string[]; errors: string[]; resolve(lines: string[]): void; reject(error: Error): void };

/** Opens the one control connection, starting the server if need be. It ends with this process, as its stdin does. */
export async function connect(options: ConnectOptions): Promise<Client> {
  await prepareSession(options);
  const child = execa(
    options.binary,
    [...globalFlags(options), '-C', 'attach-session', '-E', '-f', 'no-output', '-t', target(options)],
    { ...spawnOptions(options), buffer: false, stderr: 'ignore' },
  );
  // A command may give several blocks (if-shell, source-file), so each is followed by one that prints this.
  const fence = randomUUID();
  const queue: Pending[] = [];
  let open = true;
  let lastWords = '';
  let onAttached = (): void => {};
  const attached = new Promise<true>((resolve) => {
    onAttached = () => resolve(true);
  });
  const ended = (): Error => new Error(`the connection to tmux ended${lastWords && `: ${lastWords}`}`);

  function receive(message: Message): void {
    const pending = queue[0];
    if (message.kind === 'notification') {
      if (message.name === 'session-changed') onAttached();
      if (message.name === 'exit' && message.rest) lastWords = message.rest;
    } else if (!message.ours || !pending) {
      if (!message.ok) lastWords = message.lines.join('\n');
    } else if (!message.ok) {
      pending.errors.push(message.lines.join('\n'));
    } else if (message.lines[0] !== fence) {
      pending.lines = pending.lines.concat(message.lines);
    } else {
      queue.shift();
      if (pending.errors.length > 0) pending.reject(new Error(pending.errors.join('\n')));
      else pending.resolve(pending.lines);
    }
  }

  const parse = createParser();
  child.stdout.on('data', (chunk: Buffer) => parse(chunk).forEach(receive));
  // The server holds the client's pipes too, and a stuck server would never close them.
  child.once('exit', () => setTimeout(() => child.stdout.destroy(), LEAVE_MS).unref());
  const closed = child.then(() => {
    open = false;
    for (const pending of queue.splice(0)) pending.reject(ended());
  });

  function run(...argv: string[]): Promise<string[]> {
    return new Promise((resolve, reject) => {
      if (!open) throw ended();
      // An empty line would detach, and NAME=value would set a variable.
      if (!/^[a-z][a-z-]*$/.test(argv[0] ?? '')) throw new Error(`not a tmux command: ${JSON.stringify(argv[0])}`);
      child.stdin.write(`${argv.map(quote).join(' ')}\ndisplay-message -p ${fence}\n`);
      queue.push({ lines: [], errors: [], resolve, reject });
    });
  }

  async function close(): Promise<void> {
    const answered = open && queue.length > 0 ? run('display-message', '-p', '').catch(() => {}) : null;
    open = false;
    const timer = setTimeout(() => child.kill('SIGKILL'), LEAVE_MS);
    await answered;
    child.stdin.end();
    await closed;
    clearTimeout(timer);
  }

  if (!(await Promise.race([attached, closed, sleep(PATIENCE_MS, false, { ref: false })]))) {
    await close();
    throw new Error(`could not attach to tmux: ${lastWords || 'no answer'}`);
  }
  return { run, closed, close };
}
