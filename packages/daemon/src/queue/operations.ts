/** What the command line and the dashboard can ask of the queue. Each operation on a task returns its `TaskView`. */
import { UserError } from '@aiq/core/errors';
import { depthOf } from '@aiq/pool/launch';
import * as v from 'valibot';
import { operation } from '../api/operation.ts';
import { LAUNCH_VARIABLE } from '../environment.ts';
import { LARGEST_MESSAGE } from '../sessions/limits.ts';
import { addSchema, callerEnv, words } from './new-task.ts';

const id = v.string();
const byId = v.object({ id });
/** Lets running milestones end by themselves. */
const finish = v.optional(v.boolean(), false);

export const queueOperations = {
  'queue.add': operation(addSchema, ({ queue }, request) => queue.add(request)),

  /** `run` is `approval.run` of the task as the user saw it. Any other run is refused. */
  'queue.approve': operation(v.object({ id, run: v.number(), env: callerEnv }), ({ queue }, { id, run, env }) => {
    if (env && (env[LAUNCH_VARIABLE] || depthOf(env) > 0))
      throw new UserError('An agent that aiq started cannot approve a run. Approve it from your own terminal.');
    return queue.command(id, { type: 'approve', run });
  }),

  'queue.decline': operation(byId, ({ queue }, { id }) => queue.command(id, { type: 'decline' })),

  'queue.answer': operation(
    v.object({ id, text: words('an answer', LARGEST_MESSAGE, `${LARGEST_MESSAGE} bytes`) }),
    ({ queue }, { id, text }) => queue.command(id, { type: 'answer', text }),
  ),

  /** With no id it pauses the whole queue, and returns null. */
  'queue.pause': operation(v.object({ id: v.nullish(id, null), finish }), ({ queue }, { id, finish }) =>
    id === null ? queue.pauseAll(finish) : queue.command(id, { type: 'pause', finish }),
  ),

  /** With no id it resumes the whole queue, and returns null. */
  'queue.resume': operation(v.object({ id: v.nullish(id, null) }), ({ queue }, { id }) =>
    id === null ? queue.resumeAll() : queue.command(id, { type: 'resume' }),
  ),

  /** `env` replaces the task's environment, which is how a tool that was not on its PATH is found. */
  'queue.retry': operation(v.object({ id, env: callerEnv }), ({ queue }, { id, env }) =>
    queue.command(id, { type: 'retry' }, env),
  ),

  /** Returns once the agent is gone. */
  'queue.cancel': operation(byId, ({ queue }, { id }) => queue.command(id, { type: 'cancel' })),
};
