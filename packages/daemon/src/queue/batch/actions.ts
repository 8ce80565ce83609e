/** Carries out what the batch machine decided. Each outcome goes back to it as an event. */

import type { BatchAction, BatchOutcome } from '@aiq/core/batch/protocol';
import { batchRef, itemTaskId } from '@aiq/core/batch/state';
import { isUserError, messageOf, UserError } from '@aiq/core/errors';
import { checkWords, firstCheckOf } from '@aiq/core/job/check';
import { pollAccount } from '@aiq/pool/poll';
import { accountsOpenTo } from '@aiq/pool/routing';
import { itemTitle } from '@aiq/store/batches';
import { taskById } from '@aiq/store/tasks';
import { cautionsIn } from '@aiq/workspace/cautions';
import { filesBetween } from '@aiq/workspace/git/changes';
import { addsMarkers, commitWork, layOver, leaveBranch, strayedTo } from '@aiq/workspace/git/item-work';
import { applyInRow, deleteRefs, dropUnusedBranch, moveBranch } from '@aiq/workspace/git/landing';
import pRetry from 'p-retry';
import { runJobCommand } from '../../runtime/job-command.ts';
import { notify } from '../../runtime/notifier.ts';
import type { Services } from '../../runtime/services.ts';
import { taskEnv } from '../environment.ts';
import type { OpenBatch } from './engine.ts';

type ActionOf<Type> = Extract<BatchAction, { type: Type }>;

/** Agents use the same repository, and now and then hold one of its locks. */
const RETRY = { retries: 2, minTimeout: 300 };

/** The usual reason why a command that passes in the checkout fails in a batch. */
const NOTHING_INSTALLED =
  'It ran in a new worktree, which has no ignored files. If it needs dependencies, install them with --setup, such as --setup "npm ci".';

export function createBatchActions(services: Services) {
  const { pool, events } = services;

  /** `env` is that of the batch, or of one of its items. */
  const run = ({ batch, abort }: OpenBatch, workspace: string, command: string, env = batch.id) =>
    runJobCommand(pool, { workspace, env: taskEnv(services, env), intent: batch.task.intent }, command, abort.signal);

  /** The first items would each wait for this. */
  function askVendors({ batch }: OpenBatch): void {
    for (const { id } of accountsOpenTo(pool, batch.task.tools, batch.workspace)) {
      pollAccount(pool, id, taskEnv(services, batch.id), batch.createdAt, true).then(
        () => events.emit('accounts', id),
        () => {},
      );
    }
  }

  async function start(open: OpenBatch): Promise<BatchOutcome> {
    const { id, base, keep, setup, task } = open.batch;
    askVendors(open);
    if ((keep ?? setup ?? task.until) === null) return { type: 'started', firstCheck: null };
    // The first slot is set up all the same, and a worktree to land in may never be needed.
    const { root } = await open.trees.at(keep === null ? 0 : 'landing', base, open.abort.signal);
    const kept = keep === null ? null : await run(open, root, keep);
    if (kept && !kept.ok) {
      const failure = `--keep must pass before the work, and on your last commit it ${checkWords(kept)}:\n${kept.output}`;
      throw new UserError(failure.trimEnd() + (setup === null ? `\n${NOTHING_INSTALLED}` : ''));
    }
    const check = task.until === null ? null : await run(open, root, task.until, itemTaskId(id, 1));
    open.abort.signal.throwIfAborted();
    return { type: 'started', firstCheck: check && firstCheckOf(check) };
  }

  async function prepare(
    { batch, trees, abort }: OpenBatch,
    { slot, n, base, again }: ActionOf<'prepare'>,
  ): Promise<BatchOutcome> {
    const tree = await trees.at(slot, base, abort.signal);
    return { type: 'prepared', slot, conflicts: again ? await layOver(tree, batchRef(batch.id, n)) : [] };
  }

  async function collect(
    { batch, trees }: OpenBatch,
    { slot, n, base, again }: ActionOf<'collect'>,
  ): Promise<BatchOutcome> {
    const tree = await trees.find(slot);
    if (!tree)
      return {
        type: 'unfit',
        slot,
        commit: null,
        reason: 'Its worktree was deleted or broken while the agent worked.',
      };
    await leaveBranch(tree, batch.branch, batch.published);
    const summary = taskById(pool.db, itemTaskId(batch.id, n))?.task.result?.summary ?? `Unfinished work on item ${n}`;
    const commit = await commitWork(
      tree,
      base,
      batchRef(batch.id, n),
      `${summary}\n\nItem: ${itemTitle(pool.db, batch.id, n)}\n`,
    );
    const place = await strayedTo(tree, { base, tip: batch.tip, since: batch.createdAt });
    if (place) {
      const reason = `Its agent went to ${place}, so its work may include what is not the item's. See whether it committed there.`;
      return { type: 'unfit', slot, commit, reason };
    }
    if (!commit) return { type: 'collected', slot, commit, markers: false, cautions: [] };
    const [markers, files] = await Promise.all([
      again && addsMarkers(tree, base, commit),
      filesBetween(tree, base, commit),
    ]);
    const checks = [batch.task.until, batch.keep].filter(Boolean).join('\n') || null;
    return {
      type: 'collected',
      slot,
      commit,
      markers,
      cautions: await cautionsIn(tree, base, files, tree.root, checks),
    };
  }

  /** An item is not blamed for what fails without it, as when a database is down. */
  async function requireSoundTip(open: OpenBatch, tip: string): Promise<void> {
    const { root } = await open.trees.at('landing', tip, open.abort.signal);
    const kept = await run(open, root, open.batch.keep ?? '');
    if (!kept.ok)
      throw new UserError(
        `--keep no longer passes on the branch as it is, so no item is at fault. It ${checkWords(kept)}:\n${kept.output}`.trimEnd(),
      );
  }

  /** The other items go on where one's work cannot be made a commit. */
  async function keepUncollected(
    { trees }: OpenBatch,
    { slot, n }: ActionOf<'collect'>,
    error: unknown,
  ): Promise<BatchOutcome> {
    const reason = `Its work is left in ${await trees.setAside(slot, n)}, since aiq could not commit it: ${messageOf(error)}`;
    return { type: 'unfit', slot, commit: null, reason };
  }

  async function land(open: OpenBatch, { onto, commits }: ActionOf<'land'>): Promise<BatchOutcome> {
    const { batch, trees, abort } = open;
    const [only, other] = commits;
    const fits = only && !other && only.base === onto;
    if (fits && batch.keep === null) return { type: 'tried', applied: [{ commit: only.commit }], keep: null };
    const tree = await trees.at('landing', fits ? only.commit : onto, abort.signal);
    const applied = fits
      ? [{ commit: only.commit }]
      : await applyInRow(
          tree,
          onto,
          commits.map(({ commit }) => commit),
        );
    const keep =
      batch.keep !== null && applied.some((fate) => typeof fate === 'object')
        ? await run(open, tree.root, batch.keep)
        : null;
    if (keep?.ok === false && applied.filter((fate) => typeof fate === 'object').length === 1)
      await requireSoundTip(open, onto);
    abort.signal.throwIfAborted();
    return {
      type: 'tried',
      applied,
      keep: keep && { ...keep, output: `${keep.output.trimEnd()}\n(it ${checkWords(keep)})`.trimStart() },
    };
  }

  async function publish(
    { batch: { id, branch }, trees }: OpenBatch,
    { from, to, spent }: ActionOf<'publish'>,
  ): Promise<BatchOutcome> {
    const repository = await trees.checkout();
    const problem = await moveBranch(repository, { branch, tipRef: batchRef(id, 'tip'), from, to });
    // A ref that stays does no harm.
    await deleteRefs(
      repository,
      spent.map((n) => batchRef(id, n)),
    ).catch(() => {});
    return { type: 'published', tip: to, problem };
  }

  async function clean({ batch, trees }: OpenBatch): Promise<BatchOutcome> {
    const { id, branch, base, tip, published, cancelling } = batch;
    await trees.removeAll();
    const repository = await trees.checkout();
    if (tip === published) await deleteRefs(repository, [batchRef(id, 'tip')]).catch(() => {});
    if (cancelling) await dropUnusedBranch(repository, branch, base);
    return { type: 'cleaned' };
  }

  async function attempt(
    open: OpenBatch,
    action: Exclude<BatchAction, { type: 'notify' }>,
    repeated: boolean,
  ): Promise<BatchOutcome> {
    if (repeated) {
      open.trees.distrust('slot' in action ? action.slot : 'landing');
      await open.trees.unlockRefs(action.type === 'collect' ? [action.n] : action.type === 'publish' ? ['tip'] : []);
    }
    if (action.type === 'start') return start(open);
    if (action.type === 'prepare') return prepare(open, action);
    if (action.type === 'collect') return collect(open, action);
    if (action.type === 'land') return land(open, action);
    return action.type === 'publish' ? publish(open, action) : clean(open);
  }

  return async (open: OpenBatch, action: BatchAction, repeated: boolean): Promise<BatchOutcome | undefined> => {
    if (action.type === 'notify') return void (await notify(services, open.batch.workspace, action));
    const { signal } = open.abort;
    const runsCommands = ['start', 'prepare', 'land'].includes(action.type);
    const isCalledOff = () => runsCommands && signal.aborted;
    try {
      const shouldRetry = ({ error }: { error: Error }) => !isUserError(error) && !isCalledOff();
      return await pRetry((tries) => attempt(open, action, repeated || tries > 1), { ...RETRY, shouldRetry });
    } catch (error) {
      const kept = action.type === 'collect' && (await keepUncollected(open, action, error).catch(() => null));
      if (kept) return kept;
      const problem = isUserError(error) ? error.message : `aiq could not go on: ${messageOf(error)}`;
      return { type: 'failed', slot: 'slot' in action ? action.slot : null, problem: isCalledOff() ? null : problem };
    }
  };
}
