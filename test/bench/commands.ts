/** How long a command takes. A launch is timed with a CLI that exits at once, which leaves the time that aiq adds. */
import { join } from 'node:path';
import { PROVIDERS } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { AIQ } from '../support/checkout.ts';
import { fillStore, type StoreSize } from '../support/year.ts';
import { type Benchmark, inTurns, median } from './benchmark.ts';
import { inWorld } from './in-world.ts';
import { IDLE_PROGRAM, timeCommand } from './time-command.ts';

/** The least with which every command has something to do. */
const EMPTY: StoreSize = { accounts: 2, days: 0, sessions: 1, tasks: 1 };
const YEAR: StoreSize = { accounts: 100, days: 365, sessions: 5 * 365, tasks: 24 * 365 };

/** In times `node -e 0`. */
const TARGETS = {
  claude: 1.4,
  codex: 1.4,
  'claude --version': 1.4,
  'aiq long list': 2,
  'aiq status': 2,
  'aiq queue list': 2,
};

const READERS = [
  'claude',
  'claude -p hello',
  'aiq long list',
  'aiq long report s0',
  'aiq status',
  'aiq status --json',
  'aiq status --explain',
  'aiq account list',
  'aiq queue list',
  'aiq queue list --json',
  'aiq queue show 00000000',
  'aiq queue logs 00000000',
  'aiq daemon status --json',
];

const withStore = (size: StoreSize, use: (w: World) => Promise<void>) =>
  inWorld(async (w) => {
    // With it, each start of Node 20 reads every root certificate, which would hide aiq's own time.
    delete w.env.NODE_EXTRA_CA_CERTS;
    const binaries = PROVIDERS.map((provider) => `[providers.${provider}]\nbinary = "${IDLE_PROGRAM}"\n`);
    w.configure(`[selection]\nstale_after_seconds = 86400\n${binaries.join('')}`);
    fillStore(w, size);
    await w.ok(['shim', 'install']);
    await use(w);
  });

const nameOf = (line: string) => `${line.startsWith('aiq ') ? '' : 'Shim: '}\`${line}\``;

function timeLine(w: World, line: string): number {
  const [name = '', ...args] = line.split(' ');
  return timeCommand(w, [...(name === 'aiq' ? AIQ : [join(w.data, 'shims', name)]), ...args]);
}

/** Takes off both sides what this large process spends on starting anything, which would flatter their ratio. */
async function compare(w: World, runs: number, sides: Record<'figure' | 'floor', () => number>) {
  const { figure, floor, start } = await inTurns(runs, { ...sides, start: () => timeCommand(w, [IDLE_PROGRAM]) });
  const net = (ms: number) => ms - median(start);
  return { figure: figure.map(net), floor: floor.map(net) };
}

export const commands: Benchmark = (report, runs = 31) =>
  withStore(EMPTY, async (w) => {
    const floor = () => timeCommand(w, [process.execPath, '-e', '0']);
    for (const [line, times] of Object.entries(TARGETS)) {
      const samples = await compare(w, runs, { figure: () => timeLine(w, line), floor });
      report({ name: nameOf(line), target: { times }, ...samples });
    }
  });

export const history: Benchmark = (report, runs = 15) =>
  withStore(EMPTY, (empty) =>
    withStore(YEAR, async (w) => {
      for (const line of READERS) {
        const samples = await compare(w, runs, { figure: () => timeLine(w, line), floor: () => timeLine(empty, line) });
        report({ name: `${nameOf(line)}, 100 accounts and a year`, target: { times: 1.5 }, ...samples });
      }
    }),
  );
