/** What the page asks for when the user opens a batch. None of it holds the text of all items. */
import type { Batch } from '@aiq/core/batch/state';
import { itemTaskId } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import { clip } from '@aiq/core/text';
import type { Pool } from '@aiq/pool/pool';
import { batchById, itemInitials, itemRow, searchItems } from '@aiq/store/batches';
import type { Db } from '@aiq/store/database';
import { quote } from 'shlex';
import { downtime } from '../report/downtime.ts';
import { batchFacts, itemsAtWork, itemViews } from './batches.ts';
import { SCANNED_LENGTH } from './opening.ts';
import { batchTrack } from './slots.ts';
import { storyOf } from './task-detail.ts';

/** Of one page of the list. */
const LISTED = 50;

function requireBatch(db: Db, id: string) {
  const record = batchById(db, id);
  if (!record) throw new UserError(`There is no batch "${id}".`);
  return record;
}

/** One letter for each item: the first of its state. */
function gridOf(db: Db, batch: Batch): string {
  const letters = itemInitials(db, batch.id);
  for (const n of itemsAtWork(batch)) letters[n - 1] = 'r';
  return letters.join('');
}

export function batchPage(pool: Pool, id: string, now: number) {
  const { db } = pool;
  const { batch } = requireBatch(db, id);
  return {
    ...batchFacts(pool, batch, now),
    grid: gridOf(db, batch),
    flagged: searchItems(db, id, { state: 'flagged', text: '', running: itemsAtWork(batch) }).length,
    track: batchTrack(db, id, batch.workspace, 0, downtime(pool, now)),
  };
}

/** One page of the items that are in `state` and hold `text`. A page past the end gives the last. */
export function itemList(db: Db, id: string, state: string, text: string, wantedPage: number) {
  const { batch } = requireBatch(db, id);
  const found = searchItems(db, id, { state, text, running: itemsAtWork(batch) });
  const pages = Math.max(1, Math.ceil(found.length / LISTED));
  const page = Math.max(0, Math.min(pages - 1, wantedPage));
  const rows = found.slice(page * LISTED, (page + 1) * LISTED).flatMap((n) => itemRow(db, id, n) ?? []);
  const items = itemViews(batch, rows).map(({ item, reason, ...rest }) => ({
    ...rest,
    item: clip(item, SCANNED_LENGTH),
    reason: reason && clip(reason, SCANNED_LENGTH),
  }));
  return { items, found: found.length, page, pages };
}

export function itemPage(db: Db, id: string, n: number) {
  const { batch } = requireBatch(db, id);
  const [view] = itemViews(batch, [itemRow(db, id, n) ?? []].flat());
  if (!view) throw new UserError(`Batch ${id} has no such item.`);
  const taskId = itemTaskId(id, n);
  const { history, commands } = storyOf(db, taskId);
  return {
    ...view,
    ...{ task: taskId, history, commands },
    /** Why an item that has a slot does not run. */
    wait: batch.slots.find((slot) => slot?.n === n)?.wait?.reason ?? null,
    /** A shell command. */
    show: view.commit && `git -C ${quote(batch.workspace)} show ${view.ref ?? view.commit.slice(0, 12)}`,
  };
}

export type BatchPage = ReturnType<typeof batchPage>;
export type ItemList = ReturnType<typeof itemList>;
export type ItemPage = ReturnType<typeof itemPage>;
