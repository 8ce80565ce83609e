import { once } from 'node:events';
import { UserError } from '@aiq/core/errors';
import { sessionById, unlistSession } from '@aiq/store/sessions';
import * as v from 'valibot';
import { operation } from '../api/operation.ts';
import type { Daemon } from '../daemon.ts';
import { LARGEST_MESSAGE } from './limits.ts';
import type { Live } from './live.ts';
import { startSchema } from './new-session.ts';
import { openSession } from './open-session.ts';

const byId = v.object({ id: v.string() });
const message = v.pipe(
  v.string(),
  v.check((text) => text.trim() !== '', 'the message is empty'),
  v.maxLength(
    LARGEST_MESSAGE,
    `a message can be ${LARGEST_MESSAGE} characters at most; put more in a file and name it`,
  ),
);

function requireLive({ sessions }: Daemon, id: string): Live {
  const live = sessions.get(id);
  // What the agent has done comes before what the user asks of it now.
  if (live) sessions.drain(live);
  if (live) return live;
  throw new UserError(
    `Session ${id} has ended. \`aiq long report ${id}\` tells how, and \`aiq long resume\` takes up its conversation.`,
  );
}

export const sessionOperations = {
  'long.start': operation(startSchema, openSession),

  /** Makes sure that the session has a pane to attach to, with an agent in it where that is possible. */
  'long.attach': operation(byId, async (daemon, { id }) => {
    const { engine, panes, paneSettled, show } = daemon.sessions;
    const live = requireLive(daemon, id);
    engine.dispatch(live, { type: 'attach' });
    await paneSettled(live);
    if (!(await panes.find(live))) show(live);
    await paneSettled(live);
    return { tmux: panes.binary() };
  }),

  'long.drain': operation(byId, (daemon, { id }) =>
    daemon.sessions.engine.dispatch(requireLive(daemon, id), { type: 'drain' }),
  ),

  'long.say': operation(v.object({ id: v.string(), text: message }), (daemon, { id, text }) => {
    const live = requireLive(daemon, id);
    if (live.state.outcome) throw new UserError(`Session ${id} is ending, so the agent would not get this.`);
    daemon.sessions.engine.dispatch(live, { type: 'say', text });
  }),

  /** Returns once the agent is gone and the workspace is free. */
  'long.stop': operation(byId, async ({ pool, sessions, events }, { id }) => {
    const live = sessions.get(id);
    if (!live && !sessionById(pool.db, id)) throw new UserError(`There is no session "${id}".`);
    if (live) sessions.engine.dispatch(live, { type: 'stop' });
    while (live && live.state.endedAt === null) await once(events, 'change');
    if (live) await sessions.paneSettled(live);
    unlistSession(pool.db, id);
    events.emit('change');
  }),
};
