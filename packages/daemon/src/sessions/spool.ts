/** Reads what a launch's hooks have spooled and its transcript has gained, as signals in the order they happened. */

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Heard } from '@aiq/core/session/protocol';
import type { Signal } from '@aiq/core/signal';
import { sizeOf, statOf } from '@aiq/os/files';
import { readLines } from '@aiq/os/tail';
import type { Translator } from '@aiq/providers/provider';
import type { LaunchRuntime } from '@aiq/store/sessions';

export type Cursor = Pick<LaunchRuntime, 'eventsOffset' | 'transcript'>;

export interface Batch {
  heard: Heard[];
  cursor: Cursor;
  /** To be removed once the batch is saved, which also lets a guarded request go. */
  payloads: string[];
  paneDied: boolean;
  /** What could not be read, by kind. */
  skipped: string[];
}

/** A payload carries a tool's whole input and output, and the vendors cap those far below this. */
const LARGEST_PAYLOAD = 64 * 1024 * 1024;
/** Only the latest records say how things stand, so a longer backlog is passed over, whatever its length. */
const LARGEST_BACKLOG = 2 * 1024 * 1024;
/** File times come from a clock that lags by up to this much. */
const FILE_CLOCK_LAG_MS = 4;

interface Spooled {
  event: string;
  path: string | null;
  mail: string | null;
  at: number;
  size: number;
}

function parseIndexLine(dir: string, line: string, now: number): Spooled | null {
  const [, event, payload, mail] = /^([\w-]+) (p\.[\d.]+|-) (\S+)$/.exec(line) ?? [];
  if (!event || !payload) return null;
  const path = payload === '-' ? null : join(dir, payload);
  const stats = path === null ? undefined : statOf(path);
  return {
    event,
    path,
    mail: mail === '-' ? null : (mail ?? null),
    at: Math.min(now, stats?.mtimeMs ?? now),
    size: stats?.size ?? 0,
  };
}

/** `since` is when the launch began: transcript records from before it are another launch's. */
export function readBatch(dir: string, from: Cursor, translator: Translator, since: number): Batch {
  const batch: Batch = { heard: [], cursor: { ...from }, payloads: [], paneDied: false, skipped: [] };
  const { cursor } = batch;
  const queue: Spooled[] = [];
  let next = 0;

  function take(kind: string, at: number, translate: () => Signal[], hook?: string): void {
    try {
      for (const signal of translate()) {
        batch.heard.push({ at, signal, ...(signal.type === 'ask' && { hook }) });
        if (signal.type !== 'conversation' || signal.transcript === cursor.transcript?.path) continue;
        // The same file can be named through another account's home.
        const stats = statOf(signal.transcript);
        const old = cursor.transcript && statOf(cursor.transcript.path);
        if (stats && old && stats.ino === old.ino) continue;
        cursor.transcript = { path: signal.transcript, offset: 0 };
      }
    } catch {
      batch.skipped.push(kind);
    }
  }

  function takeHooks(until: number): void {
    if (next === queue.length) {
      cursor.eventsOffset = readLines(join(dir, 'events'), cursor.eventsOffset, (line) => {
        const spooled = parseIndexLine(dir, line, Date.now());
        if (spooled) queue.push(spooled);
        else batch.skipped.push('a line of the spool');
      });
    }
    for (let hook = queue[next]; hook && hook.at + FILE_CLOCK_LAG_MS <= until; hook = queue[++next]) {
      const { event, path, mail, at, size } = hook;
      if (event === 'pane-died') batch.paneDied = true;
      if (path !== null) batch.payloads.push(path);
      if (size > LARGEST_PAYLOAD) batch.skipped.push(`a ${event} payload`);
      else if (path !== null)
        take(
          `a ${event} payload`,
          at,
          () => translator.hook(event, JSON.parse(readFileSync(path, 'utf8')), at),
          basename(path),
        );
      for (const name of mail?.split(',') ?? []) batch.heard.push({ at, signal: { type: 'delivered', mail: name } });
    }
  }

  function takeRecord(line: string): void {
    let record: { timestamp?: string } | null;
    try {
      record = JSON.parse(line);
    } catch {
      batch.skipped.push('a transcript line');
      return;
    }
    const written = Date.parse(record?.timestamp ?? '');
    if (written < since) return;
    const at = Number.isNaN(written) ? Date.now() : Math.min(written, Date.now());
    if (!Number.isNaN(written)) takeHooks(at);
    take('a transcript line', at, () => translator.transcript(record, at));
  }

  // Hooks go in turn, since any of them may name a transcript whose records come before the next.
  for (let read: Cursor['transcript'] = null; ; ) {
    const { transcript } = cursor;
    if (transcript && transcript !== read) {
      const offset = readLines(
        transcript.path,
        Math.max(transcript.offset, sizeOf(transcript.path) - LARGEST_BACKLOG),
        takeRecord,
      );
      if (cursor.transcript === transcript) read = cursor.transcript = { ...transcript, offset };
      continue;
    }
    takeHooks(Number.NEGATIVE_INFINITY);
    const hook = queue[next];
    if (!hook) return batch;
    takeHooks(hook.at + FILE_CLOCK_LAG_MS);
  }
}
