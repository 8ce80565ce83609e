import { UserError } from '@aiq/core/errors';
import type { Session } from '@aiq/core/session/state';
import type { Db } from './database.ts';

/** What the user asked for, as far as the session machine need not know it. */
export interface SessionSpec {
  cwd: string;
  /** Further folders that the native arguments open to the agent. */
  folders: string[];
  task: string | null;
  /** The user gave the task on their command line, so the CLI gets it in the same way. */
  taskWasArgument?: boolean;
  /** The native arguments that carry over, by provider. */
  args: Record<string, string[]>;
  size: { columns: number; rows: number };
  /** The user named the providers, and so accepts that one cannot enforce another's rules. */
  namedProviders?: boolean;
  /** Set where the workspace is a worktree that aiq made of the user's checkout. */
  worktree?: { checkout: string; branch: string } | undefined;
}

/** How far the daemon has followed a launch. */
export interface LaunchRuntime {
  token: string;
  process: { pid: number; start: string } | null;
  eventsOffset: number;
  /** Payloads that were taken in and may still exist. A guarded request waits for as long as its payload does. */
  taken: string[];
  transcript: { path: string; offset: number } | null;
  /** The process groups of the agent's commands at the last count, which outlive the agent's own death. */
  commands: { at: number; groups: number[] };
}

export interface SessionRuntime {
  pane: string | null;
  launch: LaunchRuntime | null;
  /** How much of the conversation's transcript the last launch saw. */
  transcript?: { path: string; offset: number };
  /** Where the last screen of the last launch is, if the user may have been typing there. */
  screen?: { path: string; savedAt: number };
}

export interface SessionRecord {
  state: Session;
  runtime: SessionRuntime;
}

const SELECT = 'SELECT state, runtime FROM sessions JOIN session_states USING (id)';

const select = (db: Db, where: string, ...values: unknown[]): SessionRecord[] =>
  db
    .sql<{ state: string; runtime: string }>(`${SELECT} ${where}`)
    .all(...values)
    .map(({ state, runtime }) => ({ state: JSON.parse(state), runtime: JSON.parse(runtime) }));

/** Sessions that have not ended, and those that ended at their stop time and have not been stopped since. */
export const listedSessions = (db: Db): SessionRecord[] => select(db, 'WHERE listed ORDER BY created_at');

export const recentSessions = (db: Db, limit: number): SessionRecord[] =>
  select(db, 'ORDER BY sessions.rowid DESC LIMIT ?', limit);

/** The last to end come first. */
export const endedSessions = (db: Db, limit: number): SessionRecord[] =>
  select(
    db,
    'WHERE id IN (SELECT id FROM sessions WHERE ended_at ORDER BY ended_at DESC LIMIT ?) ORDER BY ended_at DESC',
    limit,
  );

export const sessionById = (db: Db, id: string): SessionRecord | undefined => select(db, 'WHERE id = ?', id)[0];

/** The latest session in a folder or in the worktrees made of it. Refuses where that would hide a listed one. */
export function sessionFor(db: Db, folder: string): SessionRecord | undefined {
  const from = 'WHERE (workspace = ? OR checkout = ?)';
  const listed = select(db, `${from} AND listed ORDER BY created_at`, folder, folder);
  const own = listed.find(({ state }) => state.workspace === folder);
  if (own || listed.length === 1) return own ?? listed[0];
  if (listed.length === 0) return select(db, `${from} ORDER BY created_at DESC LIMIT 1`, folder, folder)[0];
  const ids = listed.map(({ state }) => state.id).join(', ');
  throw new UserError(`${folder} has several sessions in worktrees. Name one by its id: ${ids}.`);
}

/** The session that the user means by `.`, an id or the start of one. It may have ended. */
export function resolveSession(db: Db, target: string, workspace: string): SessionRecord {
  const found =
    target === '.' ? [sessionFor(db, workspace)] : select(db, 'WHERE id >= ? AND id < ? LIMIT 2', target, `${target}~`);
  if (found.length > 1 || target === '')
    throw new UserError(`More than one session starts with "${target}". Give more of its id.`);
  if (found[0]) return found[0];
  const what = target === '.' ? `in ${workspace}` : `"${target}"`;
  throw new UserError(`There is no session ${what}. \`aiq long list\` shows the sessions.`);
}

export function sessionSpec(db: Db, id: string): SessionSpec {
  return JSON.parse(db.sql<string>('SELECT spec FROM session_specs WHERE id = ?').pluck().get(id) ?? 'null');
}

export function insertSession(db: Db, record: SessionRecord, spec: SessionSpec): void {
  const { id, workspace, createdAt } = record.state;
  db.sql('UPDATE sessions SET listed = 0 WHERE workspace = ? AND listed').run(workspace);
  const row = [id, workspace, createdAt, spec.worktree?.checkout ?? null];
  db.sql('INSERT INTO sessions (id, workspace, created_at, checkout) VALUES (?, ?, ?, ?)').run(...row);
  db.sql('INSERT INTO session_specs VALUES (?, ?)').run(id, JSON.stringify(spec));
  saveSession(db, record);
}

export function replaceSpec(db: Db, id: string, spec: SessionSpec): void {
  db.sql('UPDATE session_specs SET spec = ? WHERE id = ?').run(JSON.stringify(spec), id);
}

export function relistSession(db: Db, id: string): void {
  db.sql('UPDATE sessions SET ended_at = NULL, listed = 1 WHERE id = ?').run(id);
}

export function saveSession(db: Db, { state, runtime }: SessionRecord): void {
  db.sql('REPLACE INTO session_states VALUES (?, ?, ?)').run(state.id, JSON.stringify(state), JSON.stringify(runtime));
  if (state.endedAt === null) return;
  const listed = Number(state.outcome === 'stop-time');
  db.sql('UPDATE sessions SET ended_at = ?, listed = listed AND ? WHERE id = ?').run(state.endedAt, listed, state.id);
}

export function unlistSession(db: Db, id: string): void {
  db.sql('UPDATE sessions SET listed = 0 WHERE id = ?').run(id);
}
