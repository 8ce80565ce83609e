/** Runs one milestone, from its prompt to its validated result. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isUserError, messageOf } from '@aiq/core/errors';
import type { Signal } from '@aiq/core/signal';
import { milestonePrompt } from '@aiq/core/task/prompt';
import type { Ending, TaskEvent } from '@aiq/core/task/protocol';
import { cleanResult, parseResult } from '@aiq/core/task/result';
import type { Milestone, Task } from '@aiq/core/task/state';
import { MINUTE, SECOND } from '@aiq/core/time';
import { deeper } from '@aiq/pool/launch';
import type { ProcessId } from '@aiq/pool/process-identity';
import { recordLimit, recordReading, recordSignOut } from '@aiq/pool/readings';
import type { Heard } from '@aiq/providers/headless';
import type { Env } from '@aiq/providers/provider';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { makePrivateDir, type Paths } from '@aiq/store/paths';
import type { Services } from '../daemon.ts';
import { LAUNCH_VARIABLE } from '../environment.ts';
import { redact } from '../redact.ts';
import { endAgent, runAgent } from './agent-process.ts';
import { taskDir } from './files.ts';
import { prepareRun } from './prepare.ts';
import type { TaskLog } from './task-log.ts';

/** Well under the time that a model takes to answer. */
const GLANCE_MS = 100;

/** The queue's hold on a running milestone. */
export interface Reins {
  signal: AbortSignal;
  /** Once `signal` has stopped the agent, its commands may run until then. */
  graceUntil(): number;
  tell(event: TaskEvent): void;
}

interface MilestoneJob extends Reins {
  task: Task;
  run: Milestone;
  goal: string;
  env: Env;
  /** The path of the checkpoint. */
  checkpoint: string;
  log: TaskLog;
}

const runDir = (paths: Paths, id: string): string => join(taskDir(paths, id), 'run');
const processKey = (id: string): string => `task-process:${id}`;
const tokenOf = ({ id }: Task, { n }: Milestone): string => `task-${id}-${n}`;

function forgetRun({ pool }: Services, id: string): void {
  rmSync(runDir(pool.paths, id), { recursive: true, force: true });
  writeMeta(pool.db, processKey(id), undefined);
}

/** Ends what is left of a milestone that an earlier daemon started. */
export async function clearUpAfter(services: Services, task: Task, run: Milestone): Promise<void> {
  const process = readMeta<ProcessId | null>(services.pool.db, processKey(task.id)) ?? null;
  const agent = { token: tokenOf(task, run), startedAt: run.startedAt, process };
  await endAgent(services, agent);
  await endAgent(services, agent);
  forgetRun(services, task.id);
}

type Failed = Extract<Signal, { type: 'turn-failed' }>;

/** Tells the pool what a failure says about the account. */
function blame({ pool, events }: Services, { run, tell }: MilestoneJob, failure: Failed): void {
  if (failure.cause === 'signed-out') recordSignOut(pool, run.account);
  else if (failure.cause === 'limit') {
    // A bench for one model must bind the task that earned it, also where the task names no model.
    if (typeof failure.scope === 'number') tell({ type: 'tier', tier: failure.scope });
    recordLimit(pool, run.account, failure, Date.now());
  } else return;
  events.emit('accounts', run.account);
}

async function attempt(services: Services, job: MilestoneJob): Promise<Ending> {
  const { pool, events } = services;
  const { task, run, log, signal, graceUntil, tell } = job;
  const { milestone_timeout_seconds: seconds, max_output_mb: megabytes } = pool.config.queue;
  const prompt = milestonePrompt(task, job.goal, job.checkpoint, Math.ceil((seconds * SECOND) / MINUTE));
  const dir = makePrivateDir(runDir(pool.paths, task.id));
  const prepared = await prepareRun(pool, task, run, { env: job.env, dir, prompt, conversation: run.resumes });
  if (signal.aborted) return { kind: 'stopped' };

  const { reader } = prepared;
  const seen: { failure?: Failed } = {};
  function hear({ signals = [], log: text }: Heard): void {
    if (text !== undefined) log.write(text);
    for (const heard of signals) {
      if (heard.type === 'conversation') tell({ type: 'conversation', id: heard.id });
      else if (heard.type === 'turn-failed') seen.failure = heard;
      else if (heard.type === 'intent' && typeof heard.change.tier === 'number')
        tell({ type: 'tier', tier: heard.change.tier });
      else if (heard.type === 'reading') {
        recordReading(pool, run.account, heard);
        tell({ type: 'reading', windows: heard.windows });
        events.emit('accounts', run.account);
      }
    }
  }

  const token = tokenOf(task, run);
  const env = { ...deeper(prepared.env, pool.config.selection.max_depth), [LAUNCH_VARIABLE]: token };
  const glances = reader.glance && setInterval(() => hear(reader.glance?.(Date.now()) ?? {}), GLANCE_MS);
  const exit = await runAgent(
    services,
    { ...prepared, env },
    {
      token,
      cwd: task.workspace,
      timeoutMs: seconds * SECOND,
      mostBytes: megabytes * 1024 * 1024,
      signal,
      graceUntil,
      started: (process) => writeMeta(pool.db, processKey(task.id), process),
      stdout: (line) => hear(reader.line(line, Date.now())),
      stderr: log.write,
    },
  ).finally(() => clearInterval(glances));
  const { answer, ...last } = reader.end(exit, Date.now());
  hear(last);

  const overrun = (detail: string): Ending => ({ kind: 'failed', cause: 'overrun', detail });
  if (exit.cut === 'output') return overrun(`it printed more than ${megabytes} MB (queue.max_output_mb)`);
  if (exit.cut === 'time')
    return overrun(`it ran past its time limit of ${seconds} s (queue.milestone_timeout_seconds)`);
  const parsed = answer === null ? null : parseResult(answer);
  if (parsed && 'result' in parsed) return { kind: 'result', result: await cleanResult(parsed.result, redact) };
  if (seen.failure) blame(services, job, seen.failure);
  if (exit.cut) return { kind: 'stopped' };
  if (parsed) return { kind: 'failed', cause: 'malformed', detail: parsed.problem };
  const died = exit.code === null ? `${run.tool} was killed` : `${run.tool} exited with ${exit.code}`;
  return { kind: 'failed', cause: seen.failure?.cause ?? 'other', detail: seen.failure?.detail ?? died };
}

/** Returns once none of the milestone's processes is left. */
export async function runMilestone(services: Services, job: MilestoneJob): Promise<Ending> {
  try {
    return await attempt(services, job);
  } catch (error) {
    return {
      kind: 'failed',
      cause: isUserError(error) ? 'refused' : 'other',
      detail: messageOf(error).replace(/\.$/, ''),
    };
  } finally {
    forgetRun(services, job.task.id);
  }
}
