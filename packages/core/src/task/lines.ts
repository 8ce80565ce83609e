/**
 * The order in which tasks get their turn. Tasks of one kind would all get the same answer from the accounts, and only
 * one can have a workspace, so a pass looks at the front of each line alone. Its cost does not grow with the queue.
 */

import type { TaskEffect, TaskEvent, TaskWorld } from './protocol.ts';
import type { Task } from './state.ts';
import { queueOrder } from './state.ts';

/** This many tasks of a line are told their own reason for waiting. The rest wait behind them. */
export const FRONT = 10;

interface Place extends Pick<Task, 'id' | 'workspace' | 'priority' | 'createdAt'> {
  kind: string;
  /** Names the line of the tasks that have its kind and its workspace. */
  line: string;
}

export type View = (world: TaskWorld) => TaskWorld;

/** Steps a task in the world that `view` makes of the real one. Gives nothing if that failed. */
type Send = (id: string, event: TaskEvent, view?: View) => { task: Task; effects: TaskEffect[] } | undefined;

function insert(lines: Map<string, Place[]>, key: string, place: Place): Place[] {
  const line = lines.get(key) ?? [];
  line.splice(line.findLastIndex((other) => queueOrder(other, place) <= 0) + 1, 0, place);
  lines.set(key, line);
  return line;
}

function remove(lines: Map<string, Place[]>, key: string, place: Place): void {
  const line = lines.get(key) ?? [];
  if (line.includes(place)) line.splice(line.indexOf(place), 1);
  if (line.length === 0) lines.delete(key);
}

/** It waits for the user to mend or approve something that may be its workspace's alone, and so holds up no line. */
const standsAside = ({ run, proposal, wait }: Task): boolean =>
  !run && (proposal ? proposal.cost === 'metered' && !proposal.approved : wait?.kind === 'barred' && !wait.shared);

const vets = (effects: TaskEffect[]): boolean => effects.some(({ type }) => type === 'vet');

/** Whether the next task of its kind would get the same answer. */
const speaksForLine = (task: Task, effects: TaskEffect[]): boolean =>
  !standsAside(task) && (task.proposal !== null || task.wait?.shared === true || vets(effects));

/** Shows later tasks the workspace and the worker slot of a task that is being vetted, and so about to start, as taken. */
function createReservations() {
  const workspaces = new Map<string, string>();
  const slots = new Map<string, number>();
  return {
    reserve({ id, workspace }: Task, account: string): void {
      workspaces.set(workspace, `task ${id}`);
      slots.set(account, (slots.get(account) ?? 0) + 1);
    },
    viewFrom:
      (workspace: string) =>
      (world: TaskWorld): TaskWorld => ({
        ...world,
        occupant: world.occupant ?? workspaces.get(workspace) ?? null,
        accounts: world.accounts.map((account) => ({
          ...account,
          leases: { ...account.leases, worker: account.leases.worker + (slots.get(account.id) ?? 0) },
        })),
      }),
  };
}

export type Lines = ReturnType<typeof createLines>;

/** `kindOf` is equal for tasks that may use the same accounts in the same way. */
export function createLines(kindOf: (task: Task) => string) {
  const places = new Map<string, Place>();
  const byWorkspace = new Map<string, Place[]>();
  /** Holds the front of each line of `byWorkspace`. */
  const byKind = new Map<string, Place[]>();
  const running = new Set<string>();
  /** An approval is never kept waiting behind tasks that have none. */
  const approved = new Set<string>();
  /** These take turns, a few in each pass. */
  const aside = new Set<string>();
  /** The tasks that have not been told that they wait behind others. */
  let inFront = new Set<string>();

  function join(task: Task): void {
    const kind = kindOf(task);
    const { id, workspace, priority, createdAt } = task;
    const place = { id, workspace, priority, createdAt, kind, line: `${kind} ${workspace}` };
    places.set(task.id, place);
    if (task.wait?.kind !== 'behind') inFront.add(task.id);
    const line = insert(byWorkspace, place.line, place);
    if (!line.slice(0, FRONT).includes(place)) return;
    insert(byKind, kind, place);
    if (line[FRONT]) remove(byKind, kind, line[FRONT]);
  }

  function leave(place: Place): void {
    const line = byWorkspace.get(place.line) ?? [];
    if (line[FRONT] && line.indexOf(place) < FRONT) insert(byKind, place.kind, line[FRONT]);
    remove(byKind, place.kind, place);
    remove(byWorkspace, place.line, place);
    places.delete(place.id);
    inFront.delete(place.id);
  }

  return {
    /** Call it with each new state of a task. */
    update(task: Task): void {
      const place = places.get(task.id);
      const wantsTurn = task.run !== null || !(task.end || task.paused || task.halt);
      const inLine = wantsTurn && !standsAside(task);
      running[task.run ? 'add' : 'delete'](task.id);
      approved[wantsTurn && task.proposal?.approved ? 'add' : 'delete'](task.id);
      aside[wantsTurn && !inLine ? 'add' : 'delete'](task.id);
      if (inLine && !place) join(task);
      else if (!inLine && place) leave(place);
    },

    /** Ticks the tasks that run, then those in front in queue order. Returns them as they are afterwards. */
    pass(send: Send): Task[] {
      const { reserve, viewFrom } = createReservations();
      const ticked = new Map([...running].map((id) => [id, send(id, { type: 'tick' })?.task]));
      const cursors = [...byKind.values()].map((line) => ({ line, at: 0, answers: 0 }));
      for (;;) {
        const heads = cursors.flatMap((cursor) => {
          const place = cursor.answers < FRONT && cursor.line[cursor.at];
          return place ? [{ cursor, place }] : [];
        });
        const [next] = heads.sort((a, b) => queueOrder(a.place, b.place));
        if (!next) break;
        const { cursor, place } = next;
        if (!ticked.has(place.id)) {
          const { task, effects = [] } = send(place.id, { type: 'tick' }, viewFrom(place.workspace)) ?? {};
          ticked.set(place.id, task);
          for (const effect of effects) if (task && effect.type === 'vet') reserve(task, effect.holds);
          if (task && speaksForLine(task, effects)) cursor.answers++;
        }
        // A task that has stepped aside has left the line.
        if (cursor.line[cursor.at] === place) cursor.at++;
      }
      const [...others] = approved;
      for (const id of aside) if (others.push(id) >= approved.size + FRONT) break;
      for (const id of others.filter((other) => !ticked.has(other))) {
        const { task, effects = [] } = send(id, { type: 'tick' }) ?? {};
        ticked.set(id, task);
        if (!vets(effects) && aside.delete(id)) aside.add(id);
      }
      for (const id of inFront) if (!ticked.has(id)) send(id, { type: 'behind' });
      inFront = new Set([...ticked.keys()].filter((id) => !aside.has(id)));
      return [...ticked.values()].filter((task) => task !== undefined);
    },
  };
}
