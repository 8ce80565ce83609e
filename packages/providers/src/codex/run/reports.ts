/** An interactive Codex tells of its quota in its rollouts, which all accounts share and which do not name theirs. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mayAccess, statOf } from '@aiq/os/files';
import type { Home } from '../../cli.ts';
import type { QuotaReports } from '../../everyday.ts';
import { rolloutOf } from '../rollout.ts';
import { followThread } from './threads.ts';

/** Codex 0.177 marks a thread in these folders of the home that opens it: its TUI for good, and any run while it lasts. */
const MARK_DIRS = ['tui-thread-reference-capabilities', 'shell_snapshots'];

/** When the home last opened each thread. */
function threadsOpenedIn({ dir }: Home, wanted: (id: string) => boolean): Map<string, number> {
  const opened = new Map<string, number>();
  for (const folder of MARK_DIRS.map((name) => join(dir, name)).filter((path) => mayAccess(path, 'read'))) {
    for (const name of readdirSync(folder)) {
      const [id = ''] = name.split('.');
      if (wanted(id)) opened.set(id, Math.max(opened.get(id) ?? 0, statOf(join(folder, name))?.mtimeMs ?? 0));
    }
  }
  return opened;
}

export const reports: QuotaReports = {
  read(home, siblings, { startedAt, since }) {
    const own = new Map([...threadsOpenedIn(home, () => true)].filter(([, at]) => at >= startedAt));
    for (const sibling of own.size > 0 ? siblings : [])
      for (const [id, at] of threadsOpenedIn(sibling, (id) => own.has(id))) if (at > (own.get(id) ?? 0)) own.delete(id);
    return [...own]
      .filter(([id]) => (statOf(rolloutOf(home, id) ?? '')?.mtimeMs ?? 0) >= since)
      .flatMap(
        ([id, at]) =>
          followThread(home, id, at)
            .read(Date.now())
            .findLast((signal) => signal.type === 'reading') ?? [],
      );
  },
};
