import type { conversationReader } from '@aiq/api/report/conversation';
import type { sessionDiff, sessionReport } from '@aiq/api/report/session-report';
import type { runTool } from '@aiq/os/tool';
import type { redactDocument } from '@aiq/workspace/redact-document';
import type { Operations } from '../operations.ts';
import type { Services } from '../runtime/services.ts';

/** What the daemon's bundle lends to the site's, so that the operations and the large libraries are loaded only once. */
export interface SiteParts {
  services: Services;
  operations: Operations;
  /** The tmux executable, if the session has a pane. */
  tmuxOf(session: string): string | undefined;
  report: typeof sessionReport;
  diff: typeof sessionDiff;
  conversationReader: typeof conversationReader;
  redact: typeof redactDocument;
  runTool: typeof runTool;
}
