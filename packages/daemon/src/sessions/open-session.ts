/** Starts a session while the user is still there to hear what could end its night early. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Checked, OpenedSession } from '@aiq/api/operations';
import { refusal, UserError } from '@aiq/core/errors';
import { rank, whyNot } from '@aiq/core/planner';
import { plainNeed, type Standing } from '@aiq/core/standing';
import { clip } from '@aiq/core/text';
import { isCheckout } from '@aiq/os/checkout';
import { machineHazards } from '@aiq/os/night-hazards';
import { channels } from '@aiq/os/notify/send';
import { ordinaryHome } from '@aiq/pool/clis';
import { poolAccounts } from '@aiq/pool/pool';
import { longSupportOf } from '@aiq/providers/registry';
import { requireConfinement } from '@aiq/runner/confinement';
import { restorePointsOf, startPointOf } from '@aiq/store/history';
import { serviceSetting } from '@aiq/store/service-setting';
import { insertSession, sessionFor } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { makeNotesDir } from '@aiq/workspace/notes';
import { FIRST_CHECK_WAIT_MS, untilChanged } from '../runtime/events.ts';
import { rememberOnly } from './handoff.ts';
import { allowedFor, type Live, sessionEnvFile } from './live.ts';
import { draftSession, resumptionOf } from './new-session.ts';
import type { Parts } from './resume-session.ts';
import { assignJob, isUnfinished, recordTask, requireFree, resumeSession } from './resume-session.ts';
import { moveToWorktree } from './worktree.ts';

type StartRequest = Checked<'long.start'>;

/** Accounts that take longer than this to answer are checked while the agent works. */
const SURVEY_MS = 8000;

function standingsOf({ pool, sessions }: Parts, live: Live): Standing[] {
  const { providers, ordered, intent } = live.state.settings;
  const { obstacles, account } = live.state.route;
  const need = plainNeed(providers, {
    ordered,
    tier: intent.tier,
    allowed: allowedFor(pool.config, live),
    obstacles: { ...obstacles, ...sessions.scout.obstacles(live) },
    holding: account,
    gated: true,
  });
  return rank(poolAccounts(pool), need, pool.policy, Date.now());
}

/** Refuses a start that only the user can make possible: on the account or the provider that they named, or at all. */
function refuseIfBarred({ sessions }: Parts, standings: Standing[], live: Live, detach: boolean): void {
  const { state } = live;
  const { ordered, providers } = state.settings;
  const { preferred } = state.route;
  const asked = standings.filter(({ account }) =>
    preferred ? account.id === preferred : !ordered || account.provider === providers[0],
  );
  const possible = asked.filter(({ verdict }) => verdict !== 'barred');
  const dialogs = possible.map(({ account }) => sessions.scout.obstacles(live)[account.id]);
  if (detach && dialogs[0] && dialogs.every(Boolean))
    throw refusal('bad-config', `The session was not started, since it would wait for you. ${dialogs[0].reason}`);
  if (possible.length > 0) return;
  throw refusal('no-accounts', `No account can take this session: ${whyNot(asked) || '`aiq account add` adds one'}.`);
}

function sessionHazards({ pool, sessions }: Parts, live: Live): OpenedSession['hazards'] {
  const start = startPointOf(restorePointsOf(pool.db, live.id));
  const asks = [...sessions.scout.findings(live).values()].some(({ asksPermission }) => asksPermission);
  return [
    asks && {
      problem: 'A permission prompt would stop the agent until you answer it',
      fix: 'start with --sandbox, which lets it run any command inside the workspace',
    },
    !isCheckout(live.state.workspace) && {
      problem: 'This folder is not in a git repository, so there are no restore points',
      fix: 'git init',
    },
    isCheckout(live.state.workspace) &&
      !start && {
        problem: 'No agent starts until the restore point of the start is saved',
        fix: `\`aiq long list\` soon says what git needs`,
      },
    start !== undefined &&
      start.skipped.length > 0 && {
        problem: `An undo cannot bring back what is too large to save: ${clip(start.skipped.join(', '), 200)}`,
        fix: 'commit or copy whatever of it cannot be made again',
      },
  ].filter((hazard) => hazard !== false);
}

async function requireClosed({ pool }: Parts, { state, env }: Live): Promise<void> {
  const { conversation } = state.continuity;
  if (!conversation) return;
  const { provider, id } = conversation;
  const accounts = poolAccounts(pool).filter((account) => account.provider === provider);
  const homes = [ordinaryHome(pool, provider, env), ...accounts.map((account) => account.home)];
  const pid = await longSupportOf(provider).openedBy(homes, id);
  if (pid !== null) throw new UserError(`Conversation ${id} is still open in process ${pid}. Quit it there first.`);
}

function createSession({ pool, sessions }: Parts, live: Live): void {
  sessionEnvFile(pool.paths, live.id).write(live.env);
  try {
    sessions.engine.dispatch(live, { type: 'created' }, () => {
      const { conversation } = live.state.continuity;
      insertSession(pool.db, live, live.spec);
      recordTask(pool, live);
      if (conversation) rememberOnly(pool.db, live.id, conversation);
    });
  } catch (error) {
    sessionEnvFile(pool.paths, live.id).delete();
    throw error;
  }
  sessions.adopt(live);
}

/** The session that the request is for, if the workspace has one. It takes a new task only when it is done. */
function presentIn(parts: Parts, workspace: string, hasTask: boolean): Live | undefined {
  const present = parts.sessions.inWorkspace(workspace);
  if (!present || hasTask) requireFree(parts, workspace, present?.id);
  if (!present || !hasTask || present.state.verdict.halt?.kind === 'done') return present;
  throw new UserError(
    `Session ${present.id} has this workspace and is not done, so the task was not sent. \`aiq long say . TEXT\` ` +
      'sends its agent a message, and `aiq long stop .` makes way for a new session.',
  );
}

const surveyed = ({ sessions }: Parts, live: Live) =>
  Promise.all([
    Promise.race([sessions.scout.survey(live), sleep(SURVEY_MS, undefined, { ref: false })]),
    sessions.panes.connect(),
  ]);

function makeRoomForNotes(workspace: string): void {
  try {
    makeNotesDir(workspace);
  } catch (error) {
    throw new UserError(`Cannot keep notes in ${workspace}: ${(error as Error).message}.`);
  }
}

type Opened = [live: Live, how: OpenedSession['how'], uncommitted?: string[]];

/** The accounts are asked about the checkout first, so that a refusal leaves no branch behind. */
async function openInWorktree(parts: Parts, request: StartRequest, checkout: string): Promise<Opened> {
  parts.sessions.panes.binary(request.env);
  const draft = await draftSession(parts.pool, request, checkout);
  await surveyed(parts, draft);
  refuseIfBarred(parts, standingsOf(parts, draft), draft, request.detach);
  const uncommitted = await moveToWorktree(parts.pool, draft);
  const moved = { ...draft };
  await surveyed(parts, moved);
  makeRoomForNotes(moved.state.workspace);
  createSession(parts, moved);
  return [moved, 'new', uncommitted];
}

async function open(parts: Parts, request: StartRequest): Promise<Opened> {
  const { pool, sessions } = parts;
  const workspace = workspaceOf(request.cwd);
  const latest = request.resume === '' && request.task === null ? sessionFor(pool.db, workspace) : undefined;
  if (latest && isUnfinished(latest.state)) {
    if (request.sandbox) await requireConfinement([], request.env);
    const live = sessions.get(latest.state.id) ?? sessions.toLive(latest);
    if (live.state.endedAt !== null) await requireClosed(parts, live);
    await resumeSession(parts, live, resumptionOf(pool, request, live));
    await surveyed(parts, live);
    return [live, 'resumed'];
  }
  if (request.worktree) return openInWorktree(parts, request, workspace);
  const before = presentIn(parts, workspace, request.task !== null);
  const own = before?.state.continuity.conversation?.id ?? '';
  if (before && request.resume && !own.startsWith(request.resume))
    throw new UserError(
      `Session ${before.id} has this workspace, with another conversation. \`aiq long stop .\` makes way.`,
    );
  if (before && request.task === null && request.args.length === 0) return [before, 'found'];

  sessions.panes.binary(request.env);
  const draft = await draftSession(pool, before ? { ...request, resume: null } : request, workspace);
  const hasTask = draft.spec.task !== null;
  if (before && !hasTask) return [before, 'found'];
  await Promise.all([surveyed(parts, draft), before ?? requireClosed(parts, draft)]);
  refuseIfBarred(parts, standingsOf(parts, draft), draft, request.detach);
  const present = presentIn(parts, workspace, hasTask);
  if (present && !hasTask) return [present, 'found'];
  makeRoomForNotes(workspace);
  if (present) assignJob(parts, present, draft);
  else createSession(parts, draft);
  return present ? [present, 'assigned'] : [draft, 'new'];
}

export async function openSession(parts: Parts, request: StartRequest): Promise<OpenedSession> {
  const { pool, events, sessions } = parts;
  const [[live, how, uncommitted = []], machine] = await Promise.all([
    open(parts, request),
    machineHazards(serviceSetting(pool.paths, request.env), channels(pool.config.notify, request.env)),
  ]);
  if (request.sandbox && live.state.settings.intent.permission !== 'sandbox')
    throw refusal(
      'bad-flags',
      `Session ${live.id} has this workspace, and is not in the sandbox. \`aiq long resume --sandbox\` moves an unfinished job there.`,
    );
  if (how === 'found') return { id: live.id, how, successors: [], hazards: [], uncommitted };
  await untilChanged(
    events,
    () => live.state.verdict.checkId === null || live.state.verdict.judging !== null,
    FIRST_CHECK_WAIT_MS,
  );
  await Promise.all([sessions.paneSettled(live), sessions.startSaved(live)]);

  const others = standingsOf(parts, live).filter(({ account }) => account.id !== live.state.route.account);
  const successors = others.map(({ account, verdict, reason, until }) => ({
    account: account.id,
    verdict,
    reason,
    until,
  }));
  return { id: live.id, how, successors, hazards: [...sessionHazards(parts, live), ...machine], uncommitted };
}
