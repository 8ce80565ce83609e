import { failureOf, perform } from '../api/operations.ts';
import type { Daemon } from '../daemon.ts';
import { runTool } from '../os/tool.ts';
import { toolNames } from '../queue/new-task.ts';
import { sessionReport } from '../report/session-report.ts';

/** What the daemon's bundle lends to the site's, so that the operations and the large libraries are loaded only once. */
export const siteParts = (daemon: Daemon) => ({
  daemon,
  perform: (name: string, input: unknown) => perform(daemon, name, input),
  failureOf: (error: unknown) => failureOf(daemon, error),
  report: (id: string) => sessionReport(daemon.pool, id, daemon.userEnv),
  toolNames: () => toolNames(daemon.pool),
  runTool,
});

export type SiteParts = ReturnType<typeof siteParts>;
