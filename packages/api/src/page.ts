/** What the dashboard's page and its server agree on, besides the documents. */
import type { Input, OperationName } from './operations.ts';
import type { Line } from './report/conversation.ts';

/** The operations that the page may ask for. */
export const PAGE_OPERATIONS = [
  'long.start',
  'long.drain',
  'long.pause',
  'long.resume',
  'long.set',
  'long.undo',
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
  'queue.undo',
  'account.poll',
  'account.set',
] as const satisfies OperationName[];
export type PageOperation = (typeof PAGE_OPERATIONS)[number];

/** The page has no environment, so the daemon's own is used. */
export type PageInput<Name extends PageOperation> = Name extends 'long.start' ? Omit<Input<Name>, 'env'> : Input<Name>;

/** A session's conversation, from the line with this index on. */
export interface Conversation {
  from: number;
  lines: Line[];
}

export interface BrowserKey {
  id: string;
  key: string;
}

/** The server's text messages. Its binary ones are the terminal's output, and the page's are keys. */
export type TerminalMessage = { columns: number; rows: number } | { error: string };
