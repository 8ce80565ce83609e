/** Runs the queue: passes over its tasks whenever something has changed, and acts on what the task machine decides. */

import type { TaskView } from '@aiq/api/documents/tasks';
import { taskView } from '@aiq/api/documents/tasks';
import { itemOf } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import type { View } from '@aiq/core/task/lines';
import { createLines } from '@aiq/core/task/lines';
import type { TaskCommand, TaskEffect, TaskEvent } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { ruledFolder } from '@aiq/core/task/state';
import { MINUTE } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { reapLeases } from '@aiq/pool/leases';
import { poolAccounts } from '@aiq/pool/pool';
import { allowedAccounts } from '@aiq/pool/workspace-rules';
import { portableEnv } from '@aiq/runner/environment';
import type { TaskRecord } from '@aiq/store/tasks';
import { goalOf, insertTask, isQueuePaused, openTasks, setQueuePaused, taskById } from '@aiq/store/tasks';
import { fingerprint } from '@aiq/workspace/fingerprint';
import { createAlarms } from '../runtime/alarms.ts';
import { FIRST_CHECK_WAIT_MS, untilChanged } from '../runtime/events.ts';
import { createOutbox } from '../runtime/outbox.ts';
import type { Services } from '../runtime/services.ts';
import { createTaskActions } from './actions.ts';
import { createBatches } from './batch/batches.ts';
import type { OpenBatch } from './batch/engine.ts';
import { vet } from './candidates.ts';
import type { OpenTask, TaskAction } from './engine.ts';
import { createEngine } from './engine.ts';
import { taskEnv, taskEnvFile } from './environment.ts';

/** How soon a tool that was missing or broken is tried again. */
const FAULT_LIFE_MS = MINUTE;

export type Queue = ReturnType<typeof createQueue>;

export function createQueue(services: Services) {
  const { pool, events, retries, userEnv } = services;
  const { db, paths } = pool;
  const tasks = new Map<string, OpenTask>();
  const openBatches = new Map<string, OpenBatch>();
  const engine = createEngine(services, tasks, openBatches);
  const batches = createBatches(services, openBatches, {
    get: (id) => tasks.get(id)?.task,
    track: (task) => track({ task, vetted: {} }),
    send(id, event) {
      const open = tasks.get(id);
      if (open) dispatch(open, event);
    },
  });
  const actions = createTaskActions(services, dispatch);
  const alarms = createAlarms<'queue'>(events, passSoon);
  const vetting = new Set<string>();
  let closing = false;
  let soon: NodeJS.Immediate | undefined;

  // A batch has its own pause and its own approvals.
  const kindOf = (task: Task): string =>
    JSON.stringify([
      task.tools,
      task.intent.tier,
      allowedAccounts(pool.config, ruledFolder(task), userEnv),
      itemOf(task.id)?.batch,
    ]);
  let lines = createLines(kindOf);
  let linesFollow = pool.config;

  const outbox = createOutbox<OpenTask, TaskAction, TaskEvent>(services, {
    lanes: { start: 'run', check: 'run' },
    essential: ['check'],
    perform: actions.perform,
    conclude(open, _action, outcome, remove) {
      if (!outcome) return remove();
      dispatch(open, outcome, undefined, remove);
      void actions.refreshCheckpoint(open.task);
      events.emit('accounts');
    },
  });

  function track(open: OpenTask): void {
    if (open.task.end) tasks.delete(open.task.id);
    else tasks.set(open.task.id, open);
    lines.update(open.task);
  }

  async function vetAccounts({ task, vetted }: OpenTask, accounts: string[]): Promise<void> {
    if (vetting.has(task.id)) return;
    vetting.add(task.id);
    const env = taskEnv(services, task.id);
    const found = await Promise.all(accounts.map(async (id) => ({ id, facts: await vet(pool, task, id, env) })));
    // A command that came meanwhile has replaced the task's `vetted`, and so voids this.
    for (const { id, facts } of found) vetted[id] = { ...facts, at: Date.now() };
    vetting.delete(task.id);
    events.emit('accounts');
  }

  async function surveyTree(open: OpenTask): Promise<void> {
    const tree = await fingerprint(open.task.workspace, taskEnv(services, open.task.id));
    if (!open.task.end) dispatch(open, { type: 'surveyed', tree });
  }

  function actAtOnce(open: OpenTask, effects: TaskEffect[]): void {
    for (const effect of effects) {
      if (effect.type === 'vet') void vetAccounts(open, effect.accounts);
      else if (effect.type === 'survey') retries.attempt(`survey task ${open.task.id}`, () => surveyTree(open));
      else if (effect.type === 'stop') actions.stop(open.task.id, effect.grace);
    }
  }

  function dispatch(open: OpenTask, event: TaskEvent, view?: View, prepare?: () => void): TaskEffect[] {
    const { effects, pending } = engine.commit(open, event, view, prepare);
    track(open);
    for (const action of pending) outbox.run(open, action);
    actAtOnce(open, effects);
    events.emit('change');
    return effects;
  }

  function passOverLines(): void {
    if (linesFollow !== pool.config) {
      // The workspace rules decide which tasks are of one kind.
      [lines, linesFollow] = [createLines(kindOf), pool.config];
      for (const { task } of tasks.values()) lines.update(task);
    }
    reapLeases(pool);
    let accounts = poolAccounts(pool);
    const errors: unknown[] = [];
    const front = lines.pass((id, event, view) => {
      const open = tasks.get(id);
      if (!open) return undefined;
      for (const [account, { fault, at }] of Object.entries(open.vetted))
        if (fault && Math.abs(Date.now() - at) > FAULT_LIFE_MS) delete open.vetted[account];
      try {
        const unsaved = engine.preview(open, event, accounts, view);
        actAtOnce(open, unsaved ?? []);
        const effects = unsaved ?? dispatch(open, event, view);
        if (!unsaved) accounts = poolAccounts(pool);
        return { task: open.task, effects };
      } catch (error) {
        errors.push(error);
        return undefined;
      }
    });
    const waits = front.flatMap(({ run, wait }) => (run ? [] : (wait?.until ?? [])));
    alarms.set('queue', waits.length > 0 ? Math.min(...waits) : null);
    const busy = vetting.size > 0 || front.some(({ run }) => run);
    services.wantAwake('queue', busy || (waits.length > 0 && !isQueuePaused(db)));
    if (errors.length > 0) throw errors[0];
  }

  function pass(): void {
    clearImmediate(soon);
    if (tasks.size === 0) services.wantAwake('queue', false);
    else if (!closing) retries.attempt('pass over the queue', passOverLines);
    // What this pass changed is already in it.
    clearImmediate(soon);
    soon = undefined;
    batches.tick();
  }

  function passSoon(): void {
    soon ??= setImmediate(pass);
  }

  function find(id: string): OpenTask | undefined {
    const task = tasks.has(id) ? undefined : taskById(db, id)?.task;
    return task ? { task, vetted: {} } : tasks.get(id);
  }

  /** Waits for the runs that are being stopped at once, so that a command returns with its agent gone. */
  const stopsOf = (list: OpenTask[]) =>
    Promise.all(
      list.map(
        ({ task: { id, run } }) =>
          run?.stop && run.stop !== 'quota' && run.stop !== 'stuck' && outbox.settled(id, 'run'),
      ),
    );

  function viewAfterPass(open: OpenTask): TaskView {
    pass();
    return taskView({ task: open.task, goal: goalOf(db, open.task.id) }, Date.now());
  }

  /** `env` becomes the task's environment. */
  async function command(id: string, order: TaskCommand, env: Env | null = null): Promise<TaskView> {
    // An approval is judged against the run as it would be now.
    if (order.type === 'approve') pass();
    const open = find(id);
    if (!open) throw new UserError(`There is no task "${id}".`);
    const reopens = open.task.end !== null;
    dispatch(open, order);
    if (!open.task.end && (env || reopens)) taskEnvFile(paths, id).write(portableEnv(env ?? userEnv));
    // What the user approved was priced with these findings. They are checked again before the run.
    const aged = Object.entries(open.vetted).map(([account, facts]) => [account, { ...facts, at: 0 }]);
    open.vetted = open.task.proposal ? Object.fromEntries(aged) : {};
    await stopsOf([open]);
    return viewAfterPass(open);
  }

  async function setPaused(paused: boolean, stopsRuns: boolean): Promise<null> {
    setQueuePaused(db, paused);
    const running = stopsRuns ? [...tasks.values()].filter(({ task }) => task.run) : [];
    for (const open of running) dispatch(open, { type: 'yield' });
    await stopsOf(running);
    pass();
    events.emit('change');
    return null;
  }

  async function add(record: TaskRecord, env: Env): Promise<TaskView> {
    const open = { task: record.task, vetted: {} };
    taskEnvFile(paths, record.task.id).write(portableEnv(env));
    insertTask(db, record);
    track(open);
    events.emit('accounts');
    const view = viewAfterPass(open);
    if (open.task.run?.kind !== 'check') return view;
    await untilChanged(events, () => !open.task.checkDue || open.task.run?.kind !== 'check', FIRST_CHECK_WAIT_MS);
    return viewAfterPass(open);
  }

  return {
    batches,
    add,
    command,
    setPaused,
    pass,
    find: (id: string): Task | undefined => find(id)?.task,
    /** Waits for the agents of a batch that are being stopped. */
    stopsIn: (batch: string) => stopsOf([...tasks.values()].filter(({ task }) => itemOf(task.id)?.batch === batch)),

    /** Picks up where the last daemon left off. */
    recover(): void {
      for (const { task } of openTasks(db)) track({ task, vetted: {} });
      batches.recover();
      outbox.recover(find);
      events.on('change', passSoon).on('pulse', () => tasks.size > 0 && passSoon());
      passSoon();
    },

    async close(): Promise<void> {
      closing = true;
      await Promise.all([batches.close(), ...actions.close().map((id) => outbox.settled(id, 'run'))]);
    },
  };
}
