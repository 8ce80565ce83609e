/** Where the timeline's bars go: each account has a lane, and so has each batch, with a row for each of its slots. */
import type { Stretch, Track } from '@aiq/api/documents/night';
import { folderName } from './format.ts';

/** In pixels. */
export const BAR = 20;
const [ROW, THINNEST_ROW, LANE_PADDING] = [24, 3, 8];

/** So that `seat-2` sorts before `seat-10`. Intl would take longer to load than the page takes to draw. */
const padded = (id: string): string => id.replace(/\d+/g, (digits) => digits.padStart(8, '0'));

const isBatch = ({ stretches }: Track): boolean => stretches[0]?.slot !== undefined;

/** An account has a further row wherever two tracks used it at once. */
function accountRows(tracks: Track[], now: number) {
  const rows = new Map<string, Stretch[][]>();
  const rowOf = new Map<string, number>();
  const overlap = (a: Stretch, b: Stretch) => a.from < (b.to ?? now) && b.from < (a.to ?? now);
  for (const { id, stretches, marks } of tracks) {
    const moves = marks.flatMap((mark) => (mark.kind === 'move' ? [mark.from, mark.account] : mark.account));
    for (const account of new Set([...stretches.map((stretch) => stretch.account), ...moves])) {
      const mine = stretches.filter((stretch) => stretch.account === account);
      const lane = rows.get(account) ?? [];
      const free = lane.findIndex((row) => !row.some((taken) => mine.some((stretch) => overlap(taken, stretch))));
      const row = free === -1 ? lane.length : free;
      lane[row] = [...(lane[row] ?? []), ...mine];
      rows.set(account, lane);
      rowOf.set(`${id} ${account}`, row);
    }
  }
  return { rows, rowOf };
}

/** The rows of a batch get thinner until they fit `slotsHeight`. */
export function layOut(tracks: Track[], slotsHeight: number, now: number) {
  const { rows, rowOf } = accountRows(
    tracks.filter((track) => !isBatch(track)),
    now,
  );
  const ofBatches = tracks.filter(isBatch).map(({ id, workspace, stretches }) => {
    const slots = 1 + Math.max(...stretches.map(({ slot = 0 }) => slot));
    const row = Math.max(THINNEST_ROW, Math.min(ROW, Math.floor(slotsHeight / slots)));
    return { key: id, name: `${folderName(workspace)} batch`, rows: slots, row };
  });
  const ofAccounts = [...rows]
    .sort(([a], [b]) => (padded(a) < padded(b) ? -1 : 1))
    .map(([account, taken]) => ({ key: account, name: account, rows: taken.length, row: ROW }));
  let top = 0;
  const lanes = [...ofBatches, ...ofAccounts].map((lane) => {
    const height = lane.rows * lane.row + LANE_PADDING;
    top += height;
    return { ...lane, top: top - height, height };
  });
  const byKey = new Map(lanes.map((lane) => [lane.key, lane]));
  function place(key: string, index: number): { y: number; height: number } {
    const { top = 0, row = ROW } = byKey.get(key) ?? {};
    return { y: top + LANE_PADDING / 2 + (index + 0.5) * row, height: row - Math.ceil((row * (ROW - BAR)) / ROW) };
  }
  const onAccount = (id: string, account: string) => place(account, rowOf.get(`${id} ${account}`) ?? 0);
  return {
    lanes,
    middle: (id: string, account: string): number => onAccount(id, account).y,
    barOf: (id: string, { account, slot }: Stretch) => (slot === undefined ? onAccount(id, account) : place(id, slot)),
  };
}
