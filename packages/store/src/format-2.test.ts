import { readFileSync } from 'node:fs';
import { sessionView } from '@aiq/api/documents/sessions';
import { listTasks } from '@aiq/api/documents/tasks';
import { newLaunch } from '@aiq/core/session/launch';
import { newSession } from '@aiq/core/session/state';
import { sandbox } from '@aiq/os/fixtures/sandbox';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openDatabase } from './database.ts';
import { readMeta } from './meta.ts';
import { listPending } from './outbox.ts';
import { pathsFor } from './paths.ts';
import { listedSessions } from './sessions.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
/** Every field's path, without what only holds data. */
const fieldsOf = (value, depth) =>
  Object.entries(value)
    .flatMap(([key, inner]) =>
      depth > 0 && inner?.constructor === Object ? Object.keys(inner).map((field) => `${key}.${field}`) : key,
    )
    .sort();

test('a database of format 1 opens with every session and task as it was, and with no field missing', () => {
  const paths = pathsFor({ AIQ_DATA_DIR: sandbox().home });
  new Database(paths.database).exec(`PRAGMA foreign_keys = OFF; ${fixture('format-1.sql')}`).close();
  const db = openDatabase(paths);
  const listed = JSON.parse(fixture('format-1.json'));
  const records = listedSessions(db);
  const now = Math.max(...records.map(({ state }) => state.createdAt));
  // A reason holds a time of day, which depends on the zone.
  const timeless = (views) => JSON.stringify(views).replace(/(\w{3} )?(?<![T:\d])\d\d:\d\d\b/g, 'TIME');
  expect(timeless(records.map((record) => sessionView(record, listed.sessions[0].tmux_socket, now)))).toBe(
    timeless(listed.sessions),
  );
  expect(listTasks(db, now)).toMatchObject(listed.tasks);
  expect(records.map(({ state }) => state.launch.work.turn.kind)).toEqual(['idle', 'held', 'working']);
  expect(listPending(db).filter(({ action }) => action.type === 'start')).toHaveLength(1);
  expect(readMeta(db, 'sticky:/world/working')).toMatchObject({ claude: { pinned: 'claude/a' } });

  const [{ state }] = records;
  const start = {
    ...state.settings,
    id: '',
    workspace: '',
    hasTask: true,
    account: null,
    conversation: null,
    obstacles: {},
  };
  const shape = (session) => fieldsOf({ ...session, launch: null, episode: null }, 1);
  expect(shape(state)).toEqual(shape(newSession(start, 0)));
  const { token, account, provider, first, resumed } = state.launch;
  const launch = newLaunch({ token, account, provider, first, resumed, hasPrompt: true, carrying: [] }, 0);
  expect(fieldsOf(state.launch, 1)).toEqual(fieldsOf(launch, 1));
});
