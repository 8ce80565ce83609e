import { messageOf } from '@aiq/core/errors';
import { monthlyLimit } from '@aiq/core/quota';
import * as v from 'valibot';
import type { Cli } from '../../cli.ts';
import type { Probe } from '../../provider.ts';
import { AppServerError, type Call, listModels, withAppServer } from '../app-server.ts';
import { runCodex } from '../command.ts';
import { TIERS, tierOf } from '../models.ts';
import { creditsOf, Limit, windowsOf } from '../quota.ts';

const Account = v.object({
  account: v.nullable(v.object({ type: v.string(), email: v.nullish(v.string()), planType: v.nullish(v.string()) })),
  requiresOpenaiAuth: v.boolean(),
  userId: v.nullish(v.string()),
  workspaceRouting: v.nullish(v.object({ chatgptAccountId: v.nullish(v.string()) })),
});

const Usage = v.object({
  ordinaryUsageAllowed: v.nullish(v.boolean()),
  rateLimits: Limit,
  rateLimitsByLimitId: v.nullish(v.record(v.string(), Limit)),
});

/** What a failed call says of the login, in aiq's own words. */
function diagnose(error: unknown): Pick<Probe, 'login' | 'problem'> {
  const said = error instanceof AppServerError ? error.said : '';
  const status = /failed: (\d{3}) /.exec(said)?.[1];
  if (status === '401' || /^Your access token could not be refreshed/.test(said)) {
    return { login: 'signed-out', problem: 'the login has expired or was revoked' };
  }
  if (status) return { login: 'unknown', problem: `OpenAI answered ${status}` };
  const offline = /error sending request|routing discovery failed/.test(said);
  return { login: 'unknown', problem: offline ? 'OpenAI could not be reached' : messageOf(error) };
}

async function readQuota(call: Call): Promise<Partial<Probe>> {
  const askedAt = Date.now();
  try {
    const usage = await call('account/rateLimits/read', { excludeResetCreditDetails: true }, Usage);
    const limits = { ...usage.rateLimitsByLimitId, [usage.rateLimits.limitId ?? 'codex']: usage.rateLimits };
    const windows = Object.entries(limits).flatMap(([limitId, limit]) => windowsOf({ ...limit, limitId }, askedAt));
    // The vendor's verdict outranks its rounded figures: from here on a request is refused or paid for.
    const [fullest] = windows.filter(({ scope }) => scope === 'all').sort((a, b) => b.usedPct - a.usedPct);
    if (fullest && usage.ordinaryUsageAllowed === false) fullest.usedPct = 100;
    const limit = fullest ? null : usage.rateLimits.individualLimit;
    const monthly = limit
      ? monthlyLimit(100 - limit.remainingPercent, limit.resetsAt ? limit.resetsAt * 1000 : null, askedAt)
      : [];
    return { readAt: askedAt, windows: [...windows, ...monthly], ...creditsOf(usage.rateLimits) };
  } catch (error) {
    const found = diagnose(error);
    return found.login === 'signed-out' ? found : { problem: found.problem };
  }
}

async function readModels(call: Call): Promise<Partial<Probe>> {
  const models = (await listModels(call).catch(() => [])).map(({ model }) => model);
  const tiers = TIERS.filter((tier) => models.some((model) => tierOf(model) === tier));
  // A list with none of the known families says nothing about tiers.
  return { ...(models.length > 0 && { models }), ...(tiers.length > 0 && { tiers }) };
}

async function readAccount(cli: Cli, call: Call): Promise<Probe> {
  // Alone and first, so that an expired token is refreshed once.
  const { account, requiresOpenaiAuth, userId, workspaceRouting } = await call('account/read', {}, Account);
  if (!requiresOpenaiAuth) return { login: 'metered', problem: "Codex's config names another model provider" };
  if (!account) {
    // The app server reports a locked keyring as no login. This command tells the two apart.
    const { stderr } = await runCodex(cli, ['login', 'status']);
    return /^Error checking login status: .*keyring/m.test(stderr)
      ? { login: 'unknown', problem: 'the keyring is locked or out of reach' }
      : { login: 'signed-out', problem: 'not signed in' };
  }
  if (account.type !== 'chatgpt') return { login: 'metered', problem: 'signed in with an API key, not with ChatGPT' };
  const [quota, models] = await Promise.all([readQuota(call), readModels(call)]);
  const person = userId ?? account.email;
  return {
    login: 'ok',
    // Quota belongs to a seat: one person in one workspace.
    ...(person && { identity: `${workspaceRouting?.chatgptAccountId ?? ''}/${person}` }),
    ...(account.email && { email: account.email }),
    ...(account.planType && { plan: account.planType }),
    ...models,
    ...quota,
  };
}

export const probe = (cli: Cli): Promise<Probe> =>
  withAppServer(cli, {}, (call) => readAccount(cli, call)).catch(diagnose);
