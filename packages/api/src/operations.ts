/** All that the command line and the dashboard can ask of the daemon: each operation's input, and its result. */

import type { Standing } from '@aiq/core/standing';
import type { Hazard } from '@aiq/os/night-hazards';
import * as v from 'valibot';
import type { TaskView } from './documents/tasks.ts';
import type { DaemonStatus } from './protocol.ts';
import { LARGEST_MESSAGE, LARGEST_TASK, MOST_JOBS } from './protocol.ts';

const optional = <Schema extends v.GenericSchema>(schema: Schema) => v.nullish(schema, null);
const flag = v.optional(v.boolean(), false);

/** The command line and the page show each message as it is, so it names a value in the user's words. */
const whole = (what: string, least: number, most: number) => {
  const allowed = `${what} must be a whole number from ${least} to ${most}.`;
  return v.pipe(v.number(allowed), v.integer(allowed), v.minValue(least, allowed), v.maxValue(most, allowed));
};

/** Text that a person typed. `what` comes with its article. */
const words = (what: string, mostBytes: number, most = `${mostBytes} bytes`) =>
  v.pipe(
    v.string(),
    v.maxBytes(mostBytes, `${what} can be ${most} at most; put more in a file and name it.`),
    v.check((text) => text.trim() !== '', `${what} cannot be empty.`),
    v.excludes('\0', `${what} cannot hold a NUL character.`),
  );

const message = v.pipe(
  v.string(),
  v.check((text) => text.trim() !== '', 'the message is empty.'),
  v.maxLength(
    LARGEST_MESSAGE,
    `a message can be ${LARGEST_MESSAGE} characters at most; put more in a file and name it.`,
  ),
);

const check = words('a check', LARGEST_MESSAGE);
const id = v.string();
const byId = v.object({ id });
const variables = v.record(v.string(), v.string());
/** The caller's environment. The dashboard has none. */
const env = optional(variables);
/** With no `to`, an undo returns to the start of the job. */
const undo = v.object({ id, to: optional(whole('a restore point', 1, 1_000_000)), env });
const permission = { yolo: flag, sandbox: flag };
/** One item of a batch, by its text or its number. Null stands for all that are parked. */
const item = optional(v.union([v.string(), v.number()]));
const intent = {
  tier: optional(v.picklist([0, 1, 2, 3], 'the model tier must be from 0 to 3.')),
  effort: optional(v.picklist([1, 2, 3, 4, 5], 'the effort must be from 1 to 5.')),
  ...permission,
};

export const INPUTS = {
  'daemon.status': v.object({}),
  'daemon.stop': v.object({}),

  'long.start': v.object({
    /** A provider or `auto`. With `resume`, null stands for whichever has the conversation. */
    provider: optional(v.string()),
    /** A conversation's id or the start of one. The empty string stands for the folder's latest. */
    resume: optional(v.string()),
    task: optional(v.pipe(v.string(), v.maxBytes(LARGEST_TASK, 'a task can be 1 MB at most.'))),
    taskWasArgument: flag,
    /** Nobody will see the pane, so a start that would stop at a dialog is refused. */
    detach: flag,
    account: optional(v.string()),
    providers: optional(v.array(v.string())),
    ...intent,
    until: optional(check),
    review: flag,
    stopAt: optional(v.number()),
    worktree: flag,
    args: v.optional(v.array(v.string()), []),
    cwd: v.string(),
    env: variables,
    size: v.object({ columns: whole("a terminal's width", 1, 10_000), rows: whole("a terminal's height", 1, 10_000) }),
  }),
  /** Makes sure that the session has a pane to attach to, with an agent in it where that is possible. */
  'long.attach': byId,
  /** `launch` is that of the session as the user saw it. Once that launch is ending, the drain is refused. */
  'long.drain': v.object({ id, launch: optional(v.number()) }),
  'long.pause': byId,
  /** Goes on after a pause or a halt, or after the end of the session. */
  'long.resume': v.object({ id, env }),
  /** What is left out stays as it is, and null removes it. */
  'long.set': v.object({ id, until: v.optional(v.nullable(check)), stopAt: v.optional(v.nullable(v.number())) }),
  'long.undo': undo,
  'long.say': v.object({ id, text: message }),
  /** Returns once the agent is gone and the workspace is free. */
  'long.stop': v.object({ id, env }),

  'queue.add': v.object({
    goal: words('a goal', LARGEST_TASK, '1 MB'),
    /** Absolute, or starting with `~`. */
    dir: v.string(),
    /** Best first. Null stands for those of `auto.providers` that are installed. */
    tools: optional(v.pipe(v.array(v.string()), v.minLength(1, 'name at least one tool.'))),
    /** Either makes it a batch. `plan` is the text of the file. */
    each: optional(words('a command', LARGEST_MESSAGE)),
    plan: optional(words('a plan', LARGEST_TASK, '1 MB')),
    jobs: optional(whole('the number of items at once', 1, MOST_JOBS)),
    keep: optional(check),
    setup: optional(words('a command', LARGEST_MESSAGE)),
    priority: v.optional(whole('the priority', -1000, 1000), 0),
    maxMilestones: optional(whole('the limit of milestones', 1, 10_000)),
    until: optional(check),
    review: flag,
    ...intent,
    env,
  }),
  /** `run` is `approval.run` of the task as the user saw it. Any other run is refused. */
  'queue.approve': v.object({ id, run: v.number(), env }),
  /** With no `run`, it declines whichever waits. */
  'queue.decline': v.object({ id, run: optional(v.number()) }),
  /** `milestones` is the task's count as the user saw it. Once another has run, the answer is refused. */
  'queue.answer': v.object({ id, item, milestones: optional(v.number()), text: words('an answer', LARGEST_MESSAGE) }),
  /** With no id these two act on the whole queue. `finish` lets running milestones end by themselves. */
  'queue.pause': v.object({ id: optional(id), finish: flag }),
  'queue.resume': v.object({ id: optional(id) }),
  /** `env` replaces the task's environment, which is how a tool that was not on its PATH is found. */
  'queue.retry': v.object({ id, item, env, ...permission }),
  /** Returns once the agent is gone. */
  'queue.cancel': byId,
  'queue.undo': undo,

  /** With no id it polls all that are enabled. */
  'account.poll': v.object({ id: optional(id) }),
  'account.set': v.object({ id, enabled: v.boolean() }),

  'ui.link': v.object({ folder: v.optional(v.string()) }),
};

export interface OpenedSession {
  id: string;
  /** A session that was `found` in the workspace is left as it is. One that was done has been `assigned` a new job. */
  how: 'new' | 'found' | 'resumed' | 'assigned';
  /** The other accounts of the session's providers, best first. */
  successors: ({ account: string } & Pick<Standing, 'verdict' | 'reason' | 'until'>)[];
  hazards: Hazard[];
  /** The work in the checkout that a new worktree does not include. */
  uncommitted: string[];
}

export interface Undone {
  /** The restore point that was returned to, and the one that has what was there before. */
  to: number;
  label: string;
  saved: number;
  /** Files that may still differ from the point, since they were never saved. */
  left_alone: string[];
  /** Files that were there at the point, were never saved, and are no longer where they were. */
  gone: string[];
  notes: string[];
}

interface Results extends Record<`queue.${'approve' | 'decline' | 'answer' | 'retry' | 'cancel'}`, TaskView> {
  'daemon.status': DaemonStatus;
  'long.start': OpenedSession;
  'long.attach': { tmux: string };
  'long.undo': Undone;
  /** `left_out` has a sentence for each usual tool that the task may not use. */
  'queue.add': TaskView & { left_out: string[]; uncommitted: string[] };
  'queue.undo': Undone;
  'queue.pause': TaskView | null;
  'queue.resume': TaskView | null;
  'ui.link': { url: string; link: string; page: string | null };
}

export type OperationName = keyof typeof INPUTS;
export type Input<Name extends OperationName> = v.InferInput<(typeof INPUTS)[Name]>;
export type Checked<Name extends OperationName> = v.InferOutput<(typeof INPUTS)[Name]>;
export type Result<Name extends OperationName> = Name extends keyof Results ? Results[Name] : unknown;

/** The daemon's side of the operations whose names start with `Group`. */
export type Handlers<Group extends string = string> = {
  [Name in Extract<OperationName, `${Group}.${string}`>]: (
    input: Checked<Name>,
  ) => Result<Name> | Promise<Result<Name>>;
};
