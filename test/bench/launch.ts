/** The time that aiq adds to a launch: the whole of one, with a CLI that exits at once, less that CLI by itself. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROVIDERS } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { AIQ, createWorld } from '../support/checkout.ts';
import type { Benchmark, Measure } from './benchmark.ts';

const IDLE_CLI = '/usr/bin/true';

let shared: Promise<World> | undefined;

/** Two polled accounts of each provider. The world is deleted when the benchmarks exit. */
async function prepare(): Promise<World> {
  const w = await createWorld();
  for (const provider of PROVIDERS) for (const name of ['a', 'b']) await w.addAccount(`${provider}/${name}`);
  await w.ok(['shim', 'install']);
  await w.standIns.close();
  const binaries = PROVIDERS.map((provider) => `[providers.${provider}]\nbinary = "${IDLE_CLI}"\n`);
  w.configure(`[selection]\nstale_after_seconds = 86400\n${binaries.join('')}`);
  return w;
}

function time(w: World, [file = '', ...args]: string[]): number {
  // With it, each start of Node 20 reads every root certificate, which would hide aiq's own time.
  const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = w.env;
  const start = performance.now();
  const { status, stderr } = spawnSync(file, args, { cwd: w.workspace, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${file} exited ${status}: ${stderr}`);
  return ms;
}

function measure(name: string, target: number, argv: (w: World) => string[]): Measure {
  const world = () => {
    shared ??= prepare();
    return shared;
  };
  return {
    name,
    target,
    figure: () => world().then((w) => time(w, argv(w)) - time(w, [IDLE_CLI])),
    floor: () => world().then((w) => time(w, [process.execPath, '-e', '0'])),
  };
}

const shim = (w: World, name: string) => join(w.data, 'shims', name);

export const launch: Benchmark = {
  runs: 41,
  measures: [
    measure('interactive shim, claude', 1.4, (w) => [shim(w, 'claude')]),
    measure('interactive shim, codex', 1.4, (w) => [shim(w, 'codex')]),
    measure('shim, --version', 1.4, (w) => [shim(w, 'claude'), '--version']),
    measure('worker shim, claude', 1.7, (w) => [shim(w, 'claude'), '-p', 'hello']),
    measure('worker shim, codex', 1.7, (w) => [shim(w, 'codex'), 'exec', 'hello']),
    measure('aiq run auto -p', 1.7, () => [...AIQ, 'run', 'auto', '-p', 'hello']),
    measure('aiq run claude, interactive', 1.7, () => [...AIQ, 'run', 'claude']),
  ],
};
