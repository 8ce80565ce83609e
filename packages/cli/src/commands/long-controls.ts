import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import { isInTurn } from '@aiq/core/session/launch';
import { resolveSession } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { attachTo } from '../attach.ts';
import { env, open } from '../context.ts';
import { print } from '../output.ts';

async function reach(target: string) {
  const pool = open();
  const { state } = resolveSession(pool.db, target, workspaceOf(process.cwd()));
  await ensureDaemon(pool.paths, pool.env);
  return { pool, id: state.id, state };
}

export async function attach(target: string): Promise<void> {
  const { pool, id } = await reach(target);
  await attachTo(pool, id);
}

export async function drain(target: string): Promise<void> {
  const { pool, id, state } = await reach(target);
  await call(pool.paths, 'long.drain', { id });
  if (state.launch?.ending) print(`Session ${id} no longer waits for its commands.`);
  else if (state.launch) print(`Session ${id} wraps up and moves.`);
  else print(`Session ${id} has no agent to drain. \`aiq long list\` says what it waits for.`);
}

export async function stop(target: string): Promise<void> {
  const { pool, id } = await reach(target);
  await call(pool.paths, 'long.stop', { id, env });
  print(`Session ${id} has stopped. \`aiq long report ${id}\` sums it up.`);
}

export async function say(target: string, text: string): Promise<void> {
  const { pool, id, state } = await reach(target);
  await call(pool.paths, 'long.say', { id, text });
  print(
    state.launch && isInTurn(state.launch)
      ? 'The agent gets this after its current step.'
      : 'The agent gets this as soon as it can work.',
  );
}
