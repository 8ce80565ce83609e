import { spawnSync } from 'node:child_process';
import { call } from '@aiq/api/client';
import { paneTarget } from '@aiq/api/tmux-names';
import { UserError } from '@aiq/core/errors';
import { statusOf } from '@aiq/core/session/status';
import type { Pool } from '@aiq/pool/pool';
import { socketPath } from '@aiq/store/paths';
import { sessionById } from '@aiq/store/sessions';
import { print } from './output.ts';

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Shows the session's pane in this terminal until the user detaches or the session ends. */
export async function attachTo({ paths, db, env }: Pool, id: string): Promise<void> {
  if (!hasTerminal()) throw new UserError('Attaching needs a terminal. Over ssh, use `ssh -t`.');
  const socket = socketPath(paths, 'tmux');
  // Without TMUX, tmux agrees to run inside the user's own.
  const { TMUX: outer, ...rest } = env;
  if (outer?.startsWith(`${socket},`))
    throw new UserError('This terminal is inside an aiq session. Detach first, with Ctrl-b d.');
  // This process stays for hours, and any user of the machine can read its arguments.
  process.title = `aiq long attach ${id}`;
  const { tmux } = await call(paths, 'long.attach', { id });
  const features = /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') ? ['-T', 'RGB'] : [];
  const run = (term: string | undefined) =>
    spawnSync(tmux, ['-u', ...features, '-S', socket, 'attach-session', '-t', paneTarget(id)], {
      env: { ...rest, TERM: term },
      stdio: ['inherit', 'inherit', 'pipe'],
      encoding: 'utf8',
    });
  let attempt = run(env.TERM);
  // A host that is reached over ssh often lacks the entry for a newer terminal.
  if (/unsuitable terminal|terminfo/.test(attempt.stderr)) attempt = run('xterm-256color');

  const session = sessionById(db, id)?.state;
  if (session?.outcome)
    print(`Session ${id} has ended. ${statusOf(session, Date.now()).reason} \`aiq long report ${id}\` sums it up.`);
  else if (attempt.status === 0)
    print(`Session ${id} goes on. \`aiq long attach\` opens it again, and \`aiq long stop .\` ends it.`);
  else
    throw new UserError(
      `Lost the pane of session ${id}: ${attempt.stderr?.trim() || 'tmux ended'}. \`aiq long attach\` tries again.`,
    );
}
