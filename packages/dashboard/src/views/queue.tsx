import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { MilestoneView, TaskDetail } from '@aiq/api/documents/task-detail';
import { count } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import type { LogChunk } from '@aiq/store/task-files';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { perform } from '../api.ts';
import { useResource } from '../connection.ts';
import { clock, duration, folderName, shortPath } from '../format.ts';
import { Action, Reply } from '../parts/actions.tsx';
import { Card, Empty, Event, Facts, Loaded, Pill, Row, Split, Tabs, type Tone, Words } from '../parts/basics.tsx';
import { href, useChosen } from '../route.ts';
import { AddTask } from './add-task.tsx';

const TABS = ['milestones', 'checkpoint', 'log', 'goal'];
/** A log grows with no event from the daemon. */
const LOG_POLL_MS = SECOND;
const OUTCOMES: Partial<Record<MilestoneView['outcome'], Tone>> = {
  running: 'busy',
  complete: 'good',
  limit: 'warn',
  blocked: 'bad',
  failed: 'bad',
};

export const needsUser = ({ state }: TaskSummary): boolean => state === 'needs-you' || state === 'needs-approval';

/** What the task waits for, without the commands for which the page has buttons. */
export function TaskReason({ task: { id, approval, question, reason } }: { task: TaskSummary }) {
  // An agent's words are shown as they are, and never set like one of aiq's commands.
  if (question) return <>{question}</>;
  const command = approval ? `approve ${id} --run ${approval.run}\` allows it once` : `(resume|retry) ${id}\` goes on`;
  return <Words text={(reason ?? '').replace(new RegExp(` \`aiq queue ${command}\\.$`), '')} />;
}

export function TaskRemedy({ task: { id, approval, question } }: { task: TaskSummary }) {
  if (approval) {
    return (
      <>
        <Action label="Decline" action={() => perform('queue.decline', { id })} />
        <Action
          label="Approve once"
          kind="primary"
          action={() => perform('queue.approve', { id, run: approval.run })}
        />
      </>
    );
  }
  if (question === null) return <Action label="Retry" kind="primary" action={() => perform('queue.retry', { id })} />;
  return (
    <Reply
      draft={`answer ${id}`}
      hint="Your answer"
      label="Answer"
      send={(text) => perform('queue.answer', { id, text })}
    />
  );
}

export function TaskRows({ tasks, current }: { tasks: TaskSummary[]; current?: string }) {
  if (tasks.length === 0) return <Empty text="No task is queued. Add one here, or with `aiq queue add`." />;
  return (
    <>
      {tasks.map((task) => (
        <Row key={task.id} to={href('queue', task.id)} current={task.id === current}>
          <div class="spread">
            <span class="clip">
              <strong>{folderName(task.workspace)}</strong>{' '}
              {task.milestones > 0 && <small>{count(task.milestones, 'milestone')}</small>}
            </span>
            <Pill state={task.state} />
          </div>
          <span class="clip">{task.goal}</span>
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

function Milestones({ history, now }: { history: MilestoneView[]; now: number }) {
  if (history.length === 0) return <Empty text="No milestone has run yet." />;
  return (
    <ol class="events">
      {history.toReversed().map(({ n, account, started_at, ended_at, outcome, detail, result, check }) => (
        <Event key={n} time={clock(started_at, now)} tone={OUTCOMES[outcome] ?? 'quiet'}>
          <p>
            <strong>Milestone {n}</strong>{' '}
            <small>
              {[account, duration((ended_at ? Date.parse(ended_at) : now) - Date.parse(started_at)), outcome].join(
                ' · ',
              )}
            </small>
          </p>
          {detail && <p class="lines">{detail}</p>}
          {result?.tests && <small class="lines">Tests: {result.tests}</small>}
          {check && (
            <details>
              <summary>The check {check.ok ? 'passed' : 'failed'}</summary>
              <pre>{check.output || '(no output)'}</pre>
            </details>
          )}
        </Event>
      ))}
    </ol>
  );
}

/** The end of the log. It follows new lines unless the user has scrolled up. */
function Log({ task: { id, state, version } }: { task: TaskSummary }) {
  const [polls, setPolls] = useState(0);
  const log = useResource<LogChunk>(`log?id=${id}`, `${version} ${polls}`);
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useEffect(() => {
    const timer = state === 'running' ? setInterval(() => setPolls((n) => n + 1), LOG_POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [state]);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [log.value?.offset]);
  function scrolled({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: Element }): void {
    follows.current = scrollHeight - scrollTop - clientHeight < 2;
  }
  return (
    <Loaded from={log}>
      {({ text }) =>
        text ? (
          <>
            <pre ref={box} onScroll={scrolled}>
              {text}
            </pre>
            <small>
              <Words text={`\`aiq queue logs ${id}\` prints all of it.`} />
            </small>
          </>
        ) : (
          <Empty text="The log is empty until a milestone runs." />
        )
      }
    </Loaded>
  );
}

function Task(props: { task: TaskSummary; overview: Overview; tab?: string }) {
  const { task, overview } = props;
  const { id, state, workspace } = task;
  const { now, home } = overview;
  const detail = useResource<TaskDetail>(`task?id=${id}`, `${task.version} ${state}`);
  const tab = TABS.find((name) => name === props.tab) ?? 'milestones';
  function show({ history, checkpoint, goal }: TaskDetail) {
    if (tab === 'milestones') return <Milestones history={history} now={now} />;
    if (tab === 'goal') return <pre>{goal}</pre>;
    return checkpoint ? <pre>{checkpoint}</pre> : <Empty text="There is a checkpoint after the first milestone." />;
  }
  return (
    <>
      <section class="card body" aria-label="Task">
        <div class="title">
          <h1>{folderName(workspace)}</h1>
          <Pill state={state} />
          {task.ended_at === null && (
            <div class="actions">
              {state === 'paused' ? (
                <Action label="Resume" action={() => perform('queue.resume', { id })} />
              ) : (
                <Action label="Pause" action={() => perform('queue.pause', { id })} />
              )}
              <Action
                label="Cancel task"
                kind="danger"
                confirm="Cancel this task? A running milestone is ended, and its work stays as it is."
                action={() => perform('queue.cancel', { id })}
              />
            </div>
          )}
        </div>
        <p class="opening">{task.goal}</p>
        <Facts
          of={{
            Tools: task.tools.join(', '),
            Workspace: shortPath(workspace, home),
            Added: clock(task.created_at, now),
            Milestones: `${task.milestones}, with a budget of ${task.max_milestones}`,
            Priority: task.priority !== 0 && task.priority,
            Permissions: task.sandbox ? 'in the sandbox' : task.yolo && 'not checked',
            Until: task.until && <code>{task.until}</code>,
            Task: id,
          }}
        />
        {task.reason && (
          <div class={`callout ${needsUser(task) ? 'bad' : 'quiet'}`}>
            <p class="lines">
              <TaskReason task={task} />
            </p>
            {needsUser(task) && (
              <div class="actions">
                <TaskRemedy task={task} />
              </div>
            )}
          </div>
        )}
      </section>
      <section class="card">
        <Tabs label="Task views" names={TABS} current={tab} to={(name) => href('queue', id, name)} />
        <div class="body">{tab === 'log' ? <Log task={task} /> : <Loaded from={detail}>{show}</Loaded>}</div>
      </section>
    </>
  );
}

export function Queue({ overview, id, tab }: { overview: Overview; id?: string; tab?: string }) {
  const { tasks, queuePaused } = overview;
  const [open, ended] = [tasks.filter((task) => !task.ended_at), tasks.filter((task) => task.ended_at)];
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
          <TaskRows tasks={ended} current={task?.id} />
        </Card>
      )}
    </>
  );
  return (
    <Split list={list} chosen={id !== undefined} back={href('queue')}>
      {task && <Task key={task.id} task={task} overview={overview} tab={tab} />}
      {shown === 'new' && <AddTask overview={overview} />}
      {!task && shown !== 'new' && <p class="empty late">That is not one of the latest tasks.</p>}
    </Split>
  );
}
