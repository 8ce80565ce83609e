/** Turns what the user typed into a task, or says why it cannot be one. */

import { randomBytes } from 'node:crypto';
import type { Checked } from '@aiq/api/operations';
import { refusal } from '@aiq/core/errors';
import { flaggedPermission, NO_INTENT } from '@aiq/core/intent';
import type { TaskStart } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import { rulesFor } from '@aiq/pool/carried-rules';
import { findBinary, requireBinary } from '@aiq/pool/clis';
import { adoptIfNone } from '@aiq/pool/membership';
import type { Pool } from '@aiq/pool/pool';
import { toolNames } from '@aiq/pool/pool';
import { confinable } from '@aiq/runner/confinement';
import { customCommand, isProvider } from '@aiq/runner/custom-tool';
import { deeper } from '@aiq/runner/environment';
import { batchById } from '@aiq/store/batches';
import { taskById } from '@aiq/store/tasks';
import { workspaceOf } from '@aiq/workspace/locate';
import { typedFolder } from '../runtime/typed-folder.ts';

function toolsOf(pool: Pool, { tools: named, sandbox }: Checked<'queue.add'>, workspace: string, env: Env): string[] {
  const usual = sandbox ? confinable(pool.config.auto.providers) : pool.config.auto.providers;
  const installed = named ? [] : usual.filter((provider) => findBinary(pool, provider, env));
  const tools = [...new Set(named?.map((name) => name.trim().toLowerCase()) ?? (installed[0] ? installed : usual))];
  if (tools.length === 0) throw refusal('bad-flags', 'auto.providers is empty, so the task needs --tool.');
  for (const tool of tools) {
    if (!toolNames(pool).includes(tool))
      throw refusal(
        'bad-flags',
        `There is no tool "${tool}". There are: ${toolNames(pool).join(', ')}. [tools.NAME] in ${pool.paths.config} adds one.`,
      );
    if (!isProvider(tool)) customCommand(pool, tool, workspace, env);
    else if (Object.hasOwn(pool.config.tools, tool))
      throw refusal('bad-config', `In ${pool.paths.config}, tools.${tool} has the name of a provider. Rename it.`);
    else requireBinary(pool, tool, env);
  }
  if (named) for (const tool of tools.filter(isProvider)) adoptIfNone(pool, tool, env);
  return tools;
}

export const isBatchRequest = ({ each, plan }: Checked<'queue.add'>): boolean => each !== null || plan !== null;

/** An item is a small piece of work, and one that fails should soon make way. */
const ITEM_MILESTONES = 5;

/** `leftOut` says why each of the usual tools is not among the task's. */
export function draftTask(
  pool: Pool,
  request: Checked<'queue.add'>,
  env: Env,
): { start: TaskStart; leftOut: string[] } {
  const isBatch = isBatchRequest(request);
  const [stray] = (['jobs', 'keep', 'setup'] as const).filter((name) => !isBatch && request[name] !== null);
  if (stray) throw refusal('bad-flags', `--${stray} is for a batch, which --each or --plan makes.`);
  const { priority, until, review, tier, effort } = request;
  const { selection, queue } = pool.config;
  // Refuses now what no milestone could start with.
  deeper(env, selection.max_depth);
  const workspace = workspaceOf(typedFolder(request.dir, env));
  const offered = toolsOf(pool, request, workspace, env);
  let id: string;
  do id = randomBytes(4).toString('hex');
  while (taskById(pool.db, id) ?? batchById(pool.db, id));
  const intent = { ...NO_INTENT, tier, effort, permission: flaggedPermission(request) };
  const lostOn = (tool: string) =>
    !request.tools && rulesFor(pool, tool, { sources: offered, cwd: workspace, env, intent }).lost;
  const tools = offered.filter((tool) => !lostOn(tool));
  const leftOut = offered.flatMap((tool) =>
    tools.includes(tool) ? [] : `${tool} is used only if --tool names it, since ${lostOn(tool)}.`,
  );
  if (tools.length === 0) throw refusal('bad-flags', leftOut.join(' '));
  const maxMilestones = request.maxMilestones ?? Math.min(queue.max_milestones, isBatch ? ITEM_MILESTONES : Infinity);
  const ordered = request.tools !== null;
  return { start: { id, workspace, tools, ordered, priority, until, review, intent, maxMilestones }, leftOut };
}
