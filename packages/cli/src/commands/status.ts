import { rank } from '@aiq/core/planner';
import { leftPct, windowName } from '@aiq/core/quota';
import { plainNeed } from '@aiq/core/standing';
import { poolAccounts } from '@aiq/pool/pool';
import { PROFILES } from '@aiq/providers/profiles';
import { env, open } from '../context.ts';
import { print, printJson } from '../output.ts';
import { table } from '../table.ts';

export async function status({ json, refresh }: { json?: boolean; refresh?: boolean }): Promise<void> {
  const pool = open();
  if (refresh) await (await import('@aiq/pool/poll')).pollAccounts(pool, poolAccounts(pool), env);
  const now = Date.now();
  const standings = rank(poolAccounts(pool), plainNeed(PROFILES.map(({ name }) => name)), pool.policy, now);
  if (json) {
    printJson({ accounts: standings.map(({ account: { id, windows } }) => ({ id, windows })) });
    return;
  }
  const quota = ({ account }: (typeof standings)[number]) =>
    account.windows.map((window) => `${windowName(window)} ${leftPct(window, now)}% left`);
  print(...table(standings.map((standing) => [standing.account.id, ...quota(standing), standing.reason ?? ''])));
}
