import type { Overview } from '@aiq/api/documents/overview';
import { messageOf } from '@aiq/core/errors';
import { backoff, SECOND } from '@aiq/core/time';
import { useEffect, useRef, useState } from 'preact/hooks';
import { DaemonDown, fetchKey, openSocket, request, SignedOut, signIn } from './api.ts';
import { learnFolders } from './folders.ts';
import { shared } from './shared.ts';
import { setZone } from './zone.ts';

export type Connection =
  | { kind: 'loading' }
  | { kind: 'signed-out'; spentLink: boolean }
  | { kind: 'live'; overview: Overview }
  /** With what the page last knew. */
  | { kind: 'down'; overview: Overview | null };

/** Between tries while the daemon is down. A refused connection on loopback costs next to nothing. */
const LONGEST_PAUSE_MS = 2 * SECOND;

/** Counts the times that the page has reached the daemon. */
export const connections = shared(0);

/** Takes a sign-in link's code out of the address, and so out of the browser's history. */
function takeCode(): string | undefined {
  const code = /^#code=(.*)$/.exec(location.hash)?.[1];
  if (code !== undefined) history.replaceState(null, '', '/');
  return code;
}

/** The daemon sends something every two seconds. */
const FROZEN_MS = 8 * SECOND;

/** Passes on each new overview, until the daemon goes away or falls silent. */
function listen(onOverview: (overview: Overview) => void): Promise<void> {
  const socket = openSocket('live');
  let silence: ReturnType<typeof setTimeout>;
  return new Promise<void>((resolve) => {
    socket.onclose = () => resolve();
    silence = setTimeout(resolve, FROZEN_MS);
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(resolve, FROZEN_MS);
      if (data) onOverview(JSON.parse(data));
    };
  }).finally(() => {
    clearTimeout(silence);
    socket.close();
  });
}

/** Follows the daemon through its restarts, until the browser turns out to be signed out. */
async function follow(report: (connection: Connection) => void): Promise<void> {
  let code = takeCode();
  let spentLink = false;
  let overview: Overview | null = null;
  function show(news: Overview): void {
    overview = news;
    setZone(news.zone);
    learnFolders([...news.sessions, ...news.tasks]);
    report({ kind: 'live', overview });
  }
  for (let failures = 0; ; failures++) {
    try {
      if (code !== undefined) spentLink = !(await signIn(code));
      code = undefined;
      await fetchKey();
      show(await request<Overview>('overview'));
      connections.set(connections.get() + 1);
      await listen((news) => {
        failures = 0;
        show(news);
      });
      report({ kind: 'down', overview });
    } catch (error) {
      if (error instanceof SignedOut) return report({ kind: 'signed-out', spentLink });
      report({ kind: 'down', overview });
    }
    await new Promise((resolve) => setTimeout(resolve, backoff(failures, 100, LONGEST_PAUSE_MS)));
  }
}

export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({ kind: 'loading' });
  // A link that is pasted into an open tab changes only the fragment.
  useState(() => {
    addEventListener('hashchange', () => location.hash.startsWith('#code=') && location.reload());
    void follow(setConnection);
  });
  return connection;
}

export interface Resource<T> {
  value?: T;
  error?: string;
}

/** A page that asks again and again keeps the daemon busy for a tenth of the time at most. */
const REST_PER_WORK = 10;

/**
 * Fetches `path`, and again whenever `version` changes or the daemon is back. With `everyMs` it also asks that often,
 * for what changes with no event. There is one request at a time, and the last value stays in view meanwhile.
 */
export function useResource<T>(path: string, version: unknown, everyMs?: number): Resource<T> {
  const [state, setState] = useState<Resource<T> & { path?: string }>({});
  const refresh = useRef(() => {});
  useEffect(() => {
    let [wanted, loading, outdated] = [true, false, false];
    let timer: ReturnType<typeof setTimeout> | undefined;
    function loadAfter(ms: number): void {
      timer = setTimeout(() => (document.hidden ? loadAfter(SECOND) : load()), ms);
    }
    async function load(): Promise<void> {
      outdated = loading;
      if (loading) return;
      loading = true;
      clearTimeout(timer);
      const began = performance.now();
      let pause = everyMs;
      try {
        const value = await request<T>(path);
        if (wanted) setState({ path, value });
      } catch (error) {
        if (wanted) setState((last) => ({ ...(last.path === path && last), path, error: messageOf(error) }));
        if (error instanceof DaemonDown) pause = LONGEST_PAUSE_MS;
      }
      loading = false;
      if (wanted && outdated) void load();
      else if (wanted && pause) loadAfter(Math.max(pause, REST_PER_WORK * (performance.now() - began)));
    }
    refresh.current = load;
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, everyMs]);
  useEffect(() => {
    refresh.current();
  }, [path, everyMs, version, connections.use()]);
  return state.path === path ? state : {};
}
