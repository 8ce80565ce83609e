/** One frame of `aiq top`. */

import { statusDocument } from '@aiq/api/documents/status';
import { momentOf } from '@aiq/api/report/timeline';
import type { Entry } from '@aiq/core/session/protocol';
import { forecastWords, statusOf } from '@aiq/core/session/status';
import { clip } from '@aiq/core/text';
import type { Pool } from '@aiq/pool/pool';
import type { Db } from '@aiq/store/database';
import { recentEntries } from '@aiq/store/history';
import { listedSessions, sessionById } from '@aiq/store/sessions';
import { colour, paintState, plain, shortPath } from '../output.ts';
import { table } from '../table.ts';
import { accountBlocks, accountRows, type Frame, NO_ACCOUNTS } from './accounts.ts';
import { clock, hang, spaced, wrap } from './layout.ts';

const EVENTS = { fewest: 3, most: 15 };
/** Most entries are changes of state that make no event. */
const ENTRIES_READ = 200;
/** Below this a session's workspace gets a line of its own. */
const NARROW = 70;

const titled = (title: string, lines: string[]): string[] => [colour.dim(title), ...lines];

function sessionLines(db: Db, { width, now }: Frame): string[] {
  const sessions = listedSessions(db).map(({ state: session }) => ({ session, ...statusOf(session, now) }));
  if (sessions.length === 0) return wrap('None. `aiq long claude` starts one.', width);
  const rows = table(
    sessions.map(({ session: { id, route, workspace }, state }) => [
      id,
      paintState(state),
      route.account ?? '-',
      width < NARROW ? '' : shortPath(workspace),
    ]),
  );
  return sessions.flatMap(({ session, reason }, index) => [
    rows[index] ?? '',
    ...[width < NARROW && shortPath(session.workspace), reason, forecastWords(session, now)].flatMap((text) =>
      text ? hang('  ', wrap(text, width - 2).map(colour.dim)) : [],
    ),
  ]);
}

/** Newest first. */
function eventLines(db: Db, { width, now }: Frame): string[] {
  const entries = recentEntries<Entry>(db, ENTRIES_READ);
  const sessions = [...new Set(entries.map(({ owner }) => owner))].filter((owner) => sessionById(db, owner));
  return entries.flatMap((dated) => {
    const moment = sessions.includes(dated.owner) && momentOf(dated);
    if (!moment) return [];
    const lead = `${clock(moment.at, now)}  ${width < NARROW ? '' : `${dated.owner}  `}`;
    return colour.dim(lead) + clip(plain(moment.summary).replace(/\s+/g, ' '), width - lead.length);
  });
}

/** Accounts shrink to a row each, and events to a few, before the frame grows past `height`. */
export function topFrame(pool: Pool, frame: Frame, height: number): string[] {
  const accounts = statusDocument(pool, frame.now).accounts.sort((a, b) => (a.id < b.id ? -1 : 1));
  const sessions = sessionLines(pool.db, frame);
  const events = eventLines(pool.db, frame);
  const draw = (accountLines: string[], shown: number) =>
    spaced([
      titled('ACCOUNTS', accountLines),
      titled('SESSIONS', sessions),
      events.length > 0 ? titled('EVENTS', events.slice(0, shown)) : [],
    ]);
  const full =
    accounts.length > 0
      ? accountBlocks(accounts, frame).flat()
      : NO_ACCOUNTS.flatMap((text) => wrap(text, frame.width));
  const fits = accounts.length === 0 || draw(full, EVENTS.fewest).length <= height;
  const chosen = fits ? full : accountRows(accounts, frame);
  return draw(chosen, Math.min(EVENTS.most, Math.max(EVENTS.fewest, height - draw(chosen, 0).length)));
}
