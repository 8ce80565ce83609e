/** One pass over the queue, which is what gives it its order. */
import type { TaskEffect, TaskWorld } from './protocol.ts';
import { queueOrder, type Task } from './state.ts';

/**
 * Calls `tick` for each task, those that run first and then the others in queue order. A task whose accounts are being
 * vetted is about to start, so the `view` that later tasks get shows its workspace and its worker slot as taken. No
 * other wait holds anything.
 */
export function passOver(
  tasks: Task[],
  tick: (task: Task, view: (world: TaskWorld) => TaskWorld) => TaskEffect[],
): void {
  const workspaces = new Map<string, string>();
  const slots = new Map<string, number>();
  for (const task of tasks.toSorted((a, b) => Number(!a.run) - Number(!b.run) || queueOrder(a, b))) {
    const effects = tick(task, (world) => ({
      ...world,
      occupant: world.occupant ?? workspaces.get(task.workspace) ?? null,
      accounts: world.accounts.map((account) => ({
        ...account,
        leases: { ...account.leases, worker: account.leases.worker + (slots.get(account.id) ?? 0) },
      })),
    }));
    for (const effect of effects) {
      if (effect.type !== 'vet') continue;
      workspaces.set(task.workspace, `task ${task.id}`);
      slots.set(effect.holds, (slots.get(effect.holds) ?? 0) + 1);
    }
  }
}
