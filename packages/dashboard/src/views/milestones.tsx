/** What happened to a task or to a batch's item: its milestones, and the user's commands between them. */
import type { MilestoneView, TaskStory } from '@aiq/api/documents/task-detail';
import { reviewWords } from '@aiq/core/job/review';
import { clock, duration } from '../format.ts';
import { Empty, Event, type Tone, Words } from '../parts/basics.tsx';

const OUTCOMES: Partial<Record<MilestoneView['outcome'], Tone>> = {
  running: 'busy',
  complete: 'good',
  limit: 'warn',
  blocked: 'bad',
  failed: 'bad',
};
const COMMANDS: Record<string, string> = {
  approve: 'You approved',
  decline: 'You declined',
  answer: 'You answered',
  pause: 'You paused it',
  resume: 'You resumed it',
  retry: 'You had it try again',
  cancel: 'You cancelled it',
  undo: 'You went back',
};

function choiceWords({ account, passed_over }: MilestoneView): string[] {
  if (passed_over?.length === 0) return [`When it began, ${account} ranked first among the accounts of its tools.`];
  return (passed_over ?? []).map((other) => `Passed over ${other.account}: ${other.reason}.`);
}

/** `choiceIsOld` leaves out why it ran where it did, which the milestone before has said. */
function Milestone({ milestone, choiceIsOld, now }: { milestone: MilestoneView; choiceIsOld: boolean; now: number }) {
  const { n, account, model, started_at, ended_at, outcome, detail, result, check, review, stuck } = milestone;
  const length = duration((ended_at ? Date.parse(ended_at) : now) - Date.parse(started_at));
  const remarks = [...(choiceIsOld ? [] : choiceWords(milestone)), ...(stuck ? [stuck] : [])];
  return (
    <Event time={clock(started_at, now)} tone={OUTCOMES[outcome] ?? 'quiet'}>
      <p>
        <strong>Milestone {n}</strong> <small>{[account, model, length, outcome].filter(Boolean).join(' · ')}</small>
      </p>
      {detail && <p class="lines">{detail}</p>}
      {result?.status === 'blocked' && (
        <p class="lines">
          <strong>Question:</strong> {result.question}
        </p>
      )}
      {result?.tests && <small class="lines">Tests: {result.tests}</small>}
      {remarks.map((text) => (
        <small key={text}>
          <Words text={text} />
        </small>
      ))}
      {check && (
        <details>
          <summary>The check {check.ok ? 'passed' : 'failed'}</summary>
          <pre>{check.output || '(no output)'}</pre>
        </details>
      )}
      {review && <small class="lines">{reviewWords(review)}</small>}
      {review && 'findings' in review && <pre>{review.findings}</pre>}
    </Event>
  );
}

const Command = ({ at, command, detail, now }: TaskStory['commands'][0] & { now: number }) => (
  <Event time={clock(at, now)} tone="quiet">
    <p class="lines">
      {command === 'answer' ? <strong>{COMMANDS.answer}:</strong> : COMMANDS[command]}
      {detail && ` ${detail}`}
      {command !== 'answer' && '.'}
    </p>
  </Event>
);

/** Newest first. */
export function Milestones({ history, commands, now }: Pick<TaskStory, 'history' | 'commands'> & { now: number }) {
  if (history.length + commands.length === 0) return <Empty text="No milestone has run yet." />;
  const events = [
    ...commands.map((command, index) => ({
      at: command.at,
      row: <Command key={`c${index}`} {...command} now={now} />,
    })),
    ...history.map((milestone, index) => {
      const before = history[index - 1];
      const choiceIsOld = before !== undefined && `${choiceWords(before)}` === `${choiceWords(milestone)}`;
      return { at: milestone.started_at, row: <Milestone key={milestone.n} {...{ milestone, choiceIsOld, now }} /> };
    }),
  ];
  events.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return <ol class="events">{events.map(({ row }) => row).reverse()}</ol>;
}
