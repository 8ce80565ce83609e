import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import { perform } from '../api.ts';
import type { Resource } from '../connection.ts';
import { Empty, Loaded, Tabs } from '../parts/basics.tsx';
import { Log } from '../parts/log.tsx';
import { RestorePoints } from '../parts/restore-points.tsx';
import { href } from '../route.ts';
import { Milestones } from './milestones.tsx';
import { TaskHead } from './task-head.tsx';

const TABS = ['milestones', 'checkpoint', 'log', 'goal', 'undo'];

function Undo({ story: { id, restore_points }, now }: { story: TaskStory; now: number }) {
  if (restore_points.length === 0)
    return <Empty text="There is no restore point. In a git checkout, aiq saves one before the first milestone." />;
  return (
    <>
      <p class="soft">A task that is at work must be paused before you undo it.</p>
      <RestorePoints points={restore_points} undo={(to) => perform('queue.undo', { id, to })} now={now} />
    </>
  );
}

export function Task(props: { task: TaskSummary; story: Resource<TaskStory>; overview: Overview; tab?: string }) {
  const { task, story, overview } = props;
  const { id, state } = task;
  const { now } = overview;
  const version = `${task.version} ${state}`;
  const tab = TABS.find((name) => name === props.tab) ?? 'milestones';
  function show(value: TaskStory) {
    const { history, commands, checkpoint, goal } = value;
    if (tab === 'undo') return <Undo story={value} now={now} />;
    if (tab === 'milestones') return <Milestones history={history} commands={commands} now={now} />;
    if (tab === 'goal') return <pre>{goal}</pre>;
    return checkpoint ? <pre>{checkpoint}</pre> : <Empty text="There is a checkpoint after the first milestone." />;
  }
  const facts = { Milestones: `${task.milestones}, with a budget of ${task.max_milestones}` };
  return (
    <>
      <TaskHead task={task} story={story.value} overview={overview} facts={facts} />
      <section class="card">
        <Tabs label="Task views" names={TABS} current={tab} to={(name) => href('queue', id, name)} />
        <div class="body">
          {tab === 'log' ? (
            <Log id={id} version={version} growing={state === 'running'} command={`aiq queue logs ${id}`} />
          ) : (
            <Loaded from={story}>{show}</Loaded>
          )}
        </div>
      </section>
    </>
  );
}
