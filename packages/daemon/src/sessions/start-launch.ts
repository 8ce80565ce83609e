import { existsSync, readFileSync } from 'node:fs';
import { messageOf } from '@aiq/core/errors';
import type { Launch } from '@aiq/core/session/launch';
import type { ActionOf, SessionEvent } from '@aiq/core/session/protocol';
import { sizeOf } from '@aiq/os/files';
import { identify, LAUNCH_VARIABLE } from '@aiq/os/process-identity';
import { modelsFor } from '@aiq/pool/clis';
import { requireAccount } from '@aiq/pool/pool';
import { unattendedCli } from '@aiq/pool/vetting';
import { longSupportOf } from '@aiq/providers/registry';
import { makeNotesDir, removePromptsBefore } from '@aiq/workspace/notes';
import type { Services } from '../runtime/services.ts';
import type { Engine } from './engine.ts';
import { pidFile, writeLaunchScript } from './launch-files.ts';
import { type Live, launchDir } from './live.ts';
import type { Panes } from './panes.ts';
import { holdsUsersWords, promptFor } from './prompt.ts';
import { fullSettingOf, type Scout } from './scout.ts';

type Tools = { services: Services; engine: Engine; panes: Panes; scout: Scout };

/** Notes where the transcript of a resumed conversation ends: what is in it so far is other launches'. */
function beginRuntime({ engine }: Tools, live: Live, { token, conversation }: ActionOf<'start'>): void {
  const path = conversation === null ? undefined : live.state.continuity.conversation?.transcript;
  const transcript = path ? { path, offset: sizeOf(path) } : null;
  engine.dispatch(live, null, (runtime) => {
    runtime.launch ??= {
      token,
      process: null,
      eventsOffset: 0,
      taken: [],
      transcript,
      commands: { at: 0, groups: [] },
    };
  });
}

/** A CLI resumes a transcript that was cut short as if nothing had been said. Some drop a few records by themselves. */
function hasShrunk({ state, runtime: { transcript } }: Live): boolean {
  if (!transcript || transcript.path !== state.continuity.conversation?.transcript) return false;
  return existsSync(transcript.path) && sizeOf(transcript.path) < transcript.offset / 2;
}

function started({ engine }: Tools, live: Live, token: string, pid: number, pane: string | null): SessionEvent {
  engine.dispatch(live, null, (runtime) => {
    runtime.pane = pane ?? runtime.pane;
    if (runtime.launch && pane) runtime.launch.process = identify(pid);
  });
  return { type: 'started', token, pid };
}

/** Starts a launch's agent in the session's pane. Repeated after a crash, it finds the agent that it started before. */
export async function spawnLaunch(
  tools: Tools,
  live: Live,
  launch: Launch,
  action: ActionOf<'start'>,
): Promise<SessionEvent> {
  const { services, panes, scout } = tools;
  const { pool } = services;
  const { token, conversation, brief } = action;
  const dir = launchDir(pool.paths, token);
  beginRuntime(tools, live, action);
  if (existsSync(pidFile(dir))) {
    const pid = Number(readFileSync(pidFile(dir), 'utf8'));
    const pane = await panes.find(live);
    return started(tools, live, token, pid || -1, pane?.pid === pid ? pane.id : null);
  }

  if (conversation !== null && hasShrunk(live)) return { type: 'unresumable', token };
  const unsaved = services.restorePoints.problem(live.id);
  if (unsaved) return { type: 'not-started', token, reason: unsaved, obstacle: null };
  let command: string[];
  try {
    const account = requireAccount(pool, launch.account);
    const [{ obstacle, prepared }, setting, prompt] = await Promise.all([
      scout.ready(live, account),
      fullSettingOf(pool, live, account),
      brief && promptFor(pool.db, live, token, brief),
    ]);
    if (obstacle && obstacle.kind !== 'dialog')
      return { type: 'not-started', token, reason: obstacle.reason, obstacle };
    const { argv, env } = await longSupportOf(launch.provider).launch({
      ...setting,
      cli: unattendedCli(pool, account, live.env),
      dir,
      notesDir: makeNotesDir(live.state.workspace),
      models: modelsFor(pool, account),
      conversation,
      prompt,
      confidential:
        brief !== null &&
        !(live.spec.taskWasArgument && prompt === live.spec.task) &&
        holdsUsersWords(brief, live.state),
      continuing: brief?.prompt.kind === 'continue',
      prepared,
    });
    command = writeLaunchScript(dir, live.spec.cwd, argv, { ...env, [LAUNCH_VARIABLE]: token });
    if (conversation === null) removePromptsBefore(live.state.workspace, token);
    await panes.connect();
  } catch (error) {
    return { type: 'not-started', token, reason: messageOf(error), obstacle: null };
  }
  if (live.state.launch?.ending) return { type: 'tick' };
  // If this fails the agent may be running all the same, so the action is repeated and not reported.
  const { pane, pid } = await panes.spawn(live, token, command);
  return started(tools, live, token, pid, pane);
}
