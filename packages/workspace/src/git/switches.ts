/** Finds the changes of branch in a checkout, from its reflog. */

import type { Repository } from './repository.ts';

export interface Switch {
  at: number;
  from: string;
  to: string;
  /** The commit that was left. */
  tip: string | null;
}

/** Far more moves of HEAD than a night makes. */
const MOST_ENTRIES = 20_000;

/** Oldest first. The reflog counts in seconds, so within the first one the branch tells what came after the start. */
export async function switchesBetween(
  repository: Repository,
  start: { at: number; branch?: string | null },
  until: number,
): Promise<Switch[]> {
  const walk = [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    `--max-count=${MOST_ENTRIES}`,
    '--date=unix',
    '--format=%H %gd %gs',
  ];
  const log = await repository.text([...walk, '--ignore-missing', 'HEAD', '--']).catch(() => '');
  const entries = [...log.matchAll(/^(\w+) \S*@\{(\d+)\} (?:checkout: moving from (\S+) to (\S+)$)?/gm)].reverse();
  const switches = entries.flatMap(([, , seconds, from, to], index): Switch[] => {
    const at = Number(seconds) * 1000;
    const counts = from && to && from !== to && at > start.at - 1000 && at <= until;
    return counts ? [{ at: Math.max(at, start.at), from, to, tip: entries[index - 1]?.[1] ?? null }] : [];
  });
  const first = switches.findIndex(({ at, from }) => at > start.at || from === start.branch);
  return first < 0 ? [] : switches.slice(first);
}
