import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import { withAppServer } from '../app-server.ts';

const Goal = v.object({ goal: v.nullish(v.object({ status: v.string() })) });

/** A look into Codex's own database, which spares nearly every move the start of an app server. */
function mayHaveStoppedGoal(sqliteHome: string, conversation: string): boolean {
  try {
    const files = readdirSync(sqliteHome).filter((name) => /^goals_\d+\.sqlite$/.test(name));
    return files.some((name) => {
      const db = new Database(join(sqliteHome, name), { readonly: true, timeout: 0 });
      try {
        const query = db.prepare("SELECT 1 FROM thread_goals WHERE thread_id = ? AND status = 'usage_limited'");
        return query.get(conversation) !== undefined;
      } finally {
        db.close();
      }
    });
  } catch {
    // Busy, or laid out anew by a later Codex: the app server knows.
    return true;
  }
}

/** A goal that a limit stopped stays stopped through a resume. One that the user paused is left alone. */
export async function reviveGoal(cli: Cli, threadId: string, sqliteHome: string | undefined): Promise<void> {
  if (!mayHaveStoppedGoal(sqliteHome ?? cli.env.CODEX_SQLITE_HOME ?? cli.home.dir, threadId)) return;
  await withAppServer(cli, {}, async (call) => {
    const { goal } = await call('thread/goal/get', { threadId }, Goal);
    if (goal?.status === 'usageLimited') await call('thread/goal/set', { threadId, status: 'active' }, Goal);
  });
}
