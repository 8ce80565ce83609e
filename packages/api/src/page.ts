/** What the dashboard's page and its server agree on, besides the documents. */
import type { OperationName } from './operations.ts';

/** The operations that the page may ask for. */
export const PAGE_OPERATIONS = [
  'long.drain',
  'long.stop',
  'long.say',
  'queue.add',
  'queue.approve',
  'queue.decline',
  'queue.answer',
  'queue.pause',
  'queue.resume',
  'queue.retry',
  'queue.cancel',
] as const satisfies OperationName[];
export type PageOperation = (typeof PAGE_OPERATIONS)[number];

export interface BrowserKey {
  id: string;
  key: string;
}

/** The server's text messages. Its binary ones are the terminal's output, and the page's are keys. */
export type TerminalMessage = { columns: number; rows: number } | { error: string };
