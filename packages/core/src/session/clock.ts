import { CLOCK_SET_BACK_MS } from '../time.ts';
import type { Launch } from './launch.ts';

/**
 * The launch with its past moved back with a clock that was set back. Otherwise every new signal and reading would look
 * older than the last, and count for nothing. Deadlines stay, as they follow the wall clock.
 */
export function followingClock(launch: Launch, now: number): Launch {
  const { cli, work, words, meter, pane } = launch;
  const by = Math.max(cli.heardAt, pane.lookedAt) - now;
  if (by <= CLOCK_SET_BACK_MS) return launch;
  const back = (at: number) => (at > 0 ? at - by : at);
  const allBack = <Key extends string, T extends Record<Key, number>>(table: Record<string, T>, key: Key) =>
    Object.fromEntries(Object.entries(table).map(([name, item]) => [name, { ...item, [key]: back(item[key]) }]));
  const { turn } = work;
  return {
    ...launch,
    startedAt: back(launch.startedAt),
    cli: { ...cli, heardAt: back(cli.heardAt), quitAt: 0, hookedAt: back(cli.hookedAt), recorded: null },
    work: {
      ...work,
      turn: {
        ...turn,
        ...('at' in turn && { at: back(turn.at) }),
        ...('since' in turn && { since: back(turn.since) }),
      },
      tools: allBack(work.tools, 'since'),
      editedAt: back(work.editedAt),
    },
    words: { ...words, promptedAt: back(words.promptedAt) },
    meter: {
      ...meter,
      requests: meter.requests.map(back),
      atGate: meter.atGate.map((request) => ({ ...request, at: back(request.at) })),
      windows: allBack(meter.windows, 'observedAt'),
    },
    pane: {
      ...pane,
      lookedAt: back(pane.lookedAt),
      commandSeenAt: back(pane.commandSeenAt),
      seen: null,
      attendedAt: back(pane.attendedAt),
    },
  };
}
