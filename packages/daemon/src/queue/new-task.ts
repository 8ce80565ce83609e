/** Turns what the user typed into a task, or says why it cannot be one. */
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { refusal } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import { newTask } from '@aiq/core/task/state';
import { findBinary, requireBinary } from '@aiq/pool/clis';
import { deeper } from '@aiq/pool/launch';
import { adoptIfNone } from '@aiq/pool/membership';
import type { Pool } from '@aiq/pool/pool';
import { workspaceOf } from '@aiq/pool/workspace';
import { PROFILES } from '@aiq/providers/profiles';
import type { Env } from '@aiq/providers/provider';
import { expandHome } from '@aiq/store/paths';
import { type TaskRecord, taskById } from '@aiq/store/tasks';
import * as v from 'valibot';
import { LARGEST_MESSAGE, LARGEST_TASK } from '../sessions/limits.ts';
import { customCommand, isProvider } from './custom-tool.ts';

const optional = <Schema extends v.GenericSchema>(schema: Schema) => v.nullish(schema, null);
const whole = (least: number, most: number) => {
  const allowed = `it must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(allowed), v.integer(allowed), v.minValue(least, allowed), v.maxValue(most, allowed));
};

/** Text that a person typed. `what` comes with its article. */
export const words = (what: string, mostBytes: number, most: string) =>
  v.pipe(
    v.string(),
    v.maxBytes(mostBytes, `${what} can be ${most} at most; put more in a file and name it`),
    v.check((text) => text.trim() !== '', `${what} cannot be empty`),
    v.excludes('\0', `${what} cannot hold a NUL character`),
  );

/** The caller's environment. The dashboard has none. */
export const callerEnv = optional(v.record(v.string(), v.string()));

export const addSchema = v.object({
  goal: words('a goal', LARGEST_TASK, '1 MB'),
  /** Absolute, or starting with `~`. */
  dir: v.string(),
  /** Best first. Null stands for those of `auto.providers` that are installed. */
  tools: optional(v.pipe(v.array(v.string()), v.minLength(1, 'name at least one tool'))),
  priority: v.optional(whole(-1000, 1000), 0),
  maxMilestones: optional(whole(1, 10_000)),
  until: optional(words('a check', LARGEST_MESSAGE, `${LARGEST_MESSAGE} bytes`)),
  tier: optional(v.picklist([0, 1, 2, 3])),
  effort: optional(v.picklist([1, 2, 3, 4, 5])),
  yolo: v.optional(v.boolean(), false),
  env: callerEnv,
});

export type AddRequest = v.InferOutput<typeof addSchema>;

/** The providers and the custom tools. */
export const toolNames = ({ config }: Pool): string[] => [
  ...new Set([...PROFILES.map(({ name }) => name), ...Object.keys(config.tools)]),
];

function toolsOf(pool: Pool, named: string[] | null, workspace: string, env: Env): string[] {
  const usual = pool.config.auto.providers;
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
  for (const tool of tools.filter(isProvider)) adoptIfNone(pool, tool, env);
  return tools;
}

function workspaceAt(dir: string, env: Env): string {
  if (!isAbsolute(dir) && !/^~(\/|$)/.test(dir)) throw refusal('bad-flags', `"${dir}" is not an absolute path.`);
  const folder = expandHome(dir, env);
  try {
    if (statSync(folder).isDirectory()) return workspaceOf(folder);
  } catch {
    // Whatever keeps it from being read, the remedy is the same.
  }
  throw refusal('bad-flags', `There is no folder ${folder}.`);
}

export function draftTask(pool: Pool, request: AddRequest, env: Env): TaskRecord {
  const { goal, priority, until, tier, effort, yolo } = request;
  const { selection, queue } = pool.config;
  // Refuses now what no milestone could start with.
  deeper(env, selection.max_depth);
  const workspace = workspaceAt(request.dir, env);
  const tools = toolsOf(pool, request.tools, workspace, env);
  let id: string;
  do id = randomBytes(4).toString('hex');
  while (taskById(pool.db, id));
  const intent = { ...NO_INTENT, tier, effort, permission: yolo ? ('bypass' as const) : null };
  const maxMilestones = request.maxMilestones ?? queue.max_milestones;
  return { goal, task: newTask({ id, workspace, tools, priority, until, intent, maxMilestones }, Date.now()) };
}
