/** Looks after every session: follows its launch, keeps its deadlines, and runs its actions. */

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isAtWork, isBusy } from '@aiq/core/session/launch';
import type { Action, SessionEvent } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import type { PoolAccount } from '@aiq/pool/pool';
import { addPending, type Pending } from '@aiq/store/outbox';
import { listedSessions, type SessionRecord, sessionById, sessionSpec } from '@aiq/store/sessions';
import { occupantOf } from '@aiq/workspace/occupancy';
import { createAlarms } from '../runtime/alarms.ts';
import { createOutbox } from '../runtime/outbox.ts';
import type { Services } from '../runtime/services.ts';
import { act } from './actions.ts';
import { createEngine } from './engine.ts';
import { type Feed, letThrough, openFeed } from './feed.ts';
import { createInspector } from './inspector.ts';
import { createLaunchDir, syncLaunchDir } from './launch-files.ts';
import { type Live, launchDir, sessionEnvFile } from './live.ts';
import { createPanes } from './panes.ts';
import { createScout } from './scout.ts';
import { statusBar } from './status-bar.ts';

export type Supervisor = ReturnType<typeof createSupervisor>;

/** Requests without a reading after which the live feed counts as blind, as it is while only subagents work. */
const BLIND_REQUESTS = 3;
/** An idle launch's files are read at every this many pulses, should a watcher have missed something. */
const IDLE_RESCAN_PULSES = 10;

/** A wait counts too: a machine that sleeps through the reset has lost the night. */
const hasWorkAhead = ({ verdict, prompts, launch, paused }: Session): boolean =>
  !verdict.halt &&
  !paused &&
  (prompts.pending !== null ||
    verdict.checkId !== null ||
    verdict.judging !== null ||
    (launch !== null && isBusy(launch)));

export function createSupervisor(services: Services) {
  const { pool, log, events, retries, userEnv } = services;
  const sessions = new Map<string, Live>();
  const feeds = new Map<string, Feed>();
  const bars = new Map<string, string>();
  const blind = new Map<string, string>();
  const drain = (live: Live) => feeds.get(live.id)?.drain();
  const scout = createScout(services);
  const engine = createEngine(services, { obstacles: scout.obstacles, saved });
  const panes = createPanes(services, checkPanes);
  const inspector = createInspector(services, engine, panes, drain);
  const alarms = createAlarms(events, tick);
  const tools = { services, engine, panes, scout, inspector, drain };
  const outbox = createOutbox<Live, Action, SessionEvent>(services, {
    lanes: { start: 'pane', end: 'pane', show: 'pane', close: 'pane' },
    essential: ['restore-point', 'start', 'end', 'check', 'fingerprint', 'survey'],
    perform: (live, action, repeated) => act(tools, live, action, repeated),
    conclude(live, action, outcome, remove) {
      engine.dispatch(live, outcome ?? null, remove);
      if (action.type !== 'start') return;
      drain(live);
      inspector.checkAlive(live);
    },
  });

  function tick(live: Live): void {
    drain(live);
    retries.attempt(`step session ${live.id}`, () => engine.dispatch(live, { type: 'tick' }));
  }

  function show(live: Live): void {
    outbox.run(live, addPending(pool.db, live.id, { type: 'show' }));
  }

  function checkPanes(): void {
    inspector.checkPanes([...sessions.values()]).catch((err) => log.warn({ err }, 'could not list the panes'));
  }

  /** Opens and closes the feed and the folder of the session's launch. */
  function follow(live: Live): void {
    const { launch } = live.state;
    const feed = feeds.get(live.id);
    if (feed && feed.token !== launch?.token) {
      feed.close();
      feeds.delete(live.id);
      rm(launchDir(pool.paths, feed.token), { recursive: true, force: true, maxRetries: 3 }).catch((err) =>
        log.warn({ err }, 'could not remove a launch folder'),
      );
    }
    if (!launch) return;
    const dir = launchDir(pool.paths, launch.token);
    if (launch.cli.pid === null) createLaunchDir(dir);
    // A hold must be in place before any request is let go. A launch that has lost its folder is ended by its feed.
    if (existsSync(join(dir, 'events'))) syncLaunchDir(dir, live.state, launch);
    letThrough(live);
    const on = { paneDied: () => inspector.checkAlive(live), tool: () => inspector.countSoon(live) };
    if (!feeds.has(live.id)) feeds.set(live.id, openFeed(services, engine, live, launch, on));
  }

  function showStatus(live: Live, account: PoolAccount | undefined): void {
    const text = statusBar(live, account, Date.now());
    const key = `${live.runtime.pane} ${live.state.launch?.cli.pid} ${text}`;
    if (live.runtime.pane === null || bars.get(live.id) === key) return;
    bars.set(live.id, key);
    panes.setStatus(live.id, text).catch(() => {});
  }

  function saved(live: Live, accounts: PoolAccount[], actions: Pending<Action>[]): void {
    const { id, state } = live;
    const { launch } = state;
    for (const pending of actions) outbox.run(live, pending);
    alarms.set(live, state.outlook.wakeAt, state.outlook.wait?.kind === 'quota');
    retries.attempt(`follow the launch of session ${id}`, () => follow(live));
    const account = accounts.find((candidate) => candidate.id === state.route.account);
    const readAt = Math.max(0, ...(account?.windows ?? []).map(({ observedAt }) => observedAt));
    if (launch && isAtWork(launch) && launch.meter.requests.filter((at) => at > readAt).length >= BLIND_REQUESTS)
      blind.set(id, launch.account);
    else blind.delete(id);
    if (state.endedAt === null) showStatus(live, account);
    else {
      for (const map of [sessions, bars]) map.delete(id);
      services.followUser([...sessions.values()].at(-1)?.env);
    }
    services.wantAwake(
      'sessions',
      [...sessions.values()].some((other) => hasWorkAhead(other.state)),
    );
    events.emit('change');
  }

  const toLive = (record: SessionRecord): Live => {
    const { id } = record.state;
    return { ...record, id, spec: sessionSpec(pool.db, id), env: sessionEnvFile(pool.paths, id).read() ?? userEnv };
  };

  function adopt(live: Live): void {
    sessions.set(live.id, live);
    services.followUser(live.env);
  }

  /** Removes the files of launches and sessions that ended while no daemon was there to do it. */
  function sweep(): void {
    const kept = [...sessions.values()].flatMap(({ id, state }) => [`${id}.json`, state.launch?.token]);
    for (const dir of [pool.paths.launches, pool.paths.sessions]) {
      for (const name of readdirSync(dir))
        if (!kept.includes(name)) rmSync(join(dir, name), { recursive: true, force: true });
    }
  }

  const concerned = new Set<Live>();
  events.on('accounts', (account) => {
    if (concerned.size === 0)
      setImmediate(() => [...concerned].forEach((live) => void (concerned.delete(live) && tick(live))));
    for (const live of sessions.values()) {
      const { launch, prompts } = live.state;
      if (account === undefined || launch?.account === account || launch?.meter.low || prompts.pending || !launch)
        concerned.add(live);
    }
  });

  /** A session that is done has let go of its workspace, and must know at once who has it. */
  function followOccupant(live: Live): void {
    const { id, workspace, verdict, outlook, outcome } = live.state;
    const known = outlook.wait?.kind === 'workspace' ? outlook.wait.occupant : undefined;
    if (outcome || (!known && verdict.halt?.kind !== 'done')) return;
    if (occupantOf(pool.db, workspace, id)?.owner !== known) tick(live);
  }
  events.on('workspace', () => [...sessions.values()].forEach(followOccupant));

  let pulses = 0;
  events.on('pulse', () => {
    pulses++;
    for (const live of sessions.values()) {
      const { launch, outlook } = live.state;
      if (launch && (isAtWork(launch) || pulses % IDLE_RESCAN_PULSES === 0)) drain(live);
      if (outlook.wait?.kind === 'no-account' || outlook.wait?.kind === 'quota') scout.lookAgain(live);
    }
    checkPanes();
  });

  return {
    engine,
    panes,
    scout,
    adopt,
    toLive,
    inWorkspace: (workspace: string): Live | undefined =>
      [...sessions.values()].find(({ state }) => state.workspace === workspace),
    drain,
    show,
    /** Resolves once what the session has asked of its pane so far is done. */
    paneSettled: (live: Live): Promise<void> => outbox.settled(live.id, 'pane'),
    startSaved: (live: Live): Promise<void> => services.restorePoints.ready(live.state.workspace),
    get: (id: string): Live | undefined => sessions.get(id),
    blindAccounts: (): string[] => [...blind.values()],
    tmuxOf: (id: string): string | undefined => (sessions.get(id)?.runtime.pane ? panes.binary() : undefined),

    /** Picks up where the last daemon left off, and reconciles that with tmux and the process table. */
    recover(): void {
      for (const record of listedSessions(pool.db)) if (record.state.endedAt === null) adopt(toLive(record));
      retries.attempt('remove the files of ended launches', sweep);
      for (const live of sessions.values())
        retries.attempt(`follow the launch of session ${live.id}`, () => follow(live));
      outbox.recover((id) => {
        const ended = sessions.has(id) ? undefined : sessionById(pool.db, id);
        return ended ? toLive(ended) : sessions.get(id);
      });
      for (const live of [...sessions.values()]) {
        drain(live);
        inspector.checkAlive(live);
        // A dead agent is reported first, so that no deadline that passed meanwhile is held against it.
        if (!inspector.isDying(live)) tick(live);
        if (!live.state.launch && live.state.outlook.wait) retries.attempt(`show session ${live.id}`, () => show(live));
        setTimeout(() => void scout.survey(live), 2000).unref();
      }
      checkPanes();
    },

    close: (): Promise<void> => panes.close(sessions.size === 0),
  };
}
