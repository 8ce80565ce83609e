/** Looks at launches from outside: their panes, their processes and their CLIs' own state files. */

import { tmuxSession } from '@aiq/api/tmux-names';
import type { Launch } from '@aiq/core/session/launch';
import { isBusy } from '@aiq/core/session/launch';
import type { Sight } from '@aiq/core/session/protocol';
import { clip } from '@aiq/core/text';
import type { Family } from '@aiq/os/process-family';
import { COMMAND_START_MS, groupsOf, mayBeUncounted, membersOf } from '@aiq/os/process-family';
import { identify, isAlive, USES_PROC } from '@aiq/os/process-identity';
import { listProcesses, type Process } from '@aiq/os/processes';
import { cliFor } from '@aiq/pool/clis';
import type { LiveLaunch } from '@aiq/providers/provider';
import { longSupportOf } from '@aiq/providers/registry';
import { findAccount } from '@aiq/store/accounts';
import { redact } from '@aiq/workspace/redact';
import type { Services } from '../runtime/services.ts';
import type { Engine } from './engine.ts';
import { type Live, launchDir } from './live.ts';
import type { Pane, Panes } from './panes.ts';

export type Inspector = ReturnType<typeof createInspector>;

/** Long enough for a tool call to have started its command, and for a burst of calls to cost one count. */
const COUNT_DELAY_MS = 200;
/** A call that has started no command by then is counted at the next look at its agent. */
const COUNT_AGAIN_MS = 2000;
const LAST_LINES = 8;
/** Half the time between two looks at a silent agent. */
const SHARED_LISTING_MS = 5000;

export function createInspector({ pool, log }: Services, engine: Engine, panes: Panes, drain: (live: Live) => void) {
  const toCount = new Set<Live>();
  const dying = new Set<Live>();

  let listing: { at: number; all: Promise<Process[]> } | undefined;

  /** Agents that have long been silent at their work share a listing, which is most of what a look costs. */
  function listingFor(launch: Launch): NonNullable<typeof listing> {
    const now = Date.now();
    const serves = (at: number) => at - launch.cli.heardAt > COMMAND_START_MS && Math.abs(now - at) < SHARED_LISTING_MS;
    if (!listing || !isBusy(launch) || !serves(listing.at)) listing = { at: now, all: listProcesses() };
    return listing;
  }

  function familyOf({ runtime }: Live, { token, provider, startedAt, work: { editedAt } }: Launch): Family {
    const { at, groups } = runtime.launch?.commands ?? { at: 0 };
    // When an agent dies its commands become orphans too.
    const wasCommand = ({ group, startedAt }: Process) =>
      groups?.includes(group) || mayBeUncounted(startedAt, at, editedAt);
    return {
      root: runtime.launch?.process ?? null,
      token,
      startedAt,
      seen: runtime.launch?.commands,
      cliName: provider,
      hooksDir: pool.paths.hooks,
      wasCommand,
    };
  }

  function liveLaunch(live: Live, launch: Launch): LiveLaunch {
    const account = findAccount(pool.db, launch.account);
    if (!account || launch.cli.pid === null) throw new Error(`${launch.account} has no running launch`);
    const conversation =
      launch.cli.conversation?.id ?? (launch.resumed ? (live.state.continuity.conversation?.id ?? null) : null);
    return {
      cli: cliFor(pool, account, live.env),
      cwd: live.spec.cwd,
      dir: launchDir(pool.paths, launch.token),
      pid: launch.cli.pid,
      startedAt: launch.startedAt,
      conversation,
    };
  }

  function sightOf(live: Live, launch: Launch, pane: Pane | undefined, screen: string, commands: Process[]): Sight {
    const { explain, peek } = longSupportOf(launch.provider);
    // A command's own later children say nothing about when the agent started it.
    const startOf = (group: number) => Math.min(...commands.flatMap((p) => (p.group === group ? p.startedAt : [])));
    const starts = groupsOf(commands).map(startOf);
    const sight = {
      dialog: explain(screen),
      commands: starts.length,
      newestCommandAt: Math.max(0, ...starts),
      attached: pane?.attached ?? false,
    };
    live.userPresent = pane?.userPresent;
    try {
      return { ...sight, peek: peek(liveLaunch(live, launch)) };
    } catch {
      return { ...sight, peek: null };
    }
  }

  /** Saves which process groups are the agent's commands, to know them by should it die. */
  function saveCommands(live: Live, at: number, commands: Process[]): void {
    engine.dispatch(live, null, ({ launch }) => {
      if (launch) launch.commands = { at, groups: groupsOf(commands) };
    });
  }

  function countSoon(live: Live): void {
    if (toCount.size === 0)
      setTimeout(() => countCommands().catch((err) => log.warn({ err }, 'could not count commands')), COUNT_DELAY_MS);
    toCount.add(live);
  }

  async function countCommands(): Promise<void> {
    const sessions = [...toCount];
    toCount.clear();
    const at = Date.now();
    const all = await listProcesses();
    for (const live of sessions) {
      const { launch } = live.state;
      const found = launch && membersOf(all, familyOf(live, launch));
      if (!launch || !found?.agent) continue;
      // A call that is open may be about to start its command.
      const early = found.commands.length === 0 && Object.keys(launch.work.tools).length > 0;
      if (!early) saveCommands(live, at, found.commands);
      else if (!USES_PROC && Math.abs(at - launch.work.editedAt) < COUNT_AGAIN_MS) countSoon(live);
    }
  }

  async function reportDeath(live: Live, launch: Launch): Promise<void> {
    const pane = await panes.afterDeath(live).catch(() => undefined);
    const screen = pane ? await panes.screen(pane, LAST_LINES).catch(() => '') : '';
    const lines = screen
      .split('\n')
      .map((line) => clip(line.trim(), 2000))
      .filter(Boolean)
      .slice(-LAST_LINES);
    const lastLines = (await redact(lines.join('\n'))).replace(/^.+$/gm, (line) => clip(line, 200));
    drain(live);
    const sight = sightOf(live, launch, pane, screen, []);
    engine.dispatch(live, {
      type: 'exited',
      token: launch.token,
      status: pane?.status ?? null,
      signalled: pane?.signalled ?? false,
      lastLines,
      sight,
    });
  }

  /** Reports the agent's death if its process or its pane is gone. */
  function checkAlive(live: Live, paneGone = false): void {
    const { launch } = live.state;
    if (!launch || launch.cli.pid === null || launch.ending || dying.has(live)) return;
    const process = live.runtime.launch?.process;
    if (!paneGone && process && isAlive(process)) return;
    dying.add(live);
    reportDeath(live, launch)
      .catch((err) => log.error({ err, session: live.id }, 'could not report the death of an agent'))
      .finally(() => dying.delete(live));
  }

  return {
    familyOf,
    liveLaunch,
    checkAlive,
    isDying: (live: Live): boolean => dying.has(live),
    countSoon,

    async look(live: Live, launch: Launch): Promise<Sight> {
      const { at, all: listed } = listingFor(launch);
      const [pane, all] = await Promise.all([panes.find(live), listed]);
      // What runs before the agent's first call is the CLI's own start-up.
      const found = launch.work.editedAt === 0 ? undefined : membersOf(all, familyOf(live, launch));
      const commands = found?.commands ?? [];
      const counted = live.runtime.launch?.token === launch.token ? live.runtime.launch.commands : undefined;
      if (found?.agent && counted && counted.at < at && commands.some(({ group }) => !counted.groups.includes(group)))
        saveCommands(live, at, commands);
      return sightOf(live, launch, pane, pane ? await panes.screen(pane) : '', commands);
    },

    /** The backstop for deaths that no hook told of: one question to tmux covers every session. */
    async checkPanes(sessions: Live[]): Promise<void> {
      const shown = sessions.flatMap((live) => (live.runtime.pane ? [{ live, pid: live.state.launch?.cli.pid }] : []));
      if (shown.length === 0) return;
      const all = await panes.list();
      for (const { live, pid } of shown) {
        const pane = all.get(tmuxSession(live.id));
        if (Boolean(live.userPresent) !== Boolean(pane?.userPresent)) {
          live.userPresent = pane?.userPresent;
          engine.dispatch(live, { type: 'tick' });
        }
        if (!pid || live.state.launch?.cli.pid !== pid || (pane?.pid === pid && !pane.dead)) continue;
        checkAlive(live, pane?.pid !== pid || !identify(pid));
      }
    },
  };
}
