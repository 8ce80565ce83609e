/** Turns what the user typed into a batch, or says why it cannot be one. */

import type { Checked } from '@aiq/api/operations';
import { checkedItems, itemsInLines, MOST_ITEMS } from '@aiq/core/batch/items';
import type { Batch } from '@aiq/core/batch/state';
import { newBatch } from '@aiq/core/batch/state';
import { refusal } from '@aiq/core/errors';
import { checkWords } from '@aiq/core/job/check';
import type { TaskStart } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import { accountsOpenTo } from '@aiq/pool/routing';
import { branchOff } from '@aiq/workspace/git/worktrees';
import { occupantOf } from '@aiq/workspace/occupancy';
import { sweepPlaceholders } from '@aiq/workspace/placeholders';
import { stepsIn } from '@aiq/workspace/plan';
import { runJobCommand } from '../../runtime/job-command.ts';

/** Over a kilobyte for each of the most items. */
const MOST_LIST_BYTES = 16 * 1024 ** 2;
/** Each job takes a core now and then, and much memory. */
const MOST_USUAL_JOBS = 8;

async function listItems(pool: Pool, { workspace, intent }: TaskStart, each: string, given: Env): Promise<string[]> {
  // git would print a name that is not ASCII in quotes, with its bytes in octal.
  const env = { ...given, GIT_CONFIG_PARAMETERS: `${given.GIT_CONFIG_PARAMETERS ?? ''} 'core.quotePath=false'`.trim() };
  const [chunks, flood] = [[] as Buffer[], new AbortController()];
  let bytes = 0;
  const result = await runJobCommand(pool, { workspace, env, intent }, each, flood.signal, (chunk) => {
    bytes += chunk.length;
    if (bytes > MOST_LIST_BYTES) flood.abort();
    else chunks.push(chunk);
  });
  if (intent.permission === 'sandbox' && !occupantOf(pool.db, workspace)) sweepPlaceholders(workspace);
  if (flood.signal.aborted)
    throw refusal('bad-flags', `--each printed over 16 MB, and a batch takes ${MOST_ITEMS} items at most.`);
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  // grep fails, without a word, where it finds nothing.
  if (!result.ok && (text || result.output || result.exitCode !== 1))
    throw refusal('bad-flags', `--each ${checkWords(result)}, so its list may not be whole.\n${result.output}`.trim());
  return checkedItems(itemsInLines(text), 'The output of --each', 'is empty');
}

async function itemsFor(
  pool: Pool,
  start: TaskStart,
  { each, plan }: Checked<'queue.add'>,
  env: Env,
): Promise<string[]> {
  if (each !== null && plan !== null) throw refusal('bad-flags', 'Give either --each or --plan, not both.');
  if (each !== null) return listItems(pool, start, each, env);
  return checkedItems(stepsIn(plan ?? ''), 'The plan', 'has no unticked box such as "- [ ] Port the parser"');
}

const usualJobs = (pool: Pool, { tools, workspace }: TaskStart): number =>
  Math.min(MOST_USUAL_JOBS, Math.max(1, accountsOpenTo(pool, tools, workspace).length));

/** Makes the batch's branch. `uncommitted` is the work in the checkout that it does not include. */
export async function draftBatch(
  pool: Pool,
  start: TaskStart,
  request: Checked<'queue.add'>,
  env: Env,
): Promise<{ batch: Batch; items: string[]; uncommitted: string[] }> {
  const { id, workspace, ...task } = start;
  const items = await itemsFor(pool, start, request, env);
  const branch = `aiq/${id}`;
  const { base, uncommitted } = await branchOff(workspace, branch, env);
  const { keep, setup } = request;
  const isPlan = request.plan !== null;
  const jobs = request.jobs ?? (isPlan ? 1 : usualJobs(pool, start));
  const batch = newBatch(
    { id, workspace, branch, base, total: items.length, isPlan, jobs, keep, setup, task },
    Date.now(),
  );
  return { batch, items, uncommitted };
}
