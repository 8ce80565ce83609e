import type { Ask } from '../../signal.ts';
import type { Launch, OpenAsk } from '../launch.ts';

export function openAsk(launch: Launch, ask: Ask, hook: string, askedAt: number): void {
  launch.asks = [...launch.asks, { ...ask, hook, askedAt, reply: null }];
}

export function replyTo(launch: Launch, { hook }: OpenAsk, reply: string): void {
  launch.asks = launch.asks.map((ask) => (ask.hook === hook ? { ...ask, reply } : ask));
}

/** Their hooks give way with no reply. */
export function closeAsks(launch: Launch, which: (ask: OpenAsk) => boolean): void {
  launch.asks = launch.asks.filter((ask) => !which(ask));
}
