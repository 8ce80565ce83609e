import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { waitingAsks } from '@aiq/core/session/asks';
import type { Launch } from '@aiq/core/session/launch';
import { isHeldBack } from '@aiq/core/session/launch';
import { recordSignal } from '@aiq/pool/readings';
import { takeReportsOn } from '@aiq/pool/reports';
import { longSupportOf } from '@aiq/providers/registry';
import { watch } from 'chokidar';
import type { Services } from '../runtime/services.ts';
import type { Engine } from './engine.ts';
import { type Live, launchDir } from './live.ts';
import { readBatch } from './spool.ts';

export interface Feed {
  token: string;
  /** Takes in whatever is new. */
  drain(): void;
  close(): void;
}

/** Removes the payloads that have been taken in, which lets their hooks go on, unless a request or an ask has yet to be judged. */
export function letThrough({ state: { launch }, runtime }: Live): void {
  if (launch && launch.meter.atGate.length > 0 && !isHeldBack(launch)) return;
  const asking = launch ? waitingAsks(launch).map(({ hook }) => hook) : [];
  for (const path of runtime.launch?.taken ?? []) if (!asking.includes(basename(path))) rmSync(path, { force: true });
}

/** Follows one launch's spool and transcript, and turns them into the session's events. */
export function openFeed(
  { pool, log, events, retries }: Services,
  engine: Engine,
  live: Live,
  { token, provider, account }: Launch,
  on: { paneDied(): void; tool(): void },
): Feed {
  const dir = launchDir(pool.paths, token);
  let translator = longSupportOf(provider).translator();
  let watched: string | undefined;
  let scheduled = false;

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
    retries.attempt(`take in the reports of launch ${token}`, takeIn);
  }

  function takeIn(): void {
    const runtime = live.runtime.launch;
    if (runtime?.token !== token || live.state.launch?.token !== token) return;
    if (!existsSync(join(dir, 'events')) && !live.state.launch.ending)
      engine.dispatch(live, { type: 'cut-off', token });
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
        engine.dispatch(live, heard.length > 0 ? { type: 'heard', token, signals: heard } : null, (next) => {
          next.launch = {
            ...runtime,
            ...cursor,
            taken: [...runtime.taken.filter((path) => existsSync(path)), ...payloads],
          };
          if (live.state.launch?.meter.guarded) takeReportsOn(pool, account);
          informed = heard.filter(({ signal, at }) => recordSignal(pool, account, signal, at)).length > 0;
        });
      } catch (err) {
        // Nothing was saved, so the batch is read again, by a translator that has not seen it.
        translator = longSupportOf(provider).translator();
        throw err;
      }
      letThrough(live);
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
