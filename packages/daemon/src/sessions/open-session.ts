/** Starts a session while the user is still there to hear what could end its night early. */
import { setTimeout as sleep } from 'node:timers/promises';
import { refusal, UserError } from '@aiq/core/errors';
import { rank, whyNot } from '@aiq/core/planner';
import { plainNeed, type Standing, type Verdict } from '@aiq/core/standing';
import { poolAccounts } from '@aiq/pool/pool';
import { workspaceOf } from '@aiq/pool/workspace';
import { isCheckout } from '@aiq/providers/checkout';
import { addUserMessage } from '@aiq/store/history';
import { lockWorkspace, workspaceOwner } from '@aiq/store/leases';
import { insertSession } from '@aiq/store/sessions';
import type { Daemon } from '../daemon.ts';
import { channels } from '../notify/send.ts';
import { machineHazards } from '../os/night-hazards.ts';
import { serviceSetting } from '../service-setting.ts';
import { utterancesAt } from './handoff.ts';
import { allowedFor, type Live, sessionEnvFile } from './live.ts';
import { draftSession, type StartRequest } from './new-session.ts';
import { makeNotesDir } from './notes.ts';

export interface Opened {
  id: string;
  /** The workspace had this session already. */
  existing: boolean;
  /** The other accounts of the session's providers, best first. */
  successors: { account: string; verdict: Verdict; reason: string | null; until: number | null }[];
  hazards: { problem: string; fix: string }[];
}

/** Accounts that take longer than this to answer are checked while the agent works. */
const SURVEY_MS = 8000;

function standingsOf({ pool, sessions }: Daemon, live: Live): Standing[] {
  const { providers, ordered, intent, obstacles, account } = live.state;
  const need = plainNeed(providers, {
    ordered,
    tier: intent.tier,
    allowed: allowedFor(pool.config, live),
    obstacles: { ...obstacles, ...sessions.scout.obstacles(live) },
    holding: account,
  });
  return rank(poolAccounts(pool), need, pool.policy, Date.now());
}

/** Refuses a start that only the user can make possible: on the account or the provider that they named, or at all. */
function refuseIfBarred(standings: Standing[], { state: { prefer, ordered, providers } }: Live): void {
  const asked = standings.filter(({ account }) =>
    prefer ? account.id === prefer : !ordered || account.provider === providers[0],
  );
  if (asked.some(({ verdict }) => verdict !== 'barred')) return;
  throw refusal('no-accounts', `No account can take this session: ${whyNot(asked) || '`aiq account add` adds one'}.`);
}

function sessionHazards({ sessions }: Daemon, live: Live): Opened['hazards'] {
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
function rememberEarlierPrompts({ pool }: Daemon, { id, state: { conversation } }: Live): void {
  if (!conversation) return;
  const prompts = (edge: 'head' | 'tail') =>
    utterancesAt(conversation, edge).flatMap(({ by, text }) => (by === 'user' ? [text] : []));
  for (const text of new Set([...prompts('head').slice(0, 1), ...prompts('tail')])) addUserMessage(pool.db, id, text);
}

function existingIn({ pool, sessions }: Daemon, workspace: string): Opened | undefined {
  const owner = workspaceOwner(pool.db, workspace);
  if (owner === undefined) return undefined;
  if (sessions.get(owner)) return { id: owner, existing: true, successors: [], hazards: [] };
  throw new UserError(
    `Task ${owner} of the queue is working in ${workspace}. \`aiq queue pause ${owner}\` frees the workspace.`,
  );
}

export async function openSession(daemon: Daemon, request: StartRequest): Promise<Opened> {
  const { pool, sessions } = daemon;
  const workspace = workspaceOf(request.cwd);
  const before = existingIn(daemon, workspace);
  if (before) return before;

  sessions.panes.binary(request.env);
  const live = await draftSession(pool, request, workspace);
  const [machine] = await Promise.all([
    machineHazards(serviceSetting(pool.paths, request.env), channels(pool.config.notify, request.env)),
    Promise.race([sessions.scout.survey(live), sleep(SURVEY_MS, undefined, { ref: false })]),
    sessions.panes.connect(),
  ]);
  refuseIfBarred(standingsOf(daemon, live), live);
  const meanwhile = existingIn(daemon, workspace);
  if (meanwhile) return meanwhile;

  try {
    makeNotesDir(workspace);
  } catch (error) {
    throw new UserError(`Cannot keep notes in ${workspace}: ${(error as Error).message}.`);
  }
  sessionEnvFile(pool.paths, live.id).write(live.env);
  try {
    sessions.engine.dispatch(live, { type: 'created' }, () => {
      lockWorkspace(pool.db, workspace, live.id);
      insertSession(pool.db, live, live.spec);
      rememberEarlierPrompts(daemon, live);
    });
  } catch (error) {
    sessionEnvFile(pool.paths, live.id).delete();
    throw error;
  }
  sessions.adopt(live);
  await sessions.paneSettled(live);

  const others = standingsOf(daemon, live).filter(({ account }) => account.id !== live.state.account);
  const successors = others.map(({ account, verdict, reason, until }) => ({
    account: account.id,
    verdict,
    reason,
    until,
  }));
  return { id: live.id, existing: false, successors, hazards: [...sessionHazards(daemon, live), ...machine] };
}
