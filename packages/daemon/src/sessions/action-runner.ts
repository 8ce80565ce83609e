/** Works through the outbox. An action leaves it in the transaction that takes in its outcome. */
import type { Action } from '@aiq/core/session/protocol';
import { deletePending, type Pending } from '@aiq/store/outbox';
import { act, type Tools } from './actions.ts';
import type { Live } from './live.ts';

/** Actions of one lane run in order within a session. The others run at once. */
const LANES: Partial<Record<Action['type'], string>> = {
  start: 'pane',
  end: 'pane',
  show: 'pane',
  close: 'pane',
  'restore-point': 'git',
};
/** The session cannot go on without the outcome of these, so they are tried until they work. */
const ESSENTIAL: Action['type'][] = ['start', 'end', 'check', 'fingerprint'];

export function createActionRunner(tools: Tools) {
  const { pool, log } = tools.services;
  const lanes = new Map<string, Promise<void>>();
  let failed: { live: Live; pending: Pending<Action> }[] = [];

  async function attempt(live: Live, pending: Pending<Action>, repeated: boolean): Promise<void> {
    const { id, action } = pending;
    const report = (err: unknown) => log.error({ err, session: live.id, action: action.type }, 'an action failed');
    try {
      const outcome = await act(tools, live, action, repeated).catch((error) => {
        if (ESSENTIAL.includes(action.type)) throw error;
        report(error);
      });
      tools.engine.dispatch(live, outcome ?? null, () => deletePending(pool.db, id));
      if (action.type === 'start') tools.drain(live);
      if (action.type === 'start') tools.inspector.checkAlive(live);
    } catch (error) {
      report(error);
      failed.push({ live, pending });
    }
  }

  function run(live: Live, pending: Pending<Action>, repeated = false): void {
    const lane = `${live.id} ${LANES[pending.action.type] ?? pending.id}`;
    const done = (lanes.get(lane) ?? Promise.resolve()).then(async () => {
      await attempt(live, pending, repeated);
      if (lanes.get(lane) === done) lanes.delete(lane);
    });
    lanes.set(lane, done);
  }

  return {
    run,
    retry(): void {
      const again = failed;
      failed = [];
      for (const { live, pending } of again) run(live, pending, true);
    },
    isHealthy: (): boolean => failed.length === 0,
    /** Resolves once what the session has asked of its pane so far is done. */
    paneSettled: async (live: Live): Promise<void> => lanes.get(`${live.id} pane`),
  };
}
