/** Steps sessions against the world as the daemon knows it. */

import type { Action, Entry, SessionEvent } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import { step } from '@aiq/core/session/step';
import type { Obstacle } from '@aiq/core/standing';
import type { PoolAccount } from '@aiq/pool/pool';
import { recordStop, recordUnread } from '@aiq/pool/readings';
import { PROVIDERS } from '@aiq/providers/registry';
import { addUserMessage } from '@aiq/store/history';
import type { Pending } from '@aiq/store/outbox';
import type { SessionRuntime } from '@aiq/store/sessions';
import { saveSession } from '@aiq/store/sessions';
import { noteFacts } from '@aiq/workspace/notes';
import { occupantOf } from '@aiq/workspace/occupancy';
import type { Decision } from '../runtime/commit.ts';
import { commit } from '../runtime/commit.ts';
import type { Services } from '../runtime/services.ts';
import { rememberOnly } from './handoff.ts';
import type { Live } from './live.ts';
import { allowedFor } from './live.ts';

export interface Engine {
  /**
   * `prepare` runs first, in the same transaction, and may change the copy of the runtime that it gets. With no event,
   * only that is saved. If anything throws, nothing has changed.
   */
  dispatch(live: Live, event: SessionEvent | null, prepare?: (runtime: SessionRuntime) => void): void;
}

export interface EngineHooks {
  obstacles(live: Live): Record<string, Obstacle>;
  /** Called after each step. It must not throw. */
  saved(live: Live, accounts: PoolAccount[], actions: Pending<Action>[]): void;
}

const TRAITS = Object.fromEntries(PROVIDERS.flatMap(({ name, long }) => (long ? [[name, long.traits]] : [])));

export function createEngine({ pool, log, events }: Services, hooks: EngineHooks): Engine {
  const { db } = pool;

  function decide(live: Live, event: SessionEvent, accounts: PoolAccount[], now: number): Decision<Session, Action> {
    const { id, state } = live;
    const occupant = occupantOf(db, state.workspace, id)?.owner ?? null;
    const { session, effects } = step(state, event, {
      occupant,
      now,
      policy: pool.policy,
      accounts,
      allowed: allowedFor(pool.config, live),
      obstacles: hooks.obstacles(live),
      traits: TRAITS,
      userPresent: live.userPresent ?? false,
      note: state.launch && noteFacts(state.workspace, state.launch.token),
    });
    const history: Entry[] = [];
    const actions: Action[] = [];
    for (const effect of effects) {
      if (effect.type === 'record') history.push(effect.entry);
      else if (effect.type === 'remember') addUserMessage(db, id, effect.text);
      else if (effect.type === 'forget') rememberOnly(db, id, effect.conversation);
      else if (effect.type === 'bench') recordStop(pool, effect.account, effect, now);
      else if (effect.type === 'unread') recordUnread(pool, effect.account, effect.pct);
      else actions.push(effect);
    }
    for (const entry of history) {
      if (entry.type === 'state')
        log.info({ session: id, state: entry.state, account: entry.account, on: event.type }, entry.reason ?? '');
    }
    const isOver = session.endedAt !== null || session.verdict.halt?.kind === 'done';
    const workspace = isOver || occupant ? null : session.workspace;
    return { state: session, account: session.launch?.account ?? null, workspace, history, actions };
  }

  return {
    dispatch(live, event, prepare) {
      const runtime = structuredClone(live.runtime);
      const outcome = db.transaction(() => {
        prepare?.(runtime);
        const claim = { owner: live.id, kind: 'session' } as const;
        const stepped = event && commit({ pool, events }, claim, (accounts, now) => decide(live, event, accounts, now));
        const state = stepped?.state ?? live.state;
        if (runtime.launch?.token !== state.launch?.token) {
          runtime.transcript = runtime.launch?.transcript ?? runtime.transcript;
          runtime.launch = null;
        }
        if (JSON.stringify([state, runtime]) !== JSON.stringify([live.state, live.runtime]))
          saveSession(db, { state, runtime });
        return stepped;
      });
      live.runtime = runtime;
      if (!outcome) return;
      live.state = outcome.state;
      hooks.saved(live, outcome.accounts, outcome.pending);
    },
  };
}
