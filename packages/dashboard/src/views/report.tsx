import type { SessionHistory } from '@aiq/api/documents/details';
import type { Moment, Report } from '@aiq/api/report/report';
import { noteStatus } from '@aiq/core/note';
import { windowName } from '@aiq/core/quota';
import { count } from '@aiq/core/text';
import { SECOND } from '@aiq/core/time';
import type { ComponentChildren } from 'preact';
import { clock, duration } from '../format.ts';
import { CopyCommand } from '../parts/actions.tsx';
import { Empty, Event, Facts, Pill, type Tone, Words } from '../parts/basics.tsx';

/** A build folder that was not ignored can hold thousands. */
const MOST_LINES = 200;

const TONES: Partial<Record<Moment['kind'], Tone>> = {
  start: 'busy',
  move: 'busy',
  restart: 'busy',
  wait: 'warn',
  'needs-you': 'bad',
  done: 'good',
};

const length = (seconds: number | null) => (seconds ? duration(seconds * SECOND) : null);

export const Events = ({ report, now }: { report: Report; now: number }) => (
  <ol class="events">
    {report.timeline.toReversed().map(({ at, kind, summary, details, seconds }) => (
      <Event key={at + summary} time={clock(at, now)} tone={TONES[kind] ?? 'quiet'}>
        <p class="lines">
          <Words text={summary} /> <small>{length(seconds)}</small>
        </p>
        {details.map((line) => (
          <small key={line}>{line}</small>
        ))}
      </Event>
    ))}
  </ol>
);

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

const Part = (props: { title: string; aside?: ComponentChildren; children: ComponentChildren }) => (
  <section class="part">
    <div class="spread">
      <h3>{props.title}</h3>
      {props.aside}
    </div>
    {props.children}
  </section>
);

function Changes({ changes }: { changes: NonNullable<Report['changes']> }) {
  const { commits, files, added, deleted, flagged_tests } = changes;
  const total = `${count(commits.length, 'commit')}, ${count(files.length, 'file')}, +${added} −${deleted}`;
  return (
    <Part title="Changes" aside={<small>{total}</small>}>
      {commits.length > 0 && <pre>{commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`).join('\n')}</pre>}
      <table>
        <tbody>
          {files.slice(0, MOST_LINES).map((file) => (
            <tr key={file.path}>
              <td class="path">
                {file.path} {flagged_tests.includes(file.path) && <Pill state="test" tone="warn" />}
              </td>
              <td class="soft">{file.change}</td>
              <td>{`+${file.added} −${file.deleted}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {files.length > MOST_LINES && <small>and {files.length - MOST_LINES} more</small>}
    </Part>
  );
}

export function Summary({ report, now }: { report: Report; now: number }) {
  const { needs_you, time, accounts, check, changes, commands, restore_points, git_problem, task } = report;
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
        }}
      />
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
      {changes && <Changes changes={changes} />}
      {Object.entries(leftovers).map(
        ([title, list]) =>
          list.length > 0 && (
            <Part key={title} title={title}>
              <pre>{list.map(({ at, command }) => `${clock(at, now)}  ${command}`).join('\n')}</pre>
            </Part>
          ),
      )}
      <Part title="Restore points">
        {git_problem && <p class="soft">{git_problem}</p>}
        {restore_points.map(({ n, at, label, restore }) => (
          <details key={n}>
            <summary>{`${clock(at, now)} · ${label}`}</summary>
            <div class="actions">
              <CopyCommand command={restore} />
            </div>
          </details>
        ))}
      </Part>
      {task && (
        <Part title="Task">
          <pre>{task}</pre>
        </Part>
      )}
    </>
  );
}
