/** Has a finished job's changes judged by a fresh agent, which the pool admits and guards as any worker. */

import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isUserError, messageOf } from '@aiq/core/errors';
import type { Intent } from '@aiq/core/intent';
import { readOnly } from '@aiq/core/intent';
import type { Review } from '@aiq/core/job/review';
import type { ReviewBrief } from '@aiq/core/messages';
import { reviewMessage } from '@aiq/core/messages';
import { billingOf } from '@aiq/core/spending/billing';
import type { Need } from '@aiq/core/standing';
import { plainNeed } from '@aiq/core/standing';
import { cleanResult, parseResult, RESULT_SCHEMA } from '@aiq/core/task/result';
import { MINUTE, SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { identify } from '@aiq/os/process-identity';
import { release } from '@aiq/pool/leases';
import type { Poll } from '@aiq/pool/placement';
import { leaseAccount } from '@aiq/pool/placement';
import { pollAccount } from '@aiq/pool/poll';
import type { PoolAccount } from '@aiq/pool/pool';
import { requireAccount } from '@aiq/pool/pool';
import { recordStop } from '@aiq/pool/readings';
import { chargeOf, strangerOn, unattendedCli } from '@aiq/pool/vetting';
import { prepareRun, runHeadless } from '@aiq/runner/headless-run';
import { makePrivateDir } from '@aiq/store/paths';
import { redact } from '@aiq/workspace/redact';
import type { Services } from './services.ts';

/** Who may review a job, and what they are told of it. */
export interface Reviewing extends Pick<ReviewBrief, 'task' | 'laterMessages'> {
  providers: string[];
  /** The provider that did the work comes last. */
  author: string | null;
  allowed: string[] | null;
  intent: Intent;
  /** The queue would ask the user before a run on any other account. */
  onlyWherePaidUsageIsOff: boolean;
}

interface Order extends Reviewing, ReviewBrief {
  owner: string;
  workspace: string;
  env: Env;
  signal: AbortSignal;
}

/** For all tries together, the wait for a free worker included. */
const REVIEW_MS = 20 * MINUTE;
/** Runs that may fail, each on another account. */
const MOST_RUNS = 3;
const MOST_OUTPUT_BYTES = 64 * 1024 ** 2;

/** Why the account may not run the review, if that is so. */
async function objectionTo({ pool }: Services, order: Order, { id }: PoolAccount, poll: Poll): Promise<string | null> {
  const { intent, workspace: cwd, env, onlyWherePaidUsageIsOff } = order;
  if (onlyWherePaidUsageIsOff) await poll(id, Date.now() - pool.policy.staleAfterMs);
  const stranger = await strangerOn(pool, requireAccount(pool, id), poll);
  const account = requireAccount(pool, id);
  if (onlyWherePaidUsageIsOff && billingOf(account, Date.now()) !== 'off') return 'a run there would need approval';
  return (
    stranger ?? (await chargeOf(pool, account, unattendedCli(pool, account, env), { args: [], intent, cwd })).reason
  );
}

/** Throws if the run gives no verdict. */
async function runOn(
  { pool }: Services,
  order: Order,
  account: PoolAccount,
  need: Need,
  poll: Poll,
  timeoutMs: number,
): Promise<Review> {
  const { owner, workspace: cwd, env, intent, signal } = order;
  const dir = mkdtempSync(join(makePrivateDir(pool.paths.scratch), 'review-'));
  try {
    const request = {
      env,
      cwd,
      tools: order.providers,
      dir,
      intent,
      check: null,
      prompt: reviewMessage(order),
      schema: RESULT_SCHEMA,
      conversation: null,
    };
    const run = await prepareRun(pool, { tool: account.provider, account: account.id }, request);
    let stopped: string | undefined;
    const { answer, failure, cut } = await runHeadless(pool, run, {
      guard: {
        account: account.id,
        load: need,
        mayPay: false,
        poll,
        stop({ why, bench }) {
          stopped = why;
          if (bench) recordStop(pool, account.id, bench, Date.now());
        },
      },
      token: `review-${owner}`,
      cwd,
      timeoutMs,
      mostBytes: MOST_OUTPUT_BYTES,
      signal,
      started() {},
      hear() {},
    });
    const parsed =
      answer === null
        ? { problem: stopped ?? (cut ? 'it took too long' : (failure?.detail ?? 'it failed')) }
        : parseResult(answer);
    if ('problem' in parsed) throw new Error(parsed.problem);
    const { status, summary } = await cleanResult(parsed.result, redact);
    return status === 'complete'
      ? { verdict: 'accepted', account: account.id }
      : { verdict: 'findings', account: account.id, findings: summary };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Never rejects. */
export async function review(services: Services, given: Order): Promise<Review> {
  const { pool, events } = services;
  const order = { ...given, intent: readOnly(given.intent) };
  const { owner, author, allowed, intent, env, signal } = order;
  const providers = order.providers.toSorted((a, b) => Number(a === author) - Number(b === author));
  const need = plainNeed(providers, { ordered: true, allowed, tier: intent.tier });
  const claim = { owner: `review-${owner}`, kind: 'worker', process: identify(process.pid) ?? undefined } as const;
  const poll: Poll = (id, since) => pollAccount(pool, id, env, since, true);
  const deadline = Date.now() + REVIEW_MS;
  let why = 'no account had room for it in time';
  for (let runs = 0; runs < MOST_RUNS && Date.now() < deadline && !signal.aborted; ) {
    let account: PoolAccount | undefined;
    try {
      account = await leaseAccount(pool, { claim, need, only: null, habits: [], waitUntil: null, poll });
      const objection = await objectionTo(services, order, account, poll);
      if (objection) throw new Error(objection);
      runs++;
      return await runOn(services, order, account, need, poll, deadline - Date.now());
    } catch (error) {
      const reason = (await redact(messageOf(error))).replace(/\.$/, '');
      if (account) {
        need.obstacles[account.id] = { kind: 'ruled-out', reason };
        why = `it could not run on ${account.id} (${reason})`;
      } else if (isUserError(error) && error.token === 'at-worker-cap') await sleep(SECOND);
      else
        return {
          verdict: 'not-run',
          why: Object.keys(need.obstacles).length > 0 ? why : `no account could take it (${reason})`,
        };
    } finally {
      release(pool, claim.owner);
      if (account) events.emit('accounts');
    }
  }
  return { verdict: 'not-run', why };
}
