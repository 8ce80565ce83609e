/** Carries out what the session machine decided. Each outcome goes back to it as an event. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { wrapUpMessage } from '@aiq/core/messages';
import { notePath } from '@aiq/core/note';
import type { Launch } from '@aiq/core/session/launch';
import type { Action, ActionOf, SessionEvent } from '@aiq/core/session/protocol';
import { statusOf } from '@aiq/core/session/status';
import { clip } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import { awaitCommands, endMembers } from '@aiq/os/end-processes';
import type { Pool } from '@aiq/pool/pool';
import { longSupportOf } from '@aiq/providers/registry';
import { userMessages } from '@aiq/store/history';
import { makePrivateDir } from '@aiq/store/paths';
import { fingerprint } from '@aiq/workspace/fingerprint';
import { archive, removeNotesBefore } from '@aiq/workspace/notes';
import { sweepPlaceholders } from '@aiq/workspace/placeholders';
import { loadRedaction, redact } from '@aiq/workspace/redact';
import { inquire } from '../runtime/inquiry.ts';
import { notify } from '../runtime/notifier.ts';
import type { Reviewing } from '../runtime/review.ts';
import type { Services } from '../runtime/services.ts';
import type { Engine } from './engine.ts';
import type { Inspector } from './inspector.ts';
import { allowedFor, type Live, pointPlaceOf, screensDir, sessionEnvFile } from './live.ts';
import type { Panes } from './panes.ts';
import { promptFor } from './prompt.ts';
import type { Scout } from './scout.ts';
import { spawnLaunch } from './start-launch.ts';
import { clearAwayWorktree } from './worktree.ts';

export interface Tools {
  services: Services;
  engine: Engine;
  panes: Panes;
  scout: Scout;
  inspector: Inspector;
  drain(live: Live): void;
}

/** A successor is at work by then, and work that can wait does not compete with its start. */
const OUT_OF_THE_WAY_MS = 2 * SECOND;

async function wake(
  { services, inspector }: Tools,
  live: Live,
  launch: Launch,
  { token, brief }: ActionOf<'wake'>,
  repeated: boolean,
) {
  // It may have been sent before the daemon died. If not, the machine's own deadline leads to a relaunch.
  if (repeated) return undefined;
  try {
    const text =
      'ask' in brief
        ? wrapUpMessage(notePath(live.state.workspace, token), brief.ask)
        : await promptFor(services.pool.db, live, token, brief);
    await longSupportOf(launch.provider).wake(inspector.liveLaunch(live, launch), text);
    return undefined;
  } catch (err) {
    services.log.warn({ err, launch: token }, 'could not wake the agent');
    return { type: 'wake-failed', token } as const;
  }
}

/** What the user has typed and not sent is on the screen alone. Gives the file, if someone was there to type. */
async function saveScreen({ services, panes, engine }: Tools, live: Live, launch: Launch): Promise<string | undefined> {
  const pane = await panes.find(live);
  if (!pane || live.state.outcome || (!pane.attached && pane.attachedAt < launch.startedAt - SECOND)) return undefined;
  const path = join(makePrivateDir(screensDir(services.pool.paths)), `${launch.token}.txt`);
  writeFileSync(path, `${(await panes.screen(pane)).trimEnd()}\n`, { mode: 0o600 });
  engine.dispatch(live, null, (runtime) => {
    runtime.screen = { path, savedAt: Date.now() };
  });
  return path;
}

async function end(tools: Tools, live: Live, launch: Launch): Promise<SessionEvent> {
  const { engine, inspector, drain } = tools;
  const { token } = launch;
  const redacted = (lines: string[]) => Promise.all(lines.map(async (line) => clip(await redact(line), 300)));
  const members = await awaitCommands(() => inspector.familyOf(live, live.state.launch ?? launch), {
    until: () => live.state.launch?.ending?.graceUntil ?? 0,
    onWaiting: async (lines) =>
      engine.dispatch(live, { type: 'awaiting-commands', token, commands: await redacted(lines) }),
  });
  const screen = await saveScreen(tools, live, launch).catch(() => undefined);
  const { ended, left } = await endMembers(members);
  if (live.state.settings.intent.permission === 'sandbox' && live.state.verdict.checkId === null)
    for (const folder of new Set([live.state.workspace, live.spec.cwd])) sweepPlaceholders(folder);
  const leftovers = { ended: await redacted(ended), left: await redacted(left) };
  drain(live);
  return { type: 'gone', token, screen, ...leftovers };
}

function reviewingOf({ db, config }: Pool, live: Live): Reviewing {
  const { settings, route, continuity } = live.state;
  return {
    task: (continuity.clearedAt === null && live.spec.task) || '(See what the user said.)',
    laterMessages: userMessages(db, live.id),
    providers: settings.providers.filter((provider) => route.obstacles[provider]?.kind !== 'ruled-out'),
    author: continuity.conversation?.provider ?? null,
    allowed: allowedFor(config, live),
    intent: settings.intent,
    onlyWherePaidUsageIsOff: false,
  };
}

async function check(
  { services }: Tools,
  live: Live,
  { id, inquiry }: ActionOf<'check'>,
): Promise<SessionEvent | undefined> {
  const { workspace, settings, verdict } = live.state;
  if (verdict.checkId !== id) return undefined;
  const abort = new AbortController();
  const abortIfVoid = () => live.state.verdict.checkId !== id && abort.abort();
  services.events.on('change', abortIfVoid);
  const reviewing = () => reviewingOf(services.pool, live);
  const place = { owner: live.id, workspace, env: live.env, until: settings.until, intent: settings.intent, reviewing };
  const findings = await inquire(services, place, inquiry, abort.signal).finally(() =>
    services.events.off('change', abortIfVoid),
  );
  return { type: 'checked', id, findings };
}

async function show({ services, panes, engine }: Tools, live: Live): Promise<void> {
  if (live.state.launch || live.state.outcome) return;
  const text = statusOf(live.state, Date.now()).reason ?? 'The session has no agent.';
  const { pane } = await panes.spawn(live, 'none', [join(services.pool.paths.hooks, 'wait.sh'), text]);
  engine.dispatch(live, null, (runtime) => {
    runtime.pane = pane;
  });
}

async function keepNotes({ services: { pool } }: Tools, live: Live, token: string): Promise<void> {
  const { workspace } = live.state;
  if (!live.state.outcome) await sleep(OUT_OF_THE_WAY_MS);
  await archive(pool.db, live.id, workspace, token);
  removeNotesBefore(workspace, token);
}

/** `repeated` says that an earlier try of this action may have got part of the way. */
export async function act(
  tools: Tools,
  live: Live,
  action: Action,
  repeated: boolean,
): Promise<SessionEvent | undefined> {
  const { services, panes, scout, inspector } = tools;
  const { id, env, state } = live;
  const { workspace } = state;
  if (action.type === 'archive') return void (await keepNotes(tools, live, action.token));
  if ('token' in action) {
    if (action.type === 'start' || action.type === 'wake') await services.restorePoints.ready(workspace);
    const { launch } = live.state;
    if (launch?.token !== action.token) return undefined;
    if (action.type === 'start') return spawnLaunch(tools, live, launch, action);
    if (action.type === 'wake') return wake(tools, live, launch, action, repeated);
    if (action.type === 'end') return end(tools, live, launch);
    if (action.type === 'poll') return void (await scout.pollForGuard(live, launch.account));
    const sight = await inspector.look(live, launch);
    tools.drain(live);
    return { type: 'looked', token: launch.token, sight };
  }
  switch (action.type) {
    case 'check':
      return check(tools, live, action);
    case 'survey':
      return { type: 'surveyed', tree: await fingerprint(workspace, env) };
    case 'fingerprint':
      return { type: 'fingerprinted', tree: await fingerprint(workspace, env) };
    case 'restore-point':
      await services.restorePoints.take(pointPlaceOf(live), action.label, action.n).catch((error) => {
        // It is tried again, for as long as an agent waits for it.
        if (live.state.endedAt === null) throw error;
      });
      break;
    case 'scout':
      if (state.prompts.pending) await sleep(OUT_OF_THE_WAY_MS);
      if (state.launch?.meter.low) await loadRedaction();
      if (!live.state.outcome) await scout.survey(live);
      break;
    case 'show':
      await show(tools, live);
      return { type: 'tick' };
    case 'notify':
      await notify(services, workspace, action);
      break;
    case 'close':
      sessionEnvFile(services.pool.paths, id).delete();
      await panes.kill(live);
      await clearAwayWorktree(services, live);
      break;
  }
  return undefined;
}
