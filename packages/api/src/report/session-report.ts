import { UserError } from '@aiq/core/errors';
import { notePath, noteStatus } from '@aiq/core/note';
import type { Entry } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import { fullReason, statusOf } from '@aiq/core/session/status';
import { clip, count } from '@aiq/core/text';
import { iso } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import type { Db } from '@aiq/store/database';
import { type Dated, entriesOf, latestNote, restorePointsOf } from '@aiq/store/history';
import { sessionById, sessionSpec } from '@aiq/store/sessions';
import { readNote } from '@aiq/workspace/notes';
import { redact } from '@aiq/workspace/redact';
import { downtime } from './downtime.ts';
import { fileHunks, gitReport, type Night } from './git-report.ts';
import { lastWordsOf } from './last-words.ts';
import type { FileDiff, Moment, Report, ReportedCommand } from './report.ts';
import { accountUse, timeline, timeSpent, withoutReportHint } from './timeline.ts';

type History = Dated<Entry>[];

/** The newest of the archived note and those on disk, which the archive gets only some time after a launch ends. */
async function noteOf(db: Db, { id, workspace, launch, continuity: { handoff } }: Session): Promise<Report['note']> {
  const onDisk = [launch, handoff].flatMap((owner) => (owner && readNote(notePath(workspace, owner.token))) ?? []);
  const notes = [...onDisk.map(({ text, writtenAt }) => ({ text, at: writtenAt })), latestNote(db, id) ?? []].flat();
  const [note] = notes.sort((a, b) => b.at - a.at);
  return note ? { at: iso(note.at), status: noteStatus(note.text), text: await redact(note.text) } : null;
}

async function lastCheck(history: History): Promise<Report['check']> {
  const checks = history.flatMap(({ at, entry }) => (entry.type === 'check' && !entry.first ? [{ at, ...entry }] : []));
  const last = checks.at(-1);
  if (!last) return null;
  return {
    at: iso(last.at),
    command: await redact(last.command),
    ok: last.ok,
    exit_code: last.exitCode,
    timed_out: last.timedOut,
    output: await redact(last.output),
    runs: checks.length,
    failures: checks.filter(({ ok }) => !ok).length,
  };
}

function commandsOf(history: History, fate: 'ended' | 'left'): Promise<ReportedCommand[]> {
  const all = history.flatMap(({ at, entry }) =>
    entry.type === 'launch-ended'
      ? entry[fate].map((command) => ({ at: iso(at), account: entry.account, command }))
      : [],
  );
  // What was left running may be found again at every later move.
  const distinct = fate === 'ended' ? all : [...new Map(all.map((item) => [item.command, item])).values()];
  return Promise.all(distinct.map(async (item) => ({ ...item, command: await redact(item.command) })));
}

function needsOf(session: Session, report: Omit<Report, 'needs_you'>): string[] {
  const { outcome, reason, check, changes, commands, git } = report;
  const {
    verdict: { halt },
    prompts: { inbox },
    endedAt,
    id,
  } = session;
  const tests = changes?.flagged_tests.length ?? 0;
  const ended = endedAt !== null;
  return [
    outcome === 'needs-you' && reason,
    ended && halt?.kind === 'needs-you' && `It needed you when it ended: ${withoutReportHint(halt.reason)}`,
    outcome === 'stop-time' && 'The stop time came before the work was done. `aiq long resume` goes on with it.',
    ended && check && !check.ok && 'The check was still failing when the session ended.',
    ended && inbox.length > 0 && `${count(inbox.length, 'message')} to session ${id} never reached the agent.`,
    git?.switches[0] &&
      `The branch changed under the agent (${[git.switches[0].from, ...git.switches.map(({ to }) => to)].join(', then ')}). Its commits may be on any of these.`,
    git?.exposed[0] && `git no longer ignores ${clip(git.exposed.join(', '), 200)}. See that no secret gets committed.`,
    tests > 0 && `Review the ${count(tests, 'test file')} that the agent changed or deleted.`,
    commands.ended.length > 0 &&
      `aiq ended ${count(commands.ended.length, 'running command')}. Look for half-done work.`,
    commands.left_running.length > 0 && `The agent left ${count(commands.left_running.length, 'command')} running.`,
  ].filter((need) => typeof need === 'string');
}

const redacted = async (text: string | null): Promise<string | null> => text && redact(text);

function nightOf(db: Db, id: string): Night {
  const session = sessionById(db, id)?.state;
  if (!session) throw new UserError(`There is no session "${id}". \`aiq long list\` shows the sessions.`);
  const { worktree } = sessionSpec(db, id);
  return { session, worktree, history: entriesOf<Entry>(db, id), points: restorePointsOf(db, id) };
}

/** Some thousands of lines. The report's `diff` command prints all. */
const LONGEST_DIFF = 200_000;

/** What the session did to one file, redacted. */
export async function sessionDiff(db: Db, id: string, path: string, env: Env): Promise<FileDiff> {
  const hunks = await fileHunks(nightOf(db, id), path, env);
  const clean = await redact(hunks.slice(0, 2 * LONGEST_DIFF));
  return { hunks: clean.slice(0, LONGEST_DIFF), cut: hunks.length > LONGEST_DIFF };
}

/** The whole story of the session with this id, running or ended. It needs no daemon, and changes no file or ref. */
export async function sessionReport(
  pool: Pick<Pool, 'db' | 'paths'>,
  id: string,
  env: Env,
  now = Date.now(),
): Promise<Report> {
  const { db } = pool;
  const night = nightOf(db, id);
  const { session, history } = night;
  const status = statusOf(session, now);
  const done = session.verdict.halt?.kind === 'done' ? session.verdict.halt : null;
  const doneAt = history.findLast(({ entry }) => entry.type === 'state' && entry.state === 'done')?.at;
  const endedAt = (done && doneAt) ?? session.endedAt;
  const until = session.endedAt ?? now;
  const gaps = downtime(pool, now);
  const quotes = (kind: Moment['kind']) => ['message', 'declined', 'stuck', 'task', 'set'].includes(kind);
  const moments = await Promise.all(
    timeline(history, until).map(async (moment) =>
      quotes(moment.kind)
        ? { ...moment, summary: await redact(moment.summary), details: await Promise.all(moment.details.map(redact)) }
        : moment,
    ),
  );
  const { task } = sessionSpec(db, id);
  const git = await gitReport(night, env);
  const switches = (git.git?.switches ?? []).map(
    ({ at, from, to }): Moment => ({
      at,
      kind: 'branch',
      account: null,
      summary: `The branch changed from ${from} to ${to}.`,
      details: [],
      seconds: null,
    }),
  );
  const report: Omit<Report, 'needs_you'> = {
    id,
    workspace: session.workspace,
    task: await redacted(task),
    state: status.state,
    outcome: done ? 'done' : (session.outcome ?? (status.state === 'needs-you' ? 'needs-you' : 'running')),
    reason: await redacted(withoutReportHint(done?.reason ?? fullReason(status))),
    last_words: await redacted(lastWordsOf(session)),
    account: session.route.account,
    started_at: iso(session.createdAt),
    ended_at: endedAt === null ? null : iso(endedAt),
    time: timeSpent(history, until, gaps),
    accounts: accountUse(history, session.launch, until, gaps),
    timeline: [...moments.filter(({ kind }) => kind !== 'declined'), ...switches].sort((a, b) =>
      a.at.localeCompare(b.at),
    ),
    decided: moments.filter(({ kind }) => kind === 'declined'),
    commands: { ended: await commandsOf(history, 'ended'), left_running: await commandsOf(history, 'left') },
    until: await redacted(session.settings.until),
    check: await lastCheck(history),
    note: await noteOf(db, session),
    ...git,
  };
  return { ...report, needs_you: needsOf(session, report) };
}
