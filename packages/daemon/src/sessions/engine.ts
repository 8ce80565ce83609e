/** Steps sessions. State, history and the actions that follow are saved in one transaction, and only then acted on. */
import type { Action, SessionEvent, World } from '@aiq/core/session/protocol';
import { step } from '@aiq/core/session/step';
import type { Obstacle } from '@aiq/core/standing';
import { admit } from '@aiq/pool/leases';
import type { PoolAccount } from '@aiq/pool/pool';
import { recordStop } from '@aiq/pool/readings';
import { PROVIDERS } from '@aiq/providers/registry';
import { addEntry, addUserMessage } from '@aiq/store/history';
import { unlockWorkspace } from '@aiq/store/leases';
import { addPending, type Pending } from '@aiq/store/outbox';
import { type SessionRuntime, saveSession } from '@aiq/store/sessions';
import type { Services } from '../daemon.ts';
import { allowedFor, type Live } from './live.ts';
import { noteFacts } from './notes.ts';

export interface Engine {
  /**
   * `prepare` runs first, in the same transaction, and may change the copy of the runtime that it gets. With no event,
   * only that is saved. If anything throws, nothing has changed.
   */
  dispatch(live: Live, event: SessionEvent | null, prepare?: (runtime: SessionRuntime) => void): void;
}

export interface EngineHooks {
  obstacles(live: Live): Record<string, Obstacle>;
  /** Called after each commit. */
  saved(live: Live, accounts: PoolAccount[], actions: Pending<Action>[]): void;
}

const TRAITS = Object.fromEntries(PROVIDERS.flatMap(({ name, long }) => (long ? [[name, long.traits]] : [])));

export function createEngine({ pool, log }: Services, hooks: EngineHooks): Engine {
  const { db } = pool;

  function advance(live: Live, event: SessionEvent, accounts: PoolAccount[]) {
    const { id, state } = live;
    const now = Date.now();
    const world: World = {
      now,
      policy: pool.policy,
      accounts,
      allowed: allowedFor(pool.config, live),
      obstacles: hooks.obstacles(live),
      traits: TRAITS,
      note: state.launch && noteFacts(state.workspace, state.launch.token),
    };
    const { session, effects } = step(state, event, world);
    const actions: Pending<Action>[] = [];
    for (const effect of effects) {
      if (effect.type === 'record') addEntry(db, id, now, effect.entry);
      else if (effect.type === 'remember') addUserMessage(db, id, effect.text);
      else if (effect.type === 'bench') recordStop(pool, effect.account, effect, now);
      else actions.push(addPending(db, id, effect));
      if (effect.type === 'record' && effect.entry.type === 'state') {
        log.info(
          { session: id, state: effect.entry.state, account: effect.entry.account, on: event.type },
          effect.entry.reason ?? '',
        );
      }
    }
    if (session.endedAt !== null) unlockWorkspace(db, id);
    return { account: session.launch?.account ?? null, result: { state: session, accounts, actions } };
  }

  return {
    dispatch(live, event, prepare) {
      const runtime = structuredClone(live.runtime);
      const outcome = db.transaction(() => {
        prepare?.(runtime);
        const stepped =
          event && admit(pool, { owner: live.id, kind: 'session' }, (accounts) => advance(live, event, accounts));
        const state = stepped?.state ?? live.state;
        if (runtime.launch?.token !== state.launch?.token) runtime.launch = null;
        if (JSON.stringify([state, runtime]) !== JSON.stringify([live.state, live.runtime]))
          saveSession(db, { state, runtime });
        return stepped;
      });
      live.runtime = runtime;
      if (!outcome) return;
      live.state = outcome.state;
      hooks.saved(live, outcome.accounts, outcome.actions);
    },
  };
}
