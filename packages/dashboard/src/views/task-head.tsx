import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import { FIRST_CHECK_WORDS } from '@aiq/core/job/check';
import { clip } from '@aiq/core/text';
import type { ComponentChildren } from 'preact';
import { clock, folderName, permissionWords, shortPath } from '../format.ts';
import { Facts, Pill, Words } from '../parts/basics.tsx';
import { MoreRemedies, needsUser, TaskControls, TaskReason, TaskRemedy } from './task-controls.tsx';

/** What `aiq queue add` would have said, and why the accounts at the top of the list may not be used. */
function remarksOn(story: TaskStory, { accounts }: Overview): string[] {
  const { tools, left_out, uncommitted, first_check, ended_at } = story;
  const best = accounts[0];
  const isOutOfReach = best && !tools.includes(best.provider) && left_out.length === 0 && ended_at === null;
  return [
    ...left_out,
    isOutOfReach && `${best.id} ranks first, but ${best.provider} is not among the tools that this may use.`,
    uncommitted.length > 0 && `Your uncommitted work is not included: ${clip(uncommitted.join(', '), 300)}`,
    first_check && first_check.outcome !== 'fails' && `The check ${FIRST_CHECK_WORDS[first_check.outcome]}.`,
  ].filter((text) => typeof text === 'string');
}

interface Props {
  task: TaskSummary;
  story: TaskStory | undefined;
  overview: Overview;
  /** Those that only a task or only a batch has. */
  facts: Record<string, ComponentChildren>;
}

/** The card at the top of a task or a batch. */
export function TaskHead({ task, story, overview, facts }: Props) {
  const { id, state, workspace } = task;
  const kind = task.progress ? 'Batch' : 'Task';
  return (
    <section class="card body" aria-label={kind}>
      <div class="title">
        <h1>{folderName(workspace)}</h1>
        <Pill state={state} />
        <div class="actions">
          <TaskControls task={task} />
        </div>
      </div>
      <p class="opening">{task.goal}</p>
      <Facts
        of={{
          Tools: task.tools.join(', '),
          Workspace: shortPath(workspace, overview.home),
          Added: clock(task.created_at, overview.now),
          Priority: task.priority !== 0 && task.priority,
          Permissions: permissionWords(task),
          Until: task.until && <code>{task.until}</code>,
          ...facts,
          [kind]: id,
        }}
      />
      {(story ? remarksOn(story, overview) : []).map((text) => (
        <small key={text}>
          <Words text={text} />
        </small>
      ))}
      {task.reason && (
        <div class={`callout ${needsUser(task) ? 'bad' : 'quiet'}`}>
          <p class="lines">
            <TaskReason task={task} />
          </p>
          {needsUser(task) && (
            <div class="actions">
              <TaskRemedy task={task} />
              <MoreRemedies task={task} />
            </div>
          )}
        </div>
      )}
    </section>
  );
}
