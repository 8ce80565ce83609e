import type { Handlers } from '@aiq/api/operations';
import { UserError } from '@aiq/core/errors';
import type { Entry } from '@aiq/core/session/protocol';
import { mayTouchFiles } from '@aiq/core/session/status';
import { addEntry } from '@aiq/store/history';
import { sessionById, unlistSession } from '@aiq/store/sessions';
import { vetCheck } from '@aiq/workspace/vet-check';
import { FIRST_CHECK_WAIT_MS, untilChanged } from '../runtime/events.ts';
import type { Services } from '../runtime/services.ts';
import type { Live } from './live.ts';
import { pointPlaceOf } from './live.ts';
import { openSession } from './open-session.ts';
import { requireFree, resumeSession } from './resume-session.ts';
import type { Supervisor } from './supervisor.ts';
import { ensureWorktree } from './worktree.ts';

export function sessionHandlers(
  { pool, events, followCommand, restorePoints }: Services,
  sessions: Supervisor,
): Handlers<'long'> {
  const { engine, panes, paneSettled } = sessions;
  const parts = { pool, events, sessions };

  function reach(id: string): Live {
    const live = sessions.get(id);
    // What the agent has done comes before what the user asks of it now.
    if (live) sessions.drain(live);
    if (live) return live;
    throw new UserError(
      `Session ${id} has ended. \`aiq long report ${id}\` tells how, and \`aiq long resume\` goes on with it.`,
    );
  }

  return {
    'long.start': (request) => openSession(parts, request),

    async 'long.attach'({ id }) {
      const live = reach(id);
      engine.dispatch(live, { type: 'attach' });
      await paneSettled(live);
      if (!(await panes.find(live))) sessions.show(live);
      await paneSettled(live);
      return { tmux: panes.binary() };
    },

    'long.drain'({ id, launch }) {
      const live = reach(id);
      if (live.state.verdict.halt?.kind === 'done')
        throw new UserError(`Session ${id} is done, so there is nothing to move.`);
      const { counters, launch: present } = live.state;
      if (launch !== null && (launch !== counters.launches || !present || present.ending))
        throw new UserError(`Session ${id} has already moved or is moving, so it was not drained again.`);
      engine.dispatch(live, { type: 'drain' });
    },

    'long.pause'({ id }) {
      const live = reach(id);
      if (live.state.verdict.halt?.kind === 'done')
        throw new UserError(`Session ${id} is done, so there is nothing to pause.`);
      engine.dispatch(live, { type: 'pause' });
    },

    async 'long.resume'({ id, env }) {
      const record = sessionById(pool.db, id);
      if (!record) throw new UserError(`There is no session "${id}".`);
      await resumeSession(parts, sessions.get(id) ?? sessions.toLive(record), { changes: {}, account: null, env });
    },

    async 'long.set'({ id, until, stopAt }) {
      const changes = { ...(until !== undefined && { until }), ...(stopAt !== undefined && { stopAt }) };
      const { state, env } = reach(id);
      const isNewCheck = typeof until === 'string' && until !== state.settings.until;
      const fault = isNewCheck ? await vetCheck(until, state.workspace, env) : null;
      const live = reach(id);
      engine.dispatch(live, { type: 'set', changes, fault });
      // Where the agent rests, the check runs at once.
      if (isNewCheck && !fault)
        await untilChanged(events, () => live.state.verdict.checkId === null, FIRST_CHECK_WAIT_MS);
    },

    'long.say'({ id, text }) {
      const live = reach(id);
      if (live.state.outcome) throw new UserError(`Session ${id} is ending, so the agent would not get this.`);
      engine.dispatch(live, { type: 'say', text });
    },

    async 'long.undo'({ id, to, env }) {
      const record = sessionById(pool.db, id);
      if (!record) throw new UserError(`There is no session "${id}".`);
      const current = () => sessions.get(id) ?? sessions.toLive(sessionById(pool.db, id) ?? record);
      function requireRest(): Live {
        const live = current();
        sessions.drain(live);
        if (mayTouchFiles(live.state)) {
          const way = live.state.paused ? 'Wait for its last step to end' : `\`aiq long pause ${id}\` holds it`;
          throw new UserError(
            `The agent of session ${id} is at work, so nothing was undone. ${way}, and \`aiq long stop ${id}\` ends it.`,
          );
        }
        requireFree(parts, live.state.workspace, id);
        return live;
      }
      const live = requireRest();
      await paneSettled(live);
      await ensureWorktree(pool, live);
      const undone = await restorePoints.undo({ ...pointPlaceOf(live), env: env ?? live.env }, to, () => {
        const resting = requireRest();
        engine.dispatch(resting, { type: 'undo' });
        return resting.state.counters.restorePoints;
      });
      const entry: Entry = { type: 'undone', to: undone.to, saved: undone.saved };
      addEntry(pool.db, id, Date.now(), entry);
      events.emit('change');
      return undone;
    },

    async 'long.stop'({ id, env }) {
      if (env) followCommand(env);
      const live = sessions.get(id);
      if (!live && !sessionById(pool.db, id)) throw new UserError(`There is no session "${id}".`);
      if (live) engine.dispatch(live, { type: 'stop' });
      await untilChanged(events, () => !live || live.state.endedAt !== null);
      if (live) await paneSettled(live);
      unlistSession(pool.db, id);
      events.emit('change');
    },
  };
}
