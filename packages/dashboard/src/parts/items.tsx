/** A batch's items at a glance: as a bar, and as a grid. */
import type { ItemState } from '@aiq/core/batch/protocol';
import type { Tone } from './basics.tsx';

export const ITEM_TONES: Record<ItemState, Tone> = {
  landed: 'good',
  unchanged: 'quiet',
  running: 'busy',
  parked: 'bad',
  waiting: 'quiet',
};
export const ITEM_STATES = Object.keys(ITEM_TONES) as ItemState[];

export const ProgressBar = ({ progress }: { progress: Record<ItemState, number> }) => (
  <div class="progress" aria-hidden="true">
    {ITEM_STATES.map(
      (state) => progress[state] > 0 && <i key={state} class={`item-${state}`} style={{ flexGrow: progress[state] }} />,
    )}
  </div>
);

const FEWEST_COLUMNS = 25;
const COLUMNS_PER_ROW = 5;
const LARGEST_CELL_PX = 24;

/** A line through each row's stretch of one state. Its dashes are the cells, so 10,000 items take five elements. */
function linesOf(grid: string, state: ItemState, columns: number): string {
  const stretches = new RegExp(`${state[0]}+`, 'g');
  return Array.from({ length: Math.ceil(grid.length / columns) }, (_, row) =>
    [...grid.slice(row * columns, (row + 1) * columns).matchAll(stretches)]
      .map((found) => `M${found.index + 0.08} ${row + 0.5}h${found[0].length - 0.1}`)
      .join(''),
  ).join('');
}

/** `grid` has the first letter of each item's state. The list of items is the way for the keyboard. */
export function ItemGrid({ grid, chosen, choose }: { grid: string; chosen?: number; choose(n: number): void }) {
  const columns = Math.max(FEWEST_COLUMNS, Math.ceil(Math.sqrt(grid.length * COLUMNS_PER_ROW)));
  const rows = Math.ceil(grid.length / columns);
  function itemAt({ currentTarget, clientX, clientY }: MouseEvent) {
    const { left, top, width } = (currentTarget as Element).getBoundingClientRect();
    const cell = (offset: number) => Math.floor((offset / width) * columns);
    const index = cell(clientY - top) * columns + cell(clientX - left);
    const state = ITEM_STATES.find((name) => name[0] === grid[index]);
    return state && { n: index + 1, state };
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list of items leads to the same places.
    <div
      class="item-grid"
      role="img"
      aria-label="The items by state"
      style={{ maxWidth: `${columns * LARGEST_CELL_PX}px` }}
      onMouseMove={(event) => {
        const item = itemAt(event);
        event.currentTarget.title = item ? `Item ${item.n}: ${item.state}` : '';
      }}
      onClick={(event) => {
        const item = itemAt(event);
        if (item) choose(item.n);
      }}
    >
      <svg viewBox={`0 0 ${columns} ${rows}`} aria-hidden="true">
        {ITEM_STATES.map((state) => (
          <path key={state} class={`item-${state}`} d={linesOf(grid, state, columns)} />
        ))}
        {chosen && <rect x={(chosen - 1) % columns} y={Math.floor((chosen - 1) / columns)} width={1} height={1} />}
      </svg>
    </div>
  );
}
