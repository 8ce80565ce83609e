/** The results as a Markdown table. */
import { median, type Row } from './benchmark.ts';

const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
const digits = (value: number) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export const HEAD = [line(['Path', 'Figure', 'Floor', 'Ratio', 'Target', 'Met']), line(Array(6).fill('---'))].join(
  '\n',
);

export function tableRow({ name, unit = ' ms', target, ...samples }: Row, withRanges: boolean): string {
  const [figure, floor] = [median(samples.figure), median(samples.floor)];
  const amount = (values: number[]) => {
    const range = `${digits(Math.min(...values))} to ${digits(Math.max(...values))}`;
    return `${digits(median(values))}${unit}${withRanges && values.length > 1 ? ` (${range})` : ''}`;
  };
  const [wanted, most] =
    'times' in target
      ? [`${target.times} × floor`, floor * target.times]
      : 'above' in target
        ? [`floor + ${target.above}${unit}`, floor + target.above]
        : [`${target.most}${unit}`, target.most];
  const ratio = floor > 0 ? (figure / floor).toFixed(2) : '-';
  return line([name, amount(samples.figure), amount(samples.floor), ratio, wanted, figure <= most ? 'yes' : '**no**']);
}
