import type { Overview, SessionSummary, TaskSummary } from '@aiq/api/documents/overview';
import type { ComponentChildren } from 'preact';
import { folderName } from '../format.ts';
import { Pill, Words } from '../parts/basics.tsx';
import { href } from '../route.ts';
import { needsSignIn, SignIn } from './accounts.tsx';
import { Say } from './session/controls.tsx';
import { needsUser, TaskReason, TaskRemedy } from './task-controls.tsx';

export interface Need {
  kind: string;
  to: string;
  name: string;
  about: string | null;
  text: ComponentChildren;
  remedy: ComponentChildren;
}

function sessionRemedy({ id, halt }: SessionSummary): ComponentChildren {
  const link = (tab: string, label: string) => (
    <a class={halt ? 'button' : 'button primary'} href={href('sessions', id, tab)}>
      {label}
    </a>
  );
  if (!halt) return link('terminal', 'Open terminal');
  return (
    <>
      {halt === 'blocked' ? link('notes', 'Read note') : link('report', 'Report')}
      <Say id={id} hint="Your answer" />
    </>
  );
}

function taskNeed({ approval, question, progress }: TaskSummary): string {
  if (approval) return 'approval';
  if (progress?.parked) return 'parked';
  return question === null ? 'stalled' : 'question';
}

/** All that waits for the user: first what holds up an agent, then what only shrinks the pool. */
export const needsOf = ({ sessions, tasks, accounts }: Overview): Need[] => [
  ...sessions
    .filter(({ state }) => state === 'needs-you')
    .map((session) => ({
      kind: session.halt === 'blocked' ? 'question' : 'stalled',
      to: href('sessions', session.id),
      name: folderName(session.workspace),
      about: session.task,
      text: <Words text={session.reason ?? ''} />,
      remedy: sessionRemedy(session),
    })),
  ...tasks.filter(needsUser).map((task) => ({
    kind: taskNeed(task),
    to: href('queue', task.id),
    name: folderName(task.workspace),
    about: task.goal,
    text: <TaskReason task={task} />,
    remedy: (
      <>
        {taskNeed(task) === 'parked' && (
          <a class="button" href={href('queue', task.id)}>
            See why
          </a>
        )}
        <TaskRemedy task={task} />
      </>
    ),
  })),
  ...accounts.filter(needsSignIn).map((account) => ({
    kind: 'sign-in',
    to: href('accounts', account.id),
    name: account.id,
    about: account.email,
    text: `${account.login === 'metered' ? 'Its login is not a subscription' : 'It is signed out'}, so it takes no work.`,
    remedy: <SignIn account={account} />,
  })),
];

export const Needs = ({ needs }: { needs: Need[] }) => (
  <section class="card" aria-label="Needs you">
    <ul>
      {needs.map(({ kind, to, name, about, text, remedy }) => (
        <li key={to} class="row need">
          <Pill state={kind} tone="bad" />
          <div>
            <a class="clip" href={to}>
              <strong>{name}</strong> <small>{about}</small>
            </a>
            <p class="lines">{text}</p>
          </div>
          <div class="actions">{remedy}</div>
        </li>
      ))}
    </ul>
  </section>
);
