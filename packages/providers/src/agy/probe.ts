import type { QuotaWindow } from '@aiq/core/account';
import { messageOf } from '@aiq/core/errors';
import * as v from 'valibot';
import type { Cli } from '../cli.ts';
import { parseObject } from '../loose-json.ts';
import type { Probe } from '../provider.ts';
import { runAgy } from './command.ts';
import { SIGNED_OUT } from './failure.ts';
import { paymentOf } from './settings.ts';

/** Before this a timeout exits 0, and before 1.1.11 `/usage` goes to the model and spends quota. */
const OLDEST = '1.5.0';

const Bucket = v.object({ id: v.string(), remaining_fraction: v.number(), reset_time: v.nullish(v.string()) });

const Usage = v.object({
  status: v.literal('SUCCESS'),
  num_turns: v.literal(0),
  command: v.object({ data: v.object({ groups: v.array(v.object({ buckets: v.array(Bucket) })) }) }),
});

/** Ids are `<models>-5h` or `<models>-weekly`. The CLI's default model draws on `gemini`. */
function windowOf(bucket: v.InferOutput<typeof Bucket>, observedAt: number): QuotaWindow {
  const weekly = bucket.id.endsWith('-weekly');
  const models = bucket.id.replace(/-(5h|weekly)$/, '');
  return {
    key: `${weekly ? 'weekly' : 'five_hour'}${models === 'gemini' ? '' : `:${models}`}`,
    span: weekly ? 'weekly' : 'short',
    scope: models === 'gemini' ? 'all' : 'other',
    usedPct: Math.min(100, Math.max(0, 100 - bucket.remaining_fraction * 100)),
    resetsAt: Date.parse(bucket.reset_time ?? '') || null,
    observedAt,
  };
}

/** Why this build cannot be trusted with unattended work, if it cannot. */
export async function versionProblem(cli: Cli): Promise<string | undefined> {
  const version = /\d+\.\d+\.\d+/.exec((await runAgy(cli, ['--version'])).stdout)?.[0];
  if (!version) return '`agy --version` printed no version';
  const old = version.localeCompare(OLDEST, 'en', { numeric: true }) < 0;
  return old ? `agy ${version} is older than ${OLDEST} (\`agy update\`)` : undefined;
}

async function readAccount(cli: Cli): Promise<Probe> {
  const { apiKey, credits } = paymentOf(cli.home);
  if (apiKey) return { login: 'ok', plan: 'API key', untold: true };
  const problem = await versionProblem(cli);
  if (problem) return { login: 'unknown', problem };
  const askedAt = Date.now();
  const { stdout, all } = await runAgy(cli, ['-p', '/usage', '--output-format', 'json']);
  const usage = v.safeParse(Usage, parseObject(stdout));
  if (usage.success) {
    const buckets = usage.output.command.data.groups.flatMap((group) => group.buckets);
    return {
      login: 'ok',
      readAt: askedAt,
      windows: buckets.map((bucket) => windowOf(bucket, askedAt)),
      canBill: credits,
    };
  }
  if (SIGNED_OUT.test(all)) return { login: 'signed-out', problem: 'not signed in' };
  return { login: 'unknown', problem: 'agy did not answer /usage with its quota', canBill: credits };
}

export const probe = (cli: Cli): Promise<Probe> =>
  readAccount(cli).catch((error) => ({ login: 'unknown', problem: messageOf(error) }));
