import { join } from 'node:path';
import type { Heard } from '@aiq/core/session/protocol';
import type { Launch } from '@aiq/core/session/state';
import type { Pool } from '@aiq/pool/pool';
import { recordLimit, recordReading, recordSignOut } from '@aiq/pool/readings';
import { longSupportOf } from '@aiq/providers/registry';
import { watch } from 'chokidar';
import type { Services } from '../daemon.ts';
import type { Engine } from './engine.ts';
import { openGate } from './gate.ts';
import { type Live, launchDir } from './live.ts';
import { readBatch } from './spool.ts';

export interface Feed {
  token: string;
  /** Takes in whatever is new. */
  drain(): void;
  close(): void;
}

/** Tells the pool what the signals say about the account, and returns whether they said anything. */
function informPool(pool: Pool, account: string, heard: Heard[]): boolean {
  let said = false;
  for (const { at, signal } of heard) {
    if (signal.type === 'reading') recordReading(pool, account, signal);
    else if (signal.type === 'turn-failed' && signal.cause === 'limit') recordLimit(pool, account, signal, at);
    else if (signal.type === 'turn-failed' && signal.cause === 'signed-out') recordSignOut(pool, account);
    else continue;
    said = true;
  }
  return said;
}

/** Follows one launch's spool and transcript, and turns them into the session's events. */
export function openFeed(
  { pool, log, events }: Services,
  engine: Engine,
  live: Live,
  { token, provider, account }: Launch,
  on: { paneDied(): void; tool(): void },
): Feed {
  const dir = launchDir(pool.paths, token);
  let translator = longSupportOf(provider).translator();
  let watched: string | undefined;
  let scheduled = false;
  const gate = openGate(live.runtime.launch?.taken ?? []);

  // `raw` comes with no throttle, and the others tell of a file that did not exist yet.
  const watcher = watch(join(dir, 'events'), { ignoreInitial: false }).on('raw', schedule).on('all', schedule);
  watcher.on('error', (err) => log.warn({ err }, 'could not watch a file, so it is read at each pulse'));

  function schedule(): void {
    if (scheduled) return;
    scheduled = true;
    setImmediate(drain);
  }

  function drain(): void {
    scheduled = false;
    const runtime = live.runtime.launch;
    if (runtime?.token !== token || live.state.launch?.token !== token) return;
    const { heard, cursor, payloads, paneDied, skipped } = readBatch(
      dir,
      runtime,
      translator,
      live.state.launch.startedAt,
    );
    for (const what of new Set(skipped)) log.warn({ launch: token }, `skipped ${what} that could not be read`);
    if (
      heard.length > 0 ||
      cursor.eventsOffset !== runtime.eventsOffset ||
      cursor.transcript?.offset !== runtime.transcript?.offset
    ) {
      let informed = false;
      try {
        engine.dispatch(
          live,
          heard.length > 0 ? { type: 'heard', token, signals: heard, stillGated: gate.requests() } : null,
          (next) => {
            next.launch = { ...runtime, ...cursor, taken: [...gate.held(), ...payloads] };
            informed = informPool(pool, account, heard);
          },
        );
      } catch (err) {
        // Nothing was saved, so the batch is read again, by a translator that has not seen it.
        translator = longSupportOf(provider).translator();
        log.error({ err, launch: token }, 'could not save what the hooks reported');
        return;
      }
      gate.pass(payloads, live.state, heard);
      if (informed) events.emit('accounts', account);
    }
    const path = cursor.transcript?.path;
    if (path && path !== watched && !watcher.closed) {
      if (watched) watcher.unwatch(watched);
      watcher.add(path);
      watched = path;
    }
    if (heard.some(({ signal }) => signal.type === 'tool-start' || signal.type === 'tool-end')) on.tool();
    if (paneDied) on.paneDied();
  }

  return { token, drain, close: () => void watcher.close() };
}
