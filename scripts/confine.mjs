// Runs the shell line in {config, line} on stdin inside a sandbox, and ends as it ends. It is not bundled, since the
// library finds its own programs beside its files. The library's command line would not do: it exits 0 after a SIGTERM.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { json } from 'node:stream/consumers';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';

/** What a shell exits with when it cannot run a command. */
const CANNOT_RUN = 126;

const { config, line } = /** @type {any} */ (await json(process.stdin));
const cwd = process.cwd();
// The library adds rules of its own for the current folder, and puts placeholders there.
process.chdir('/');
const stop = new AbortController();
// The command is ended first, so that the library can remove its sockets.
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => stop.abort());

/** @param {string} host */
const refused = (host) =>
  console.error(`aiq: the sandbox refused ${host}. \`allow_hosts = ["${host}"]\` under [sandbox] would allow it.`);

let status = CANNOT_RUN;
try {
  await SandboxManager.initialize(config, async ({ host }) => Boolean(refused(host)));
  // With a warning, such as one about a missing filter for sockets, it would run with less than the policy.
  const [warning] = SandboxManager.checkDependencies().warnings;
  if (warning) throw new Error(warning);
  const wrapped = await SandboxManager.wrapWithSandbox(line);
  stop.signal.throwIfAborted();
  const child = spawn('/bin/sh', ['-c', `exec ${wrapped}`], { cwd, stdio: ['ignore', 'inherit', 'inherit'] });
  stop.signal.addEventListener('abort', () => child.kill());
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
  status = code ?? 128 + constants.signals[signal];
} catch (error) {
  console.error(`aiq: could not start the sandbox: ${/** @type {Error} */ (error).message}`);
}
SandboxManager.cleanupAfterCommand();
await SandboxManager.reset();
process.exit(status);
