import type { SessionHistory } from '@aiq/api/documents/details';
import type { Moment, Report } from '@aiq/api/report/report';
import { noteStatus } from '@aiq/core/note';
import { windowName } from '@aiq/core/quota';
import { count } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import type { ComponentChildren } from 'preact';
import { clock, duration } from '../../format.ts';
import { Empty, Event, Facts, Pill, type Tone, Words } from '../../parts/basics.tsx';
import { href } from '../../route.ts';

const TONES: Partial<Record<Moment['kind'], Tone>> = {
  start: 'busy',
  move: 'busy',
  restart: 'busy',
  wait: 'warn',
  'needs-you': 'bad',
  done: 'good',
};

const length = (seconds: number | null) => (seconds ? duration(seconds * SECOND) : null);

const Moments = ({ of, now }: { of: Moment[]; now: number }) => (
  <ol class="events">
    {of.toReversed().map(({ at, kind, summary, details, seconds }) => (
      <Event key={at + summary} time={clock(at, now)} tone={TONES[kind] ?? 'quiet'}>
        <p class="lines">
          <Words text={summary} /> <small>{length(seconds)}</small>
        </p>
        {details.map((line) => (
          <small key={line} class="lines">
            {line}
          </small>
        ))}
      </Event>
    ))}
  </ol>
);

export const Events = ({ report, now }: { report: Report; now: number }) => <Moments of={report.timeline} now={now} />;

export function Notes({ report, archive, now }: { report: Report; archive: SessionHistory['notes']; now: number }) {
  const notes = [...(report.note ? [report.note] : []), ...archive.filter(({ text }) => text !== report.note?.text)];
  if (notes.length === 0) return <Empty text="No note yet. The agent writes one when its account runs low." />;
  return (
    <>
      {notes.map(({ at, text }) => (
        <Part key={at} title={`Written ${clock(at, now)}`} aside={<Pill state={noteStatus(text)} />}>
          <pre>{text}</pre>
        </Part>
      ))}
    </>
  );
}

export const Part = (props: { title: string; aside?: ComponentChildren; children: ComponentChildren }) => (
  <section class="part" aria-label={props.title}>
    <div class="spread">
      <h3>{props.title}</h3>
      {props.aside}
    </div>
    {props.children}
  </section>
);

export const totalOf = ({ commits, files, added, deleted }: NonNullable<Report['changes']>): string =>
  `${count(commits.length, 'commit')}, ${count(files.length, 'file')}, +${added} −${deleted}`;

export function Summary({ report, now }: { report: Report; now: number }) {
  const { id, needs_you, last_words, decided, time, accounts, check, changes, commands, task } = report;
  const reviews = report.timeline.filter(({ kind }) => kind === 'review');
  const leftovers = { 'Commands that aiq ended': commands.ended, 'Commands left running': commands.left_running };
  return (
    <>
      {needs_you.length > 0 && (
        <ul class="callout warn">
          {needs_you.map((need) => (
            <li key={need} class="lines">
              <Words text={need} />
            </li>
          ))}
        </ul>
      )}
      <Facts
        of={{
          Worked: length(time.worked_seconds),
          Waited: length(time.waited_seconds),
          'Starting and moving': length(time.moving_seconds),
          Idle: length(time.idle_seconds),
          'Needed you': length(time.needs_you_seconds),
          Down: length(time.down_seconds),
          Changed: changes && (
            <a class="link" href={href('sessions', id, 'changes')}>
              {totalOf(changes)}
            </a>
          ),
        }}
      />
      {last_words && (
        <Part title="The agent's last words">
          <p class="lines">{last_words}</p>
        </Part>
      )}
      {decided.length > 0 && (
        <Part title="Decided without you">
          <Moments of={decided} now={now} />
        </Part>
      )}
      {reviews.length > 0 && (
        <Part title="Review">
          <Moments of={reviews} now={now} />
        </Part>
      )}
      <Part title="Accounts">
        <table>
          <tbody>
            {accounts.map(({ account, worked_seconds, used_pct }) => (
              <tr key={account}>
                <td class="path">{account}</td>
                <td class="soft">
                  {Object.entries(used_pct)
                    .map(([key, pct]) => `${Math.round(pct)}% of ${windowName({ key })}`)
                    .join(', ')}
                </td>
                <td>{length(worked_seconds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Part>
      {check && (
        <Part
          title={`Check, ${count(check.runs, 'run')}`}
          aside={
            <Pill
              state={`${check.ok ? 'passed' : 'failed'} ${clock(check.at, now)}`}
              tone={check.ok ? 'good' : 'bad'}
            />
          }
        >
          <pre>{`$ ${check.command}\n${check.output}`}</pre>
        </Part>
      )}
      {Object.entries(leftovers).map(
        ([title, list]) =>
          list.length > 0 && (
            <Part key={title} title={title}>
              <pre>{list.map(({ at, command }) => `${clock(at, now)}  ${command}`).join('\n')}</pre>
            </Part>
          ),
      )}
      {task && (
        <Part title="Task">
          <pre>{task}</pre>
        </Part>
      )}
    </>
  );
}
