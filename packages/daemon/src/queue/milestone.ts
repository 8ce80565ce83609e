/** Runs one milestone, from its prompt to its validated result. */

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isUserError, messageOf } from '@aiq/core/errors';
import type { SpendingStop } from '@aiq/core/spending/verdict';
import { plainNeed } from '@aiq/core/standing';
import { milestonePrompt } from '@aiq/core/task/prompt';
import type { MilestoneEnd, TaskEvent } from '@aiq/core/task/protocol';
import { cleanResult, parseResult, RESULT_SCHEMA } from '@aiq/core/task/result';
import type { Milestone, Task } from '@aiq/core/task/state';
import { MINUTE, SECOND } from '@aiq/core/time';
import type { Grace } from '@aiq/os/end-processes';
import { endFamily } from '@aiq/os/end-processes';
import type { Env } from '@aiq/os/env';
import { pollAccount } from '@aiq/pool/poll';
import type { Pool } from '@aiq/pool/pool';
import { recordStop } from '@aiq/pool/readings';
import type { RunOutput } from '@aiq/providers/headless';
import { isProvider } from '@aiq/runner/custom-tool';
import { prepareRun, runHeadless } from '@aiq/runner/headless-run';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { makePrivateDir, type Paths } from '@aiq/store/paths';
import { taskDir } from '@aiq/store/task-files';
import { redact } from '@aiq/workspace/redact';
import type { Services } from '../runtime/services.ts';
import type { TaskLog } from './task-log.ts';

/** How the queue follows and stops a running milestone. */
export interface RunControls {
  signal: AbortSignal;
  /** For its commands, once `signal` has stopped the agent. */
  grace: Grace;
  tell(event: TaskEvent): void;
}

interface MilestoneJob extends RunControls {
  task: Task;
  run: Milestone;
  /** The run keeps the config that it was admitted and approved under. Only the guard follows changes. */
  admitted: Pool;
  goal: string;
  env: Env;
  /** The path of the checkpoint. The item of a batch has it only in its prompt. */
  checkpoint: string | null;
  log: TaskLog;
}

const runDir = (paths: Paths, id: string): string => join(taskDir(paths, id), 'run');
const tokenOf = ({ id }: Task, { n }: Milestone): string => `task-${id}-${n}`;

/** What every run of the task has in common. */
export const runRequestOf = ({ ordered: named, workspace, intent, until, tools }: Task) => ({
  tools,
  cwd: workspace,
  intent,
  check: until,
  named,
  schema: RESULT_SCHEMA,
});

function forgetRun(pool: Pool, id: string): void {
  rmSync(runDir(pool.paths, id), { recursive: true, force: true });
  writeMeta(pool.db, `task-process:${id}`, undefined);
}

/** Ends what is left of a milestone that an earlier daemon started. */
export async function clearUpAfter(pool: Pool, task: Task, run: Milestone): Promise<MilestoneEnd> {
  const root = readMeta(pool.db, `task-process:${task.id}`) ?? null;
  await endFamily({ root, token: tokenOf(task, run), startedAt: run.startedAt });
  forgetRun(pool, task.id);
  return { kind: 'interrupted' };
}

async function attempt({ pool: livePool, events }: Services, job: MilestoneJob): Promise<MilestoneEnd> {
  const pool = job.admitted;
  const { task, run, log, signal, grace, tell } = job;
  const { milestone_timeout_seconds: seconds, max_output_mb: megabytes } = pool.config.queue;
  const prompt = milestonePrompt(task, job.goal, job.checkpoint, Math.ceil((seconds * SECOND) / MINUTE));
  const dir = makePrivateDir(runDir(pool.paths, task.id));
  const request = { ...runRequestOf(task), env: job.env, dir, prompt, conversation: run.resumes };
  const prepared = await prepareRun(pool, run, request);
  if (signal.aborted) return { kind: 'stopped' };

  let model: string | undefined;
  let barredBy: string | undefined;
  function hear({ signals = [], log: text }: RunOutput): void {
    if (text !== undefined) log.write(text);
    const calls = signals.flatMap((heard) => (heard.type === 'called' ? { key: heard.key, words: heard.words } : []));
    const denied = signals.flatMap((heard) => (heard.type === 'denied' ? heard.what : []));
    for (const heard of task.intent.permission === 'sandbox' ? signals : []) {
      if (heard.type !== 'confined') continue;
      log.write(`The sandbox refused ${heard.about}. ${heard.remedy}`);
      denied.push(heard.about);
    }
    if (calls.length + denied.length > 0) tell({ type: 'worked', calls, denied, points: 0 });
    for (const heard of signals) {
      if (heard.type === 'conversation') tell({ type: 'conversation', id: heard.id });
      else if (heard.type === 'reading') events.emit('accounts', run.account);
      else if (heard.type === 'model' && heard.agent === null && heard.name !== model) {
        model = heard.name;
        tell({ type: 'model', name: heard.name, tier: heard.tier });
      }
    }
  }
  const guard = {
    account: run.account,
    load: plainNeed([run.tool], {
      tier: task.intent.tier,
      usualTiers: task.tiers,
      blindApproved: run.approved === 'unknown',
    }),
    mayPay: run.approved === 'overflow' || run.approved === 'metered',
    poll: (id: string, since: number) => pollAccount(livePool, id, job.env, since, true),
    spent: (points: number) => tell({ type: 'worked', calls: [], denied: [], points }),
    stop({ why, bench, obstacle }: SpendingStop) {
      barredBy = obstacle;
      log.write(`aiq stopped the agent: ${why}.`);
      // Or the next milestone would start there at once, and be stopped in the same way.
      if (bench) recordStop(livePool, run.account, bench, Date.now());
      tell({ type: 'guarded' });
    },
  };

  const { answer, failure, ...exit } = await runHeadless(livePool, prepared, {
    guard: isProvider(run.tool) ? guard : null,
    token: tokenOf(task, run),
    cwd: task.workspace,
    timeoutMs: seconds * SECOND,
    mostBytes: megabytes * 1024 * 1024,
    signal,
    grace,
    started: (root) => writeMeta(pool.db, `task-process:${task.id}`, root),
    hear,
  });

  const overrun = (detail: string): MilestoneEnd => ({ kind: 'failed', cause: 'overrun', detail });
  if (exit.cut === 'output') return overrun(`it printed more than ${megabytes} MB (queue.max_output_mb)`);
  if (exit.cut === 'time')
    return overrun(`it ran past its time limit of ${seconds} s (queue.milestone_timeout_seconds)`);
  const parsed = answer === null ? null : parseResult(answer);
  if (parsed && 'result' in parsed) return { kind: 'result', result: await cleanResult(parsed.result, redact) };
  if (barredBy) return { kind: 'failed', cause: 'refused', detail: `${run.account} was stopped: ${barredBy}` };
  if (exit.cut) return { kind: 'stopped' };
  if (parsed) return { kind: 'failed', cause: 'malformed', detail: parsed.problem };
  const died = exit.code === null ? `${run.tool} was killed` : `${run.tool} exited with ${exit.code}`;
  return { kind: 'failed', cause: failure?.cause ?? 'other', detail: failure?.detail ?? died };
}

/** Returns once none of the milestone's processes is left. */
export async function runMilestone(services: Services, job: MilestoneJob): Promise<MilestoneEnd> {
  try {
    return await attempt(services, job);
  } catch (error) {
    return {
      kind: 'failed',
      cause: isUserError(error) ? 'refused' : 'other',
      detail: messageOf(error).replace(/\.$/, ''),
    };
  } finally {
    forgetRun(services.pool, job.task.id);
  }
}
