import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import { countWords } from '@aiq/core/batch/status';
import { count } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import { useState } from 'preact/hooks';
import { perform } from '../api.ts';
import { useResource } from '../connection.ts';
import { folderName } from '../format.ts';
import { Action } from '../parts/actions.tsx';
import { Card, Empty, Loaded, Pill, Row, Split } from '../parts/basics.tsx';
import { ProgressBar } from '../parts/items.tsx';
import { useOlder } from '../parts/older.tsx';
import { href, useChosen } from '../route.ts';
import { AddTask } from './add-task.tsx';
import { Batch } from './batch.tsx';
import { Task } from './task.tsx';

export function TaskRows({ tasks, current }: { tasks: TaskSummary[]; current?: string }) {
  if (tasks.length === 0) return <Empty text="No task is queued. Add one here, or with `aiq queue add`." />;
  return (
    <>
      {tasks.map(({ id, workspace, milestones, progress, state, goal }) => (
        <Row key={id} to={href('queue', id)} current={id === current}>
          <div class="spread">
            <span class="clip">
              <strong>{folderName(workspace)}</strong>{' '}
              <small>{progress ? 'batch' : milestones > 0 && count(milestones, 'milestone')}</small>
            </span>
            <Pill state={state} />
          </div>
          <span class="clip">{goal}</span>
          {progress && <ProgressBar progress={progress} />}
          {progress && <small class="clip">{countWords(progress)}</small>}
        </Row>
      ))}
    </>
  );
}

export const AddLink = () => (
  <a class="button" href={href('queue', 'new')}>
    Add task
  </a>
);

/** A restore point is saved beside the task's steps, with no entry in its history. */
const POINTS_REFRESH_MS = 2 * SECOND;

/** The overview does not list a task that ended long ago, or that has only just been added. */
function Chosen({ id, overview, tab }: { id: string; overview: Overview; tab?: string }) {
  const listed = overview.tasks.find((task) => task.id === id);
  const story = useResource<TaskStory>(
    `task?id=${encodeURIComponent(id)}`,
    listed ? `${listed.version} ${listed.state}` : overview.now,
    tab === 'undo' ? POINTS_REFRESH_MS : undefined,
  );
  const value = listed ?? (story.value && { ...story.value, version: 0 });
  return (
    <Loaded from={{ ...story, value }}>
      {(task) =>
        task.progress ? (
          <Batch {...{ task, story, overview, tab }} progress={task.progress} />
        ) : (
          <Task {...{ task, story, overview, tab }} />
        )
      }
    </Loaded>
  );
}

export function Queue({ overview, id, tab }: { overview: Overview; id?: string; tab?: string }) {
  const { tasks, queuePaused } = overview;
  const open = tasks.filter((task) => !task.ended_at);
  const { all, more } = useOlder(
    tasks.filter((task) => task.ended_at),
    'ended-tasks',
  );
  const ended = all
    .filter((task) => !open.some((reopened) => reopened.id === task.id))
    .sort((a, b) => Date.parse(b.ended_at ?? '') - Date.parse(a.ended_at ?? ''));
  // An empty queue opens on the form, which must stay if a task arrives while the user types.
  const [wasEmpty] = useState(tasks.length === 0);
  const shown = id ?? (wasEmpty ? 'new' : undefined);
  const chosen = useChosen(tasks, shown)?.id ?? id;
  const controls = (
    <div class="actions">
      {queuePaused ? (
        <Action label="Resume all" kind="primary" action={() => perform('queue.resume', {})} />
      ) : (
        open.length > 0 && <Action label="Pause all" kind="plain" action={() => perform('queue.pause', {})} />
      )}
      <AddLink />
    </div>
  );
  const list = (
    <>
      <Card title={queuePaused ? 'Paused' : 'Queue'} aside={controls}>
        <TaskRows tasks={open} current={chosen} />
      </Card>
      {ended.length > 0 && (
        <Card title="Ended">
          <TaskRows tasks={ended} current={chosen} />
          {more}
        </Card>
      )}
    </>
  );
  return (
    <Split list={list} chosen={id !== undefined} back={href('queue')}>
      {shown === 'new' ? (
        <AddTask overview={overview} />
      ) : (
        chosen && <Chosen key={chosen} id={chosen} overview={overview} tab={tab} />
      )}
    </Split>
  );
}
