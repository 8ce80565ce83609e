/** Starts a session while the user is still there to hear what could end its night early. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Checked, OpenedSession } from '@aiq/api/operations';
import { refusal, UserError } from '@aiq/core/errors';
import { rank, whyNot } from '@aiq/core/planner';
import { plainNeed, type Standing } from '@aiq/core/standing';
import { isCheckout } from '@aiq/os/checkout';
import { machineHazards } from '@aiq/os/night-hazards';
import { channels } from '@aiq/os/notify/send';
import type { Pool } from '@aiq/pool/pool';
import { poolAccounts } from '@aiq/pool/pool';
import { addUserMessage } from '@aiq/store/history';
import { workspaceOwner } from '@aiq/store/leases';
import { serviceSetting } from '@aiq/store/service-setting';
import { insertSession } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { makeNotesDir } from '@aiq/workspace/notes';
import { type DaemonEvents, FIRST_CHECK_WAIT_MS, untilChanged } from '../runtime/events.ts';
import { utterancesAt } from './handoff.ts';
import { allowedFor, type Live, sessionEnvFile } from './live.ts';
import { draftSession } from './new-session.ts';
import type { Supervisor } from './supervisor.ts';

interface Parts {
  pool: Pool;
  events: DaemonEvents;
  sessions: Supervisor;
}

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
function refuseIfBarred(standings: Standing[], { state }: Live): void {
  const { ordered, providers } = state.settings;
  const { preferred } = state.route;
  const asked = standings.filter(({ account }) =>
    preferred ? account.id === preferred : !ordered || account.provider === providers[0],
  );
  if (asked.some(({ verdict }) => verdict !== 'barred')) return;
  throw refusal('no-accounts', `No account can take this session: ${whyNot(asked) || '`aiq account add` adds one'}.`);
}

function sessionHazards({ sessions }: Parts, live: Live): OpenedSession['hazards'] {
  const asks = [...sessions.scout.findings(live).values()].some(({ asksPermission }) => asksPermission);
  return [
    asks && {
      problem: 'A permission prompt would stop the agent until you answer it',
      fix: 'allow its commands beforehand, or start with --yolo',
    },
    !isCheckout(live.state.workspace) && {
      problem: 'This folder is not in a git repository, so there are no restore points',
      fix: 'git init',
    },
  ].filter((hazard) => hazard !== false);
}

/** A resumed conversation's own prompts are its task, should a successor have to start fresh. */
function rememberEarlierPrompts({ pool }: Parts, { id, state }: Live): void {
  const { conversation } = state.continuity;
  if (!conversation) return;
  const prompts = (edge: 'head' | 'tail') =>
    utterancesAt(conversation, edge).flatMap(({ by, text }) => (by === 'user' ? [text] : []));
  for (const text of new Set([...prompts('head').slice(0, 1), ...prompts('tail')])) addUserMessage(pool.db, id, text);
}

function existingIn({ pool, sessions }: Parts, workspace: string): OpenedSession | undefined {
  const owner = workspaceOwner(pool.db, workspace);
  if (owner === undefined) return undefined;
  if (sessions.get(owner)) return { id: owner, existing: true, successors: [], hazards: [] };
  throw new UserError(
    `Task ${owner} of the queue is working in ${workspace}. \`aiq queue pause ${owner}\` frees the workspace.`,
  );
}

export async function openSession(parts: Parts, request: Checked<'long.start'>): Promise<OpenedSession> {
  const { pool, events, sessions } = parts;
  const workspace = workspaceOf(request.cwd);
  const before = existingIn(parts, workspace);
  if (before) return before;

  sessions.panes.binary(request.env);
  const live = await draftSession(pool, request, workspace);
  const [machine] = await Promise.all([
    machineHazards(serviceSetting(pool.paths, request.env), channels(pool.config.notify, request.env)),
    Promise.race([sessions.scout.survey(live), sleep(SURVEY_MS, undefined, { ref: false })]),
    sessions.panes.connect(),
  ]);
  refuseIfBarred(standingsOf(parts, live), live);
  const meanwhile = existingIn(parts, workspace);
  if (meanwhile) return meanwhile;

  try {
    makeNotesDir(workspace);
  } catch (error) {
    throw new UserError(`Cannot keep notes in ${workspace}: ${(error as Error).message}.`);
  }
  sessionEnvFile(pool.paths, live.id).write(live.env);
  try {
    sessions.engine.dispatch(live, { type: 'created' }, () => {
      insertSession(pool.db, live, live.spec);
      rememberEarlierPrompts(parts, live);
    });
  } catch (error) {
    sessionEnvFile(pool.paths, live.id).delete();
    throw error;
  }
  sessions.adopt(live);
  await untilChanged(
    events,
    () => live.state.verdict.checkId === null || live.state.verdict.judging !== null,
    FIRST_CHECK_WAIT_MS,
  );
  await sessions.paneSettled(live);

  const others = standingsOf(parts, live).filter(({ account }) => account.id !== live.state.route.account);
  const successors = others.map(({ account, verdict, reason, until }) => ({
    account: account.id,
    verdict,
    reason,
    until,
  }));
  return { id: live.id, existing: false, successors, hazards: [...sessionHazards(parts, live), ...machine] };
}
