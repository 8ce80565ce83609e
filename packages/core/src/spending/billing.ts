/** Whether work on an account can cost money. No other file decides that. */

import type { Account } from '../account.ts';
import { DAY } from '../time.ts';

/**
 * How long "paid usage is off" is believed while no poll repeats it. Responses and the rule for full windows cover a
 * switch in the meantime, so an outage of the usage endpoint need not end a night.
 */
const OFF_LASTS_MS = DAY;

export type Billing = 'on' | 'off' | 'unknown';

export function billingOf({ canBill, billingAt }: Account, now: number): Billing {
  if (canBill) return 'on';
  return canBill === false && now - billingAt <= OFF_LASTS_MS ? 'off' : 'unknown';
}

/** A charge is possible, and the user has not consented. Whoever names a CLI that tells nothing has asked for it. */
export const mayBill = (account: Account, now: number): boolean =>
  !account.extraUsage && account.quota !== 'untold' && billingOf(account, now) !== 'off';

/** Whether aiq must stop the work itself, because the vendor would not stop it where the user wants. */
export const isGuarded = (account: Account, now: number): boolean => account.reservePct > 0 || mayBill(account, now);

/** A seat that is billed by credits alone. */
export const billsEveryRequest = (account: Account, now: number): boolean =>
  account.quota === 'none' && billingOf(account, now) !== 'off';

/** A reason for not using an account, with the key that overrules it. */
export const withConsentKey = (reason: string, { id }: Pick<Account, 'id'>): string =>
  `${reason} (\`extra_usage = true\` under [accounts."${id}"] allows paid usage)`;

/** Why the model may be billed on the account from its first request, unless the user consents. With paid usage off the vendor refuses it. */
export function paidModelReason(account: Account, model: string, now: number): string | null {
  const isPaid = mayBill(account, now) && account.paidModels.some((pattern) => new RegExp(pattern, 'i').test(model));
  return isPaid ? withConsentKey(`its plan may not include ${model}`, account) : null;
}

/** For where the user is asked or told, and not refused. */
export const withoutConsentKey = (reason: string): string => reason.replace(/ \(`extra_usage = true`.*/, '');
