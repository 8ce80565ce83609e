/** Format 2 groups a session's state into records, and keeps a task's running milestone in the outbox. */
import type Database from 'better-sqlite3';

// biome-ignore lint/suspicious/noExplicitAny: the types of format 1 are gone, and today's will change again.
type Json = any;

const pick = (from: Json, names: string): Json =>
  Object.fromEntries(names.split(' ').map((name) => [name, from[name]]));

function turnOf({ held, working, sending, turnEndedAt, failure }: Json): Json {
  if (working) return { kind: held ? 'held' : sending ? 'submitted' : 'working' };
  if (sending) return { kind: 'prompting', via: sending.via, since: sending.since, failure };
  return turnEndedAt === null ? { kind: 'idle', failure } : { kind: 'ended', at: turnEndedAt };
}

const launchOf = (old: Json, workingSince: number | null): Json => ({
  ...pick(old, 'token account provider first resumed startedAt ending'),
  cli: { ...pick(old, 'pid conversation answered heardAt quitAt'), hookedAt: old.heardAt, recorded: null },
  work: { turn: turnOf(old), ...pick(old, 'tools subagents subagentsCut editedAt'), wakeUps: [] },
  words: { ...pick(old, 'promptedAt unanswered carrying overtaken'), judgedAt: 0 },
  mail: { noteRequest: old.ask, goOnId: old.goOn, cancelsWrapUp: false },
  meter: {
    ...pick(old, 'low guarded requests workedMs'),
    windows: old.meters,
    workingSince,
    atGate: [],
    models: [],
    pollAskedAt: 0,
  },
  pane: {
    ...pick(old, 'dialog lookedAt commandSeenAt'),
    seen: old.seen && { ...old.seen, busy: false, newestCommandAt: 0 },
    attendedAt: old.heardAt,
  },
  asks: [],
  paused: false,
});

const NO_PROGRESS = {
  ...{ trees: [], calls: [], streak: 0, points: 0, loopPoints: 0, callPoints: 0, lastRise: 0 },
  ...{ surveyed: { points: 0, loopPoints: 0 }, surveying: false, remedies: 0 },
};

const NO_REVIEWS = { open: null, rounds: 0 };

/** A check that is running is that of a turn with no note. */
const JUDGING = { endedAt: 0, note: null, noteInDoubt: false, cut: null, asked: false, findings: null, awaited: false };

const sessionOf = (old: Json, hasTask: boolean): Json => ({
  job:
    hasTask || old.until !== null
      ? { firstCheck: null, progress: NO_PROGRESS, rulesId: null, warningId: null, declined: 0, reviews: NO_REVIEWS }
      : null,
  ...pick(old, 'id workspace createdAt episode outcome endedAt'),
  settings: { ...pick(old, 'providers ordered intent until stopAt'), review: false },
  counters: pick(old, 'serial launches restorePoints'),
  launch: old.launch && launchOf(old.launch, old.busySince),
  route: { ...pick(old, 'account tiedTo obstacles'), preferred: old.prefer, avoided: old.shun, draining: old.drain },
  paused: false,
  continuity: {
    ...pick(old, 'conversation handoff restarted'),
    ...{ leftovers: { ...old.leftovers, scheduled: [] }, freshReason: old.fresh, staleWrapUp: false, clearedAt: null },
  },
  prompts: { pending: old.due, inbox: old.inbox },
  failures: {
    launches: old.failedLaunches > 0 ? old.failedOn.slice(-old.failedLaunches) : [],
    turns: old.failedTurns,
    pause: old.pause,
  },
  verdict: {
    halt: old.halt,
    inDoubt: old.inDoubt,
    judging: old.checking === null ? null : JUDGING,
    checkId: old.checking,
    unchanged: old.stuck,
    passedOn: null,
  },
  quotaWait: old.waiting,
  usage: { burn: old.burn, tiers: {} },
  outlook: {
    ...pick(old, 'wait wakeAt'),
    stall: old.stall && { reason: old.stall, detail: null },
    lull: null,
    forecast: old.outlook,
  },
});

const taskOf = ({ told, burn: _burn, ...old }: Json): Json => ({
  ...old,
  ...{ firstCheck: null, unchanged: { tree: null, rounds: 0 }, progress: NO_PROGRESS, stuck: null },
  denied: { what: [], tree: null, milestones: 0 },
  ...{ review: false, reviews: NO_REVIEWS, ordered: true, points: {}, item: null },
  episode: told === null ? null : { key: told, since: old.createdAt, told: true },
});

const accountOf = (old: Json): Json => ({
  ...old,
  billingAt: Math.max(0, ...old.windows.map(({ observedAt }: Json) => observedAt)),
  quota: 'plan',
  paidModels: [],
  loginStamp: null,
});

function actionOf(old: Json): Json {
  if (old.type === 'check')
    return { ...old, inquiry: { runsCheck: true, passedOn: null, editsSince: null, wantsCautions: false } };
  if (!old.brief?.due) return old;
  const { due, ...brief } = old.brief;
  return { ...old, brief: { prompt: due, ...brief, leftovers: { ...brief.leftovers, scheduled: [] } } };
}

export function toFormat2(database: Database.Database): void {
  const withTask = database.prepare("SELECT id FROM session_specs WHERE spec ->> 'task' IS NOT NULL").pluck().all();
  const tasked = new Set(withTask);
  for (const [table, column, change] of [
    ['session_states', 'state', (old: Json) => sessionOf(old, tasked.has(old.id))],
    ['tasks', 'state', taskOf],
    ['accounts', 'account', accountOf],
    ['outbox', 'action', actionOf],
  ] as const) {
    database.function('upgraded', (json: string) => JSON.stringify(change(JSON.parse(json))));
    database.exec(`UPDATE ${table} SET ${column} = upgraded(${column})`);
  }
  database.exec(`
    INSERT INTO outbox (owner, action)
      SELECT id, iif(state ->> '$.run.kind' = 'check', '{"type":"check"}', '{"type":"start","moved":false}')
      FROM tasks WHERE state ->> 'run' IS NOT NULL;
    ALTER TABLE workspace_locks ADD COLUMN identity TEXT;
    ALTER TABLE sessions ADD COLUMN checkout TEXT;
    CREATE INDEX sessions_by_checkout ON sessions (checkout, created_at) WHERE checkout IS NOT NULL;
    CREATE INDEX tasks_finished ON tasks (ended_at) WHERE instr(id, '_') = 0;
    CREATE TABLE batches (id TEXT PRIMARY KEY, ended_at INTEGER, state TEXT NOT NULL);
    CREATE INDEX batches_by_end ON batches (ended_at);
    CREATE TABLE batch_specs (id TEXT PRIMARY KEY REFERENCES batches ON DELETE CASCADE, goal TEXT NOT NULL, plan TEXT);
    CREATE TABLE batch_items (
      batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
      n INTEGER NOT NULL,
      item TEXT NOT NULL,
      state TEXT NOT NULL DEFAULT 'waiting',
      commit_id TEXT,
      reason TEXT,
      answers TEXT NOT NULL DEFAULT '[]',
      PRIMARY KEY (batch, n)
    );
    CREATE TABLE batch_runs (
      batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
      slot INTEGER NOT NULL,
      began INTEGER NOT NULL,
      ended INTEGER,
      n INTEGER NOT NULL,
      account TEXT NOT NULL,
      pause INTEGER,
      PRIMARY KEY (batch, slot, began)
    ) WITHOUT ROWID;
    DELETE FROM meta WHERE key GLOB 'unread:*' OR key = 'dashboard:browsers';
    CREATE INDEX tasks_open ON tasks (state ->> '$.wait.kind' IS 'behind') WHERE ended_at IS NULL;
  `);
}
