/** Usage: npm run bench -- [NAME...] [--runs N] [--floors]     `--floors` leaves aiq out. */
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../support/checkout.ts';
import type { Benchmark, Measure } from './benchmark.ts';
import { dashboard } from './dashboard.ts';
import { launch } from './launch.ts';
import { move } from './move.ts';
import { queue } from './queue.ts';
import { wake } from './wake.ts';

const BENCHMARKS: Record<string, Benchmark> = { dashboard, launch, move, queue, wake };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string' }, floors: { type: 'boolean' } },
});

function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

function summary(samples: number[]): string {
  if (samples.length === 0) return '-';
  const [middle, least, most] = [median(samples), Math.min(...samples), Math.max(...samples)].map((ms) =>
    ms.toFixed(ms < 100 ? 1 : 0),
  );
  return `${middle} ms (${least}-${most})`;
}

/** Figure and floor take turns, and swap places each run, so that a change in the machine's load meets both. */
async function row(measure: Measure, runs: number): Promise<string[]> {
  const samples = { figure: [] as number[], floor: [] as number[] };
  const sides: (keyof typeof samples)[] = values.floors ? ['floor'] : ['figure', 'floor'];
  let failures = 0;
  for (let run = 1; run <= runs; run++, sides.reverse()) {
    for (const side of sides) {
      try {
        samples[side].push(await measure[side]());
      } catch (error) {
        failures++;
        console.error(`${measure.name}: ${side} ${run} failed: ${(error as Error).message}`);
      }
    }
  }
  if (sides.some((side) => samples[side].length === 0)) process.exitCode = 1;
  const ratio = median(samples.figure) / median(samples.floor);
  const { target } = measure;
  const over = typeof target === 'number' ? ratio > target : median(samples.figure) > target.ms;
  const remarks = [over && 'over', failures > 0 && `${failures} failed`].filter(Boolean);
  const figures = [summary(samples.figure), summary(samples.floor), Number.isNaN(ratio) ? '-' : ratio.toFixed(2)];
  return [
    measure.name,
    ...figures,
    typeof target === 'number' ? target.toFixed(2) : `${target.ms} ms`,
    remarks.join(', '),
  ];
}

const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
if (names.some((name) => !Object.hasOwn(BENCHMARKS, name)) || !/^[1-9]\d*$/.test(values.runs ?? '1')) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('|')}]... [--runs N] [--floors]`);
  process.exit(2);
}
// Exiting is what makes an open world clean up.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
if (!values.floors) execFileSync(process.execPath, [join(ROOT, 'scripts/bundle.mjs')], { stdio: 'inherit' });

const WIDTHS = [32, 24, 24, 7, 8];
const print = (cells: string[]) =>
  console.log(
    cells
      .map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0))
      .join('')
      .trimEnd(),
  );

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}. Medians, with the range.\n`);
print(['', 'figure', 'floor', 'ratio', 'target']);
for (const { runs, measures } of names.flatMap((name) => BENCHMARKS[name] ?? [])) {
  for (const measure of measures) print(await row(measure, Number(values.runs ?? runs)));
}
