import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import { countWords } from '@aiq/core/batch/status';
import { count } from '@aiq/core/text';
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

const Chosen = ({ task, ...rest }: { task: TaskSummary; overview: Overview; tab?: string }) =>
  task.progress ? <Batch task={task} progress={task.progress} {...rest} /> : <Task task={task} {...rest} />;

/** One that the overview does not list, since it ended long ago or has only just been added. */
function Unlisted({ id, overview, tab }: { id: string; overview: Overview; tab?: string }) {
  const found = useResource<TaskStory>(`task?id=${encodeURIComponent(id)}`, overview.now);
  return (
    <Loaded from={found}>
      {(story) => <Chosen task={{ ...story, version: story.commands.length }} overview={overview} tab={tab} />}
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
  const task = useChosen(tasks, shown);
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
        <TaskRows tasks={open} current={task?.id} />
      </Card>
      {ended.length > 0 && (
        <Card title="Ended">
          <TaskRows tasks={ended} current={task?.id ?? id} />
          {more}
        </Card>
      )}
    </>
  );
  return (
    <Split list={list} chosen={id !== undefined} back={href('queue')}>
      {task && <Chosen key={task.id} task={task} overview={overview} tab={tab} />}
      {shown === 'new' && <AddTask overview={overview} />}
      {!task && id && id !== 'new' && <Unlisted key={id} id={id} overview={overview} tab={tab} />}
    </Split>
  );
}
