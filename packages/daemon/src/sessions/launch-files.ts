/** The folder through which the daemon and a launch's hooks talk. hooks/event.sh is the other side. */

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch } from '@aiq/core/session/launch';
import { isHeldBack, isIdle, turnIs } from '@aiq/core/session/launch';
import { mailOf } from '@aiq/core/session/mailbox';
import type { Session } from '@aiq/core/session/state';
import type { Env } from '@aiq/os/env';
import { signalFifo } from '@aiq/os/fifo';
import { readRange } from '@aiq/os/tail';
import { refusalReply } from '@aiq/providers/hook-replies';
import { quote } from 'shlex';

/** The last reading of a turn arrives a moment after its end. */
const LAST_READING_MS = 2000;

export function createLaunchDir(dir: string): void {
  for (const name of ['mail', 'taken']) mkdirSync(join(dir, name), { recursive: true, mode: 0o700 });
  writeFileSync(join(dir, 'events'), '', { flag: 'a' });
}

/** Returns whether that changed anything. */
function setFlag(dir: string, name: 'hold' | 'guard' | 'quiet' | 'job', wanted: boolean): boolean {
  const path = join(dir, name);
  if (wanted === existsSync(path)) return false;
  if (wanted) writeFileSync(path, '');
  else rmSync(path);
  return true;
}

function postMail(dir: string, session: Session, launch: Launch): void {
  const mail = mailOf(session, launch);
  const posted = readdirSync(join(dir, 'mail'));
  for (const name of posted) if (!(name in mail)) rmSync(join(dir, 'mail', name));
  for (const [name, text] of Object.entries(mail)) {
    // The inside of a JSON string, so that a hook can join several.
    const line = `${JSON.stringify(text).slice(1, -1)}\n`;
    if (posted.includes(name) && String(readRange(join(dir, 'mail', name), 0, Infinity)) === line) continue;
    writeFileSync(join(dir, 'draft'), line);
    renameSync(join(dir, 'draft'), join(dir, 'mail', name));
  }
}

/** Brings the mail and the flags in line with the session's state. A hold begins first and ends last. */
export function syncLaunchDir(dir: string, session: Session, launch: Launch): void {
  // The guard has its say on a request that was held before that goes out.
  const held = isHeldBack(launch) || (launch.meter.atGate.length > 0 && existsSync(join(dir, 'hold')));
  if (held) setFlag(dir, 'hold', true);
  setFlag(dir, 'guard', launch.meter.guarded);
  const longIdle = isIdle(launch) && launch.pane.lookedAt - launch.cli.heardAt > LAST_READING_MS;
  setFlag(dir, 'quiet', turnIs(launch, 'held') || longIdle);
  setFlag(dir, 'job', session.job !== null);
  postMail(dir, session, launch);
  for (const { hook, via, reply } of launch.asks)
    if (reply !== null) writeFileSync(join(dir, `reply.${hook}`), refusalReply(via, reply));
  if (held || !setFlag(dir, 'hold', false)) return;
  for (const name of readdirSync(dir)) if (name.startsWith('held.')) signalFifo(join(dir, name));
}

/** Where a launch's script leaves its pid. The script runs only if it can create this file, so it never runs twice. */
export const pidFile = (dir: string): string => join(dir, 'pid');

/** Writes the script that becomes the agent, and returns the command that runs it. tmux never sees a prompt or a variable. */
export function writeLaunchScript(dir: string, cwd: string, argv: string[], env: Env): string[] {
  const assignments = Object.entries(env).map(([name, value]) => ({
    plain: /^[A-Za-z_]\w*$/.test(name),
    text: quote(`${name}=${value}`),
  }));
  const exported = assignments.filter(({ plain }) => plain).map(({ text }) => text);
  // Exported shell functions and other odd names cannot be set by a shell.
  const odd = assignments.filter(({ plain }) => !plain).map(({ text }) => text);
  const script = [
    `set -C; echo $$ >${quote(pidFile(dir))} && cd ${quote(cwd)} || exit 1`,
    'unset AIQ_HOOKS OLDPWD',
    ...exported.map((text) => `command export ${text} 2>/dev/null`),
    `exec ${[...(odd.length > 0 ? ['/usr/bin/env', '--', ...odd] : []), ...argv.map(quote)].join(' ')}`,
  ];
  const path = join(dir, 'run.sh');
  writeFileSync(path, `${script.join('\n')}\n`, { mode: 0o600 });
  return ['/bin/sh', path];
}
