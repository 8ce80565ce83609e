/** Usage: npm run bench -- [NAME...] [--runs N] [--ranges]     Prints a Markdown table. Linux only. */

import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { backlog } from './backlog.ts';
import { batch, batchSize } from './batch.ts';
import type { Benchmark } from './benchmark.ts';
import { commands, history } from './commands.ts';
import { crowd } from './crowd.ts';
import { dashboard } from './dashboard.ts';
import { hooks } from './hooks.ts';
import { idle } from './idle.ts';
import { move } from './move.ts';
import { queue } from './queue.ts';
import { shims } from './shims.ts';
import { HEAD, tableRow } from './table.ts';
import { transcript } from './transcript.ts';
import { wake } from './wake.ts';

const BENCHMARKS: Record<string, Benchmark> = {
  move,
  wake,
  hooks,
  shims,
  commands,
  idle,
  crowd,
  transcript,
  history,
  queue,
  backlog,
  batch,
  'batch-size': batchSize,
  dashboard,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string' }, ranges: { type: 'boolean', default: false } },
});

const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
if (names.some((name) => !Object.hasOwn(BENCHMARKS, name)) || !/^[1-9]\d*$/.test(values.runs ?? '1')) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('|')}]... [--runs N] [--ranges]`);
  process.exit(2);
}
// Exiting is what makes an open world clean up.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`Medians on Linux ${process.arch}, ${machine}, Node ${process.versions.node}.\n\n${HEAD}`);
const took: string[] = [];
for (const name of names) {
  const began = performance.now();
  try {
    await BENCHMARKS[name]?.((row) => console.log(tableRow(row, values.ranges)), Number(values.runs) || undefined);
  } catch (error) {
    process.exitCode = 1;
    console.error(`${name} failed: ${(error as Error).message}`);
  }
  took.push(`${name} ${Math.round((performance.now() - began) / 1000)} s`);
}
console.error(`\nTook: ${took.join(', ')}.`);
