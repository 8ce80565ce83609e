/** An interactive launch from a shim or from `aiq run`, and how the user goes on when it meets a limit. */

import { writeFileSync } from 'node:fs';
import type { Intent, Tier } from '@aiq/core/intent';
import { leftPct } from '@aiq/core/quota';
import { cliFor } from '@aiq/pool/clis';
import { reapLeases } from '@aiq/pool/leases';
import type { Pool } from '@aiq/pool/pool';
import { scratchOf } from '@aiq/pool/reports';
import { isOpenTo } from '@aiq/pool/routing';
import { profileOf } from '@aiq/providers/profiles';
import { type EverydayLaunch, needOf, planInteractive } from '@aiq/runner/launch';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';
import { listLeases } from '@aiq/store/leases';

/** The tiers whose own cap the account has reached. */
const cappedTiers = ({ bench, windows }: AccountRecord, now: number) =>
  [...(bench && bench.until > now ? [bench] : []), ...windows.filter((window) => leftPct(window, now) === 0)]
    .map(({ scope }) => scope)
    .filter((scope) => typeof scope === 'number');

/**
 * The tier that the settings choose, where only some accounts have reached its cap. Where all have, the launch goes
 * ahead, so that the user can choose another model in it.
 */
async function tierToSpare(pool: Pool, accounts: AccountRecord[], { args, cwd }: EverydayLaunch): Promise<Tier | null> {
  const now = Date.now();
  const capped = accounts.find((account) => cappedTiers(account, now).length > 0);
  if (!capped || !args) return null;
  const { tier } = await profileOf(capped.provider).billing(cliFor(pool, capped, pool.env), args, cwd);
  return tier !== null && accounts.some((account) => !cappedTiers(account, now).includes(tier)) ? tier : null;
}

function limitNotice(
  { id, provider }: AccountRecord,
  usable: AccountRecord[],
  viaShim: boolean,
  { permission }: Intent,
): string {
  const confined = permission === 'sandbox' ? ' --sandbox' : '';
  const forTheNight = `aiq long resume${confined} --task "Go on."`;
  const { continueArgs = [] } = profileOf(provider).everyday;
  const attended = [viaShim ? provider : `aiq run ${provider}${confined} --`, ...continueArgs].join(' ');
  const hasRoom = ({ windows }: AccountRecord) =>
    windows.every((window) => typeof window.scope === 'number' || leftPct(window, Date.now()) > 0);
  const hasOther = usable.some((other) => other.provider === provider && other.id !== id && hasRoom(other));
  // Claude Code cuts a status line at the terminal's edge.
  const ways = hasOther
    ? [`on another account: ${attended}`, `for the night: ${forTheNight}`]
    : [`as soon as there is quota: ${forTheNight}`];
  return `aiq: ${id} is at its limit. Quit, then go on\n${ways.map((way) => `- ${way}\n`).join('')}`;
}

/** As `planInteractive`. It also leaves the words that the launch's hooks show at a limit. */
export async function planEveryday(pool: Pool, launch: EverydayLaunch, pid: number, viaShim: boolean) {
  // The last launch may have ended at a limit.
  reapLeases(pool);
  const need = needOf(pool, launch, false);
  const usable = listAccounts(pool.db).filter((account) => isOpenTo(need, account));
  const tier = launch.tier ?? (launch.account ? null : await tierToSpare(pool, usable, launch));
  const plan = await planInteractive(pool, { ...launch, tier }, pid);
  const lease = listLeases(pool.db).find(({ process }) => process?.pid === pid);
  const account = usable.find(({ id }) => id === lease?.account);
  if (lease && account)
    writeFileSync(`${scratchOf(pool, lease.owner)}.notice`, limitNotice(account, usable, viaShim, launch.intent), {
      mode: 0o600,
    });
  return plan;
}
