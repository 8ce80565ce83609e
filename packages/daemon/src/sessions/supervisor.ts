/** Looks after every session: follows its launch, keeps its deadlines, and runs its actions. */
import { readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Action } from '@aiq/core/session/protocol';
import { isAtWork, isBusy } from '@aiq/core/session/state';
import type { PoolAccount } from '@aiq/pool/pool';
import { addPending, listPending, type Pending } from '@aiq/store/outbox';
import { listedSessions, type SessionRecord, sessionById, sessionSpec } from '@aiq/store/sessions';
import type { Services } from '../daemon.ts';
import { machineEnv } from '../environment.ts';
import { createActionRunner } from './action-runner.ts';
import { createAlarms } from './alarms.ts';
import { createEngine } from './engine.ts';
import { type Feed, openFeed } from './feed.ts';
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

export function createSupervisor(services: Services) {
  const { pool, log, events, userEnv } = services;
  const sessions = new Map<string, Live>();
  const feeds = new Map<string, Feed>();
  const bars = new Map<string, string>();
  const blind = new Map<string, string>();
  const drain = (live: Live) => feeds.get(live.id)?.drain();
  /** Sessions whose last step could not be saved or passed on, as on a full disk. Each pulse tries them again. */
  const failed = new Set<Live>();

  const scout = createScout(services);
  const engine = createEngine(services, { obstacles: scout.obstacles, saved });
  const panes = createPanes(services, checkPanes);
  const inspector = createInspector(services, engine, panes, drain);
  const runner = createActionRunner({ services, engine, panes, scout, inspector, drain });
  const alarms = createAlarms(tick);

  function fail(live: Live, err: unknown): void {
    if (!failed.has(live)) log.error({ err, session: live.id }, 'could not step a session');
    failed.add(live);
  }

  function tick(live: Live): void {
    try {
      drain(live);
      engine.dispatch(live, { type: 'tick' });
    } catch (err) {
      fail(live, err);
    }
  }

  function show(live: Live): void {
    runner.run(live, addPending(pool.db, live.id, { type: 'show' }));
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
    if (!feeds.has(live.id)) createLaunchDir(dir);
    // A hold must be in place before a new feed lets go of the requests that the last daemon had taken in.
    syncLaunchDir(dir, live.state, launch);
    const on = { paneDied: () => inspector.checkAlive(live), tool: () => inspector.countSoon(live) };
    if (!feeds.has(live.id)) feeds.set(live.id, openFeed(services, engine, live, launch, on));
  }

  function showStatus(live: Live, account: PoolAccount | undefined): void {
    const text = statusBar(live.state, account, Date.now());
    const key = `${live.runtime.pane} ${live.state.launch?.pid} ${text}`;
    if (live.runtime.pane === null || bars.get(live.id) === key) return;
    bars.set(live.id, key);
    panes.setStatus(live.id, text).catch(() => {});
  }

  function saved(live: Live, accounts: PoolAccount[], actions: Pending<Action>[]): void {
    const { id, state } = live;
    const { launch } = state;
    for (const pending of actions) runner.run(live, pending);
    alarms.set(live);
    try {
      follow(live);
      failed.delete(live);
    } catch (err) {
      fail(live, err);
    }
    const account = accounts.find((candidate) => candidate.id === state.account);
    const readAt = Math.max(0, ...(account?.windows ?? []).map(({ observedAt }) => observedAt));
    if (launch && isAtWork(launch) && launch.requests.filter((at) => at > readAt).length >= BLIND_REQUESTS)
      blind.set(id, launch.account);
    else blind.delete(id);
    if (state.endedAt === null) showStatus(live, account);
    else for (const map of [sessions, bars]) map.delete(id);
    // A wait counts too: a machine that sleeps through the reset has lost the night.
    services.wantAwake(
      'sessions',
      [...sessions.values()].some(
        ({ state: s }) => !s.halt && (s.due || s.checking !== null || (s.launch && isBusy(s.launch))),
      ),
    );
    events.emit('change');
  }

  const toLive = (record: SessionRecord): Live => {
    const { id } = record.state;
    return { ...record, id, spec: sessionSpec(pool.db, id), env: sessionEnvFile(pool.paths, id).read() ?? userEnv };
  };

  function adopt(live: Live): void {
    sessions.set(live.id, live);
    // The user's latest command knows their PATH, proxy and desktop better than a service does.
    Object.assign(userEnv, machineEnv(live.env));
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
      const { launch, due } = live.state;
      if (account === undefined || launch?.account === account || launch?.low || due || !launch) concerned.add(live);
    }
  });

  let pulses = 0;
  events.on('pulse', () => {
    runner.retry();
    pulses++;
    for (const live of sessions.values()) {
      const { launch, wakeAt, wait } = live.state;
      // A timer does not run while the machine sleeps, and the wall clock does.
      if (failed.has(live) || (wakeAt !== null && wakeAt < Date.now() - 1000 && !alarms.isQueued(live))) tick(live);
      else if (launch && (isAtWork(launch) || pulses % IDLE_RESCAN_PULSES === 0)) drain(live);
      if (wait?.kind === 'no-account' && pulses % 30 === 0) void scout.survey(live);
    }
    checkPanes();
  });

  return {
    engine,
    panes,
    scout,
    adopt,
    drain,
    show,
    paneSettled: runner.paneSettled,
    get: (id: string): Live | undefined => sessions.get(id),
    blindAccounts: (): string[] => [...blind.values()],
    isHealthy: (): boolean => failed.size === 0 && runner.isHealthy(),

    /** Picks up where the last daemon left off, and reconciles that with tmux and the process table. */
    recover(): void {
      for (const record of listedSessions(pool.db)) if (record.state.endedAt === null) adopt(toLive(record));
      sweep();
      for (const live of sessions.values()) follow(live);
      for (const pending of listPending<Action>(pool.db)) {
        const record = sessions.has(pending.owner) ? undefined : sessionById(pool.db, pending.owner);
        const live = sessions.get(pending.owner) ?? (record && toLive(record));
        if (live) runner.run(live, pending, true);
      }
      for (const live of [...sessions.values()]) {
        drain(live);
        inspector.checkAlive(live);
        // A dead agent is reported first, so that no deadline that passed meanwhile is held against it.
        if (!inspector.isDying(live)) tick(live);
        if (!live.state.launch && live.state.wait) show(live);
        setTimeout(() => void scout.survey(live), 2000).unref();
      }
      checkPanes();
    },

    close: (): Promise<void> => panes.close(sessions.size === 0),
  };
}
