/** uPlot on an account's readings. */

import type { AccountReadings } from '@aiq/api/documents/details';
import { leftPct, windowName } from '@aiq/core/quota';
import { DAY } from '@aiq/core/time';
import UPlot from 'uplot';
import { forecast, type Reading } from './forecast.ts';
import { clock } from './format.ts';
import { ticksBetween, tickWords } from './ticks.ts';

const HEIGHT = 250;
/** Each reads on both backgrounds, as do the greys. */
const COLOURS = ['#6577e0', '#25a08a', '#c76fb0', '#cf9434'];
const [LABELS, GRID] = ['#82858f', '#82858f26'];
/** The part of the range that is added on the right, for the forecast. */
const AHEAD = 0.3;

const table = (points: Reading[]): UPlot.AlignedData => [points.map(([at]) => at), points.map(([, pct]) => pct)];

/** One column for each window's use, and one for its forecast. Both have a value at every time that they span. */
function dataOf(windows: AccountReadings, now: number): UPlot.AlignedData {
  const [times, ...columns] = UPlot.join(
    windows.flatMap(({ window, readings }) => {
      const present: Reading = [now, 100 - leftPct(window, now)];
      const end = forecast(window, readings, now);
      return [table([...readings.filter(([at]) => at < now), present]), table(end ? [present, end] : [])];
    }),
  );
  const held = (column: (typeof columns)[number]) => {
    let last: number | null | undefined;
    return Array.from(times, (at, index) => {
      last = column[index] ?? last;
      return at <= now ? last : undefined;
    });
  };
  return [times, ...columns.map((column, index) => (index % 2 ? column : held(column)))];
}

export interface Plot {
  update(windows: AccountReadings, now: number): void;
  remove(): void;
}

/** Draws a line for each window over the last `range` milliseconds, dashed where it is a forecast. */
export function showPlot(element: HTMLElement, windows: AccountReadings, range: number, start: number): Plot {
  let now = start;
  const axis = { stroke: LABELS, font: `11px ${getComputedStyle(element).fontFamily}`, ticks: { show: false } };
  const grid = { stroke: GRID, width: 1 };
  const chart = new UPlot(
    {
      width: element.clientWidth,
      height: HEIGHT,
      ms: 1,
      padding: [10, 8, 0, 0],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { range: () => [now - range, now + range * AHEAD] },
        y: { range: [0, 100] },
      },
      axes: [
        {
          ...axis,
          grid,
          size: 26,
          splits: ({ width }, _axis, from, to) => ticksBetween(from, to, width / 80),
          values: (_chart, ticks) => ticks.map(tickWords),
        },
        { ...axis, grid, size: 42, incrs: [25], values: (_chart, ticks) => ticks.map((pct) => `${pct}%`) },
      ],
      series: [
        { label: 'At', class: 'moment', value: (_chart, at) => (at === null ? '–' : clock(at, now)) },
        ...windows.flatMap(({ window }, index): UPlot.Series[] => {
          const stroke = COLOURS[index % COLOURS.length];
          const isSpiky = window.span === 'short' && range > 2 * DAY;
          const line = { stroke, width: isSpiky ? 0.75 : 1.75, points: { show: false } };
          return [
            {
              ...line,
              label: windowName(window),
              fill: `${stroke}${index === 0 ? '1f' : '00'}`,
              paths: UPlot.paths.stepped?.({ align: 1 }),
              value: (_chart, pct) => (typeof pct === 'number' ? `${Math.round(pct)}%` : '–'),
            },
            {
              ...line,
              width: 1.5,
              class: 'forecast',
              dash: [4 * devicePixelRatio, 4 * devicePixelRatio],
              spanGaps: true,
            },
          ];
        }),
      ],
    },
    dataOf(windows, now),
    element,
  );
  const observer = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
  observer.observe(element);
  return {
    update(latest, at) {
      now = at;
      chart.setData(dataOf(latest, now));
    },
    remove() {
      observer.disconnect();
      chart.destroy();
    },
  };
}
