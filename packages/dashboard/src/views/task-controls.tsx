/** What a task or a batch waits for, and the buttons that act on it. */
import type { TaskSummary } from '@aiq/api/documents/overview';
import { isNeverCharged } from '@aiq/core/batch/approval';
import { perform } from '../api.ts';
import { Action, Reply } from '../parts/actions.tsx';
import { Words } from '../parts/basics.tsx';

type Props = { task: TaskSummary };

export const needsUser = ({ state }: TaskSummary): boolean => state === 'needs-you' || state === 'needs-approval';

/** What the task waits for, without the sentences that only name a command for which the page has a button. */
export function TaskReason({ task: { id, question, reason } }: Props) {
  // An agent's words are shown as they are, and never set like one of aiq's commands.
  if (question) return <>{question}</>;
  const hint = new RegExp(`(?<=[.\\n])\\s*\`aiq queue (approve|resume|retry|show|answer) ${id}[^.]*\\.`, 'g');
  return <Words text={(reason ?? '').replace(hint, '').trim()} />;
}

export const Answer = ({
  id,
  item,
  milestones,
  hint,
}: {
  id: string;
  item?: number;
  milestones?: number;
  hint: string;
}) => (
  <Reply
    draft={`answer ${id} ${item ?? ''}`}
    hint={hint}
    label="Answer"
    send={(text) => perform('queue.answer', { id, item, milestones, text })}
  />
);

export function TaskRemedy({ task: { id, approval, question, milestones, progress } }: Props) {
  if (approval) {
    return (
      <>
        <Action label="Decline" action={() => perform('queue.decline', { id, run: approval.run })} />
        <Action
          label={progress && isNeverCharged(approval) ? 'Approve all its runs there' : 'Approve once'}
          kind="primary"
          action={() => perform('queue.approve', { id, run: approval.run })}
        />
      </>
    );
  }
  if (question !== null) return <Answer id={id} milestones={milestones} hint="Your answer" />;
  const label = progress?.parked ? 'Retry all parked' : 'Retry';
  return <Action label={label} kind="primary" action={() => perform('queue.retry', { id })} />;
}

/** The other ways to go on with a task that has halted, for which the Overview has no room. */
export function MoreRemedies({ task: { id, state, question, denied, progress, sandbox, yolo } }: Props) {
  if (state !== 'needs-you') return null;
  const hint = progress ? 'An answer for all parked items' : 'An instruction with which it goes on';
  const mayLackPermission = !yolo && (denied.length > 0 || Boolean(progress?.parked));
  return (
    <>
      {question === null && progress?.parked !== 0 && <Answer id={id} hint={hint} />}
      {mayLackPermission && (
        <details class="more-remedies" open={denied.length > 0}>
          <summary>
            {denied.length > 0 ? `It was not permitted: ${denied.join('; ')}` : 'If a permission is missing'}
          </summary>
          <div class="actions">
            {!sandbox && (
              <Action
                label="Retry in the sandbox"
                title="From now on its agent may run any command, confined to the folder"
                action={() => perform('queue.retry', { id, sandbox: true })}
              />
            )}
            <Action
              label="Retry with no checks"
              confirm="From now on, let its agent run any command, with no permission checks and no sandbox?"
              action={() => perform('queue.retry', { id, yolo: true })}
            />
          </div>
        </details>
      )}
    </>
  );
}

export function TaskControls({ task: { id, state, ended_at, progress } }: Props) {
  if (ended_at !== null)
    return progress && state === 'done' ? null : <Action label="Retry" action={() => perform('queue.retry', { id })} />;
  const cancelling = progress
    ? 'Cancel this batch? What has landed stays, and the work in hand is saved under its items.'
    : 'Cancel this task? A running milestone is ended, and its work stays as it is.';
  return (
    <>
      {state === 'running' && (
        <Action
          label="Finish and pause"
          title="Pause once what is running has ended by itself"
          action={() => perform('queue.pause', { id, finish: true })}
        />
      )}
      {state === 'paused' ? (
        <Action label="Resume" action={() => perform('queue.resume', { id })} />
      ) : (
        <Action label="Pause" action={() => perform('queue.pause', { id })} />
      )}
      <Action
        label={progress ? 'Cancel batch' : 'Cancel task'}
        kind="danger"
        confirm={cancelling}
        action={() => perform('queue.cancel', { id })}
      />
    </>
  );
}
