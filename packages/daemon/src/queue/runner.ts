/** Runs the queue: passes over its tasks whenever something has changed, and acts on what the task machine decides. */
import { UserError } from '@aiq/core/errors';
import { passOver } from '@aiq/core/task/pass';
import type { TaskCommand, TaskEffect, TaskEvent } from '@aiq/core/task/protocol';
import { DAY, MINUTE, SECOND } from '@aiq/core/time';
import { reapLeases } from '@aiq/pool/leases';
import { poolAccounts } from '@aiq/pool/pool';
import type { Env } from '@aiq/providers/provider';
import { deletePending, listPending, type Pending } from '@aiq/store/outbox';
import { insertTask, isQueuePaused, openTasks, setQueuePaused, taskById } from '@aiq/store/tasks';
import type { Services } from '../daemon.ts';
import { portableEnv } from '../environment.ts';
import { notify } from '../notifier.ts';
import { vet } from './candidates.ts';
import { createEngine, type OpenTask, type Owed, type Stepped } from './engine.ts';
import { taskEnv, taskEnvFile } from './environment.ts';
import { clearUpAfter } from './milestone.ts';
import { type AddRequest, draftTask } from './new-task.ts';
import { removeOldLogs } from './tidy.ts';
import { type TaskView, taskView } from './view.ts';
import { createWork } from './work.ts';

export type Queue = ReturnType<typeof createQueue>;

/** How soon a tool that was missing or broken is tried again. */
const FAULT_LIFE_MS = MINUTE;

export function createQueue(services: Services) {
  const { pool, log, events, userEnv } = services;
  const { db, paths } = pool;
  const tasks = new Map<string, OpenTask>();
  const engine = createEngine(services, tasks);
  const work = createWork(services);
  /** The milestones and checks under way, by task. */
  const runs = new Map<string, { abort: AbortController; graceUntil: number; over: Promise<void> }>();
  const vetting = new Set<string>();
  /** Ends of runs that could not be saved, as on a full disk. Each pass tries again. */
  const unsaved = new Map<OpenTask, TaskEvent>();
  let failed = false;
  let closing = false;
  let soon: NodeJS.Immediate | undefined;
  let alarm: NodeJS.Timeout | undefined;
  let tidiedAt = 0;

  const logFailure = (what: string) => (err: unknown) => {
    failed = true;
    log.error({ err }, `the queue could not ${what}`);
  };

  function passSoon(): void {
    if (tasks.size > 0) soon ??= setImmediate(pass);
  }

  async function settle({ id, owner, action }: Pending<Owed>): Promise<void> {
    const task = taskById(db, owner)?.task;
    if (task && action.type === 'notify') {
      const { event, account, message } = action;
      await notify(services, { event, workspace: task.workspace, account, message });
    } else if (task?.end) {
      const env = taskEnv(services, owner);
      taskEnvFile(paths, owner).delete();
      if (task.milestones > 0) await work.lastRestorePoint(task, env);
    }
    deletePending(db, id);
  }

  function conclude(open: OpenTask, event: TaskEvent): void {
    unsaved.set(open, event);
    const stepped = engine.commit(open, event);
    unsaved.delete(open);
    void work.refreshCheckpoint(open.task);
    act(open, stepped);
    events.emit('accounts');
  }

  function begin(open: OpenTask, job: (signal: AbortSignal) => Promise<TaskEvent>): void {
    const abort = new AbortController();
    const over = job(abort.signal)
      .catch((err): TaskEvent => {
        logFailure('run a task')(err);
        const ending = { kind: 'failed', cause: 'other', detail: `aiq failed; its log is in ${paths.logs}` } as const;
        return open.task.run?.kind === 'check'
          ? { type: 'checked', verdict: { ok: false, output: ending.detail } }
          : { type: 'ended', ending };
      })
      .then((event) => {
        runs.delete(open.task.id);
        conclude(open, event);
      })
      .catch(logFailure("save a run's end"));
    runs.set(open.task.id, { abort, graceUntil: 0, over });
  }

  function stop(id: string, grace: boolean): void {
    const run = runs.get(id);
    if (!run) return;
    run.graceUntil = grace ? Date.now() + pool.config.long.command_grace_seconds * SECOND : 0;
    run.abort.abort();
  }

  function startMilestone(open: OpenTask, moved: boolean): void {
    const { task, goal } = open;
    const { run } = task;
    if (run?.kind !== 'milestone') return;
    open.vetted = {};
    log.info({ task: task.id, milestone: run.n, account: run.account }, 'a milestone starts');
    begin(open, async (signal) => {
      const tell = (event: TaskEvent) => act(open, engine.commit(open, event));
      const graceUntil = () => runs.get(task.id)?.graceUntil ?? 0;
      const ending = await work.milestone({ task, goal }, run, moved, { signal, graceUntil, tell });
      log.info({ task: task.id, milestone: run.n, ending: ending.kind }, 'a milestone ended');
      const byShutdown = ending.kind === 'stopped' && !open.task.run?.stop;
      return { type: 'ended', ending: byShutdown ? { kind: 'interrupted' } : ending };
    });
  }

  async function vetAccounts(open: OpenTask, accounts: string[]): Promise<void> {
    const { task, vetted } = open;
    if (vetting.has(task.id)) return;
    vetting.add(task.id);
    const env = taskEnv(services, task.id);
    const found = await Promise.all(accounts.map(async (id) => ({ id, facts: await vet(pool, task, id, env) })));
    // A command that came meanwhile has replaced `open.vetted`, and so voids this.
    for (const { id, facts } of found) vetted[id] = { ...facts, at: Date.now() };
    vetting.delete(task.id);
    events.emit('accounts');
  }

  function perform(open: OpenTask, effect: TaskEffect): void {
    if (effect.type === 'vet') void vetAccounts(open, effect.accounts);
    else if (effect.type === 'start') startMilestone(open, effect.moved);
    else if (effect.type === 'stop') stop(open.task.id, effect.grace);
    // A check that a closing daemon leaves out is taken up by the next one.
    else if (effect.type === 'check' && !closing)
      begin(open, async (signal) => ({ type: 'checked', verdict: await work.check(open.task, signal) }));
  }

  function act(open: OpenTask, { effects, owed }: Stepped): void {
    if (open.task.end) tasks.delete(open.task.id);
    else tasks.set(open.task.id, open);
    for (const effect of effects) perform(open, effect);
    for (const pending of owed) settle(pending).catch(logFailure('finish an action'));
    if (tasks.size === 0) services.wantAwake('queue', false);
    events.emit('change');
  }

  function pass(): void {
    clearImmediate(soon);
    clearTimeout(alarm);
    if (closing) return;
    const now = Date.now();
    failed = false;
    try {
      for (const [open, event] of [...unsaved]) conclude(open, event);
      const active = [...tasks.values()].filter(({ task }) => task.run || !(task.paused || task.halt));
      if (active.length > 0) reapLeases(pool);
      let accounts = poolAccounts(pool);
      passOver(
        active.map(({ task }) => task),
        ({ id }, view) => {
          const open = tasks.get(id);
          if (!open) return [];
          for (const [account, { fault, at }] of Object.entries(open.vetted))
            if (fault && Math.abs(now - at) > FAULT_LIFE_MS) delete open.vetted[account];
          try {
            const idle = engine.idleTick(open, accounts, view);
            for (const effect of idle ?? []) perform(open, effect);
            if (idle) return idle;
            const stepped = engine.commit(open, { type: 'tick' }, view);
            act(open, stepped);
            accounts = poolAccounts(pool);
            return stepped.effects;
          } catch (error) {
            logFailure('place a task')(error);
            return [];
          }
        },
      );
      const waits = active.flatMap(({ task }) => (task.run || task.wait?.until == null ? [] : [task.wait.until]));
      const next = waits.reduce((least, at) => Math.min(least, at), now + DAY);
      if (waits.length > 0) alarm = setTimeout(passSoon, next - now).unref();
      services.wantAwake('queue', runs.size > 0 || vetting.size > 0 || (waits.length > 0 && !isQueuePaused(db)));
    } catch (error) {
      logFailure('pass over its tasks')(error);
    } finally {
      // What this pass changed is already in it.
      soon = undefined;
    }
  }

  function find(id: string): OpenTask {
    const open = tasks.get(id);
    if (open) return open;
    const record = taskById(db, id);
    if (record) return { ...record, vetted: {} };
    throw new UserError(`There is no task "${id}".`);
  }

  /** Waits for the runs that are being stopped at once, so that a command returns with its agent gone. */
  const stopsOf = (list: OpenTask[]) =>
    Promise.all(list.map(({ task: { id, run } }) => run?.stop && run.stop !== 'quota' && runs.get(id)?.over));

  return {
    isHealthy: (): boolean => !failed,

    add(request: AddRequest): TaskView {
      const env = request.env ?? userEnv;
      const record = draftTask(pool, request, env);
      taskEnvFile(paths, record.task.id).write(portableEnv(env));
      insertTask(db, record);
      const open = { ...record, vetted: {} };
      tasks.set(record.task.id, open);
      pass();
      events.emit('accounts');
      return taskView(open, Date.now());
    },

    /** `env` becomes the task's environment. */
    async command(id: string, command: TaskCommand, env: Env | null = null): Promise<TaskView> {
      // An approval is judged against the run as it would be now.
      if (command.type === 'approve') pass();
      const open = find(id);
      const reopens = open.task.end !== null;
      const stepped = engine.commit(open, command);
      if (!open.task.end && (env || reopens)) taskEnvFile(paths, id).write(portableEnv(env ?? userEnv));
      // What the user approved was priced with these findings. They are checked again before the run.
      const aged = Object.entries(open.vetted).map(([account, facts]) => [account, { ...facts, at: 0 }]);
      open.vetted = open.task.proposal ? Object.fromEntries(aged) : {};
      act(open, stepped);
      await stopsOf([open]);
      pass();
      return taskView(open, Date.now());
    },

    async pauseAll(finish: boolean): Promise<null> {
      setQueuePaused(db, true);
      const running = [...tasks.values()].filter(({ task }) => task.run);
      if (!finish) for (const open of running) act(open, engine.commit(open, { type: 'yield' }));
      await stopsOf(running);
      pass();
      events.emit('change');
      return null;
    },

    resumeAll(): null {
      setQueuePaused(db, false);
      pass();
      events.emit('change');
      return null;
    },

    /** Picks up where the last daemon left off. A run that it left keeps its workspace until nothing of it is left. */
    recover(): void {
      for (const record of openTasks(db)) tasks.set(record.task.id, { ...record, vetted: {} });
      for (const pending of listPending<Owed>(db))
        if (taskById(db, pending.owner)) settle(pending).catch(logFailure('finish an action'));
      for (const open of tasks.values()) {
        const { run } = open.task;
        if (!run) continue;
        begin(open, async () => {
          if (run.kind === 'check') return { type: 'checked', verdict: null };
          await clearUpAfter(services, open.task, run);
          return { type: 'ended', ending: { kind: 'interrupted' } };
        });
      }
      events.on('change', passSoon);
      events.on('pulse', () => {
        passSoon();
        if (Math.abs(Date.now() - tidiedAt) < DAY) return;
        tidiedAt = Date.now();
        removeOldLogs(pool, tidiedAt);
      });
      passSoon();
    },

    /** No milestone outlives the daemon, since nobody would watch its quota. */
    async close(): Promise<void> {
      closing = true;
      const under = [...runs.values()];
      for (const id of runs.keys()) stop(id, false);
      await Promise.all(under.map(({ over }) => over));
    },
  };
}
