/** The items of a batch, as users give them. */

import { refusal } from '../errors.ts';

export const MOST_ITEMS = 10_000;
/** An item is given to commands in a variable, and systems limit those. */
const LONGEST_ITEM = 30_000;

/** Throws a refusal for a list that no batch can take. `source` names where it is from, as a sentence's subject. */
export function checkedItems(items: string[], source: string, none: string): string[] {
  if (items.length === 0) throw refusal('bad-flags', `${source} ${none}, so there is nothing to do.`);
  if (items.length > MOST_ITEMS)
    throw refusal('bad-flags', `${source} has ${items.length} items, and a batch takes ${MOST_ITEMS} at most.`);
  const odd = items.findIndex((item) => item.length > LONGEST_ITEM || item.includes('\0'));
  if (odd < 0) return items;
  const fault = items[odd]?.includes('\0')
    ? 'holds a NUL character. Give one item on each line'
    : `is over ${LONGEST_ITEM} characters long`;
  throw refusal('bad-flags', `Item ${odd + 1} ${fault}.`);
}

/** Each line once, without the space around it. */
export const itemsInLines = (text: string): string[] =>
  [...new Set(text.split(/[\r\n]+/).map((line) => line.trim()))].filter(Boolean);

/** The goal of one item. `plan` is the whole file, if the item is a step of one. */
export function itemGoal(goal: string, item: string, plan: string | null): string {
  const own = goal.includes('{item}') ? goal.split('{item}').join(item) : `${goal}\n\nThe item: ${item}`;
  return plan === null
    ? own
    : `${own}\n\nThat is one step of the plan below. Do no other step, and tick no box.\n\n${plan}`;
}
