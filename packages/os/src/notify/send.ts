import { basename } from 'node:path';
import pRetry from 'p-retry';
import type { Env } from '../env.ts';
import { expandHome } from '../env.ts';
import { findExecutable } from '../files.ts';
import { escapeMarkup } from '../markup.ts';
import { runTool } from '../tool.ts';
import { PermanentFailure, request } from './http.ts';

export type Notification = { event: string; workspace: string | null; account: string | null; message: string };

export type Channel = {
  name: string;
  /** What to do if a notification that was sent does not show. */
  ifUnseen?: string;
  /** One attempt, bounded in time. */
  send(n: Notification): Promise<void>;
};

/** Pauses that double from a second up to two minutes: about ten minutes in all, which outlasts a router's restart. */
const RETRY = { retries: 11, minTimeout: 1000, maxTimeout: 120_000 };
/** At three bytes a character this stays within the 4,096 bytes that ntfy takes as a message. */
const MAX_MESSAGE_LENGTH = 1000;

const titleOf = (n: Notification): string => `aiq: ${n.event}${n.workspace ? ` in ${basename(n.workspace)}` : ''}`;
const bodyOf = (n: Notification): string => n.message.slice(0, MAX_MESSAGE_LENGTH).replaceAll('\0', '');

function programChannel(name: string, env: Env, argv: (n: Notification) => string[]): Channel {
  return {
    name,
    async send(n) {
      const { event, workspace, account, message } = n;
      const input = `${JSON.stringify({ event, workspace, account, message })}\n`;
      const { failure } = await runTool(argv(n), env, { input });
      if (failure) throw new Error(`the ${name} notification failed: ${failure}`);
    },
  };
}

function desktopChannel(env: Env, platform: NodeJS.Platform): Channel | null {
  if (platform === 'darwin') {
    const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
    const flags = script.flatMap((line) => ['-e', line]);
    return {
      ...programChannel('desktop', env, (n) => ['osascript', ...flags, titleOf(n), bodyOf(n)]),
      ifUnseen: 'If it did not show, allow Script Editor in System Settings > Notifications.',
    };
  }
  // A login over ssh has a session bus too, with nobody in front of it.
  const hasDesktop = env.DISPLAY || env.WAYLAND_DISPLAY || (env.DBUS_SESSION_BUS_ADDRESS && !env.SSH_CONNECTION);
  const program = hasDesktop && findExecutable('notify-send', env);
  if (!program) return null;
  // notify-send expands backslash escapes in the body.
  const body = (n: Notification): string => escapeMarkup(bodyOf(n)).replaceAll('\\', '\\\\');
  return programChannel('desktop', env, (n) => [program, '--app-name=aiq', '--', titleOf(n), body(n)]);
}

/** Slack-style webhooks show `text`. ntfy (2.10 and later) picks `title` and `message` out as the headers tell it. */
function urlChannel(url: string): Channel {
  const headers = {
    'content-type': 'application/json',
    'x-template': 'yes',
    'x-title': '{{.title}}',
    'x-message': '{{.message}}',
  };
  return {
    name: 'url',
    send(n) {
      const [title, message] = [titleOf(n), bodyOf(n)];
      const text = escapeMarkup(`${title}\n${message}`);
      const body = JSON.stringify({ text, title, message, event: n.event, workspace: n.workspace, account: n.account });
      return request(url, { method: 'POST', headers, body });
    },
  };
}

/** The ways in which the user can be reached with these settings on this machine. */
export function channels(
  settings: { command: string[]; url: string; desktop: boolean },
  env: Env,
  platform = process.platform,
): Channel[] {
  return [
    settings.desktop ? desktopChannel(env, platform) : null,
    settings.command.length > 0
      ? programChannel('command', env, () =>
          settings.command.map((word) => (word.startsWith('~/') ? expandHome(word, env) : word)),
        )
      : null,
    settings.url ? urlChannel(settings.url) : null,
  ].filter((channel) => channel !== null);
}

/** Sends until it works. Rejects with the last failure, or when `signal` ends the retries. */
export function deliver(channel: Channel, n: Notification, signal?: AbortSignal): Promise<void> {
  const shouldRetry = ({ error }: { error: Error }): boolean => !(error instanceof PermanentFailure);
  return pRetry(() => channel.send(n), { ...RETRY, signal, shouldRetry });
}

/** One GET, which is what outside monitors expect. The next beat is its retry. */
export const pingHeartbeat = (url: string): Promise<void> => request(url, { method: 'GET' });
