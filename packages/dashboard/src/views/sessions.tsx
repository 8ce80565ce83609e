import type { SessionHistory } from '@aiq/api/documents/details';
import type { Overview, SessionSummary } from '@aiq/api/documents/overview';
import type { Report } from '@aiq/api/report/report';
import { MINUTE } from '@aiq/core/time';
import { perform } from '../api.ts';
import { useResource } from '../connection.ts';
import { clock, folderName, shortPath } from '../format.ts';
import { Action, Reply } from '../parts/actions.tsx';
import { Card, Empty, Facts, Loaded, Pill, Row, Split, Tabs, Words } from '../parts/basics.tsx';
import { LiveTerminal } from '../parts/terminal.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { href, useChosen } from '../route.ts';
import { Events, Notes, Summary } from './report.tsx';

const State = ({ session }: { session: SessionSummary }) => <Pill state={session.finished ? 'done' : session.state} />;

export const Say = ({ id, hint }: { id: string; hint: string }) => (
  <Reply draft={`say ${id}`} hint={hint} label="Send" send={(text) => perform('long.say', { id, text })} />
);

export function SessionRows({ sessions, now, current }: { sessions: SessionSummary[]; now: number; current?: string }) {
  if (sessions.length === 0)
    return <Empty text="No session is running. Start one in your project." command='aiq long auto --task "…"' />;
  return (
    <>
      {sessions.map((session) => (
        <Row key={session.id} to={href('sessions', session.id)} current={session.id === current}>
          <div class="spread">
            <span class="clip">
              <strong>{folderName(session.workspace)}</strong>{' '}
              <small>{session.ended ? clock(session.started_at, now) : session.account}</small>
            </span>
            <State session={session} />
          </div>
          {session.task && <span class="clip">{session.task}</span>}
          {!session.ended && (
            <small class="clip">
              <Words text={session.reason ?? session.forecast?.summary ?? ''} />
            </small>
          )}
        </Row>
      ))}
    </>
  );
}

function Night({ history: { track }, now }: { history: SessionHistory; now: number }) {
  const [first, last] = [track.stretches[0], track.stretches.at(-1)];
  if (!first || !last) return null;
  const to = Math.max(last.to ?? now, first.from + MINUTE);
  return <Timeline tracks={[track]} from={first.from} to={to} now={now} />;
}

/** The tabs that need the report, which takes some calls to git. */
function Reported(props: { session: SessionSummary; tab: string; history?: SessionHistory; now: number }) {
  const { session, tab, history, now } = props;
  const report = useResource<Report>(`report?id=${session.id}`, `${session.version} ${tab}`);
  return (
    <Loaded from={report}>
      {(value) => {
        if (tab === 'events') return <Events report={value} now={now} />;
        if (tab === 'notes') return <Notes report={value} archive={history?.notes ?? []} now={now} />;
        return <Summary report={value} now={now} />;
      }}
    </Loaded>
  );
}

function Session(props: { session: SessionSummary; overview: Overview; tab?: string }) {
  const { session, overview } = props;
  const { id, workspace, account, reason, forecast, ended, task, state } = session;
  const { now, home } = overview;
  const history = useResource<SessionHistory>(`session?id=${id}`, session.version).value;
  const tabs = [...(ended ? [] : ['terminal']), 'report', 'events', 'notes'];
  const tab = tabs.find((name) => name === props.tab) ?? (ended ? 'report' : 'terminal');
  return (
    <>
      <section class="card body" aria-label="Session">
        <div class="title">
          <h1>{folderName(workspace)}</h1>
          <State session={session} />
          {!ended && (
            <div class="actions">
              {session.pid !== null && state !== 'done' && (
                <Action label="Drain" title="Wrap up and move now" action={() => perform('long.drain', { id })} />
              )}
              <Action
                label="Stop"
                kind="danger"
                confirm={`Stop the session in ${folderName(workspace)}? Its agent is ended, and its work stays as it is.`}
                action={() => perform('long.stop', { id })}
              />
            </div>
          )}
        </div>
        {task && <p class="opening">{task}</p>}
        <Facts
          of={{
            Account: account && (
              <a class="link" href={href('accounts', account)}>
                {account}
              </a>
            ),
            Workspace: shortPath(workspace, home),
            Started: clock(session.started_at, now),
            Until: session.until && <code>{session.until}</code>,
            Session: id,
          }}
        />
        {(reason || forecast) && (
          <p class={`callout lines ${state === 'needs-you' ? 'bad' : 'quiet'}`}>
            <span>
              <Words text={reason ?? forecast?.summary ?? ''} />
            </span>
          </p>
        )}
        {history && <Night history={history} now={now} />}
      </section>
      <section class="card">
        <Tabs label="Session views" names={tabs} current={tab} to={(name) => href('sessions', id, name)} />
        <div class="body">
          {tab === 'terminal' ? (
            <>
              <LiveTerminal id={id} />
              <div class="actions">
                <Say id={id} hint="A message, which the agent gets after its current step" />
              </div>
            </>
          ) : (
            <Reported session={session} tab={tab} history={history} now={now} />
          )}
        </div>
      </section>
    </>
  );
}

export function Sessions({ overview, id, tab }: { overview: Overview; id?: string; tab?: string }) {
  const { sessions, now } = overview;
  const [running, ended] = [sessions.filter((session) => !session.ended), sessions.filter((session) => session.ended)];
  const session = useChosen([...running, ...ended], id);
  const list = (
    <>
      <Card title="Sessions">
        <SessionRows sessions={running} now={now} current={session?.id} />
      </Card>
      {ended.length > 0 && (
        <Card title="Ended">
          <SessionRows sessions={ended} now={now} current={session?.id} />
        </Card>
      )}
    </>
  );
  if (sessions.length === 0) return list;
  return (
    <Split list={list} chosen={id !== undefined} back={href('sessions')}>
      {session ? (
        <Session key={session.id} session={session} overview={overview} tab={tab} />
      ) : (
        <Empty text="That is not one of the latest sessions." command={`aiq long report ${id?.replace(/\W/g, '')}`} />
      )}
    </Split>
  );
}
