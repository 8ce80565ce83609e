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
  work: { turn: turnOf(old), ...pick(old, 'tools subagents subagentsCut editedAt') },
  words: pick(old, 'promptedAt unanswered carrying overtaken'),
  mail: { noteRequest: old.ask, goOnId: old.goOn },
  meter: {
    ...pick(old, 'low guarded requests workedMs'),
    windows: old.meters,
    workingSince,
    atGate: [],
    models: [],
    pollAskedAt: 0,
  },
  pane: pick(old, 'dialog lookedAt seen commandSeenAt'),
});

const sessionOf = (old: Json): Json => ({
  ...pick(old, 'id workspace createdAt episode outcome endedAt'),
  settings: pick(old, 'providers ordered intent until stopAt'),
  counters: pick(old, 'serial launches restorePoints'),
  launch: old.launch && launchOf(old.launch, old.busySince),
  route: { ...pick(old, 'account tiedTo obstacles'), preferred: old.prefer, avoided: old.shun, draining: old.drain },
  continuity: { ...pick(old, 'conversation handoff leftovers restarted'), freshReason: old.fresh },
  prompts: { pending: old.due, inbox: old.inbox },
  failures: {
    launches: old.failedLaunches > 0 ? old.failedOn.slice(-old.failedLaunches) : [],
    turns: old.failedTurns,
    pause: old.pause,
  },
  verdict: { halt: old.halt, inDoubt: old.inDoubt, checkId: old.checking, unchanged: old.stuck },
  quotaWait: old.waiting,
  usage: { burn: old.burn, tiers: {} },
  outlook: { ...pick(old, 'wait stall wakeAt'), forecast: old.outlook },
});

const taskOf = ({ told, burn: _burn, ...old }: Json): Json => ({
  ...old,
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
  if (!old.brief?.due) return old;
  const { due, ...brief } = old.brief;
  return { ...old, brief: { prompt: due, ...brief } };
}

export function toFormat2(database: Database.Database): void {
  for (const [table, column, change] of [
    ['session_states', 'state', sessionOf],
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
    DELETE FROM meta WHERE key GLOB 'unread:*';
    CREATE INDEX tasks_open ON tasks (state ->> '$.wait.kind' IS 'behind') WHERE ended_at IS NULL;
  `);
}
