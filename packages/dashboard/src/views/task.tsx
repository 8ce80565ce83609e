import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import { useResource } from '../connection.ts';
import { Empty, Loaded, Tabs } from '../parts/basics.tsx';
import { Log } from '../parts/log.tsx';
import { href } from '../route.ts';
import { Milestones } from './milestones.tsx';
import { TaskHead } from './task-head.tsx';

const TABS = ['milestones', 'checkpoint', 'log', 'goal'];

export function Task(props: { task: TaskSummary; overview: Overview; tab?: string }) {
  const { task, overview } = props;
  const { id, state } = task;
  const { now } = overview;
  const version = `${task.version} ${state}`;
  const story = useResource<TaskStory>(`task?id=${id}`, version);
  const tab = TABS.find((name) => name === props.tab) ?? 'milestones';
  function show({ history, commands, checkpoint, goal }: TaskStory) {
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
