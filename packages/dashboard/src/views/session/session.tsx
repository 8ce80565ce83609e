/** One session: how it stands, and its tabs. */
import type { SessionHistory } from '@aiq/api/documents/details';
import type { Overview, SessionSummary } from '@aiq/api/documents/overview';
import type { Report } from '@aiq/api/report/report';
import { MINUTE, SECOND } from '@aiq/core/time';
import { useResource } from '../../connection.ts';
import { clock, folderName, permissionWords, shortPath } from '../../format.ts';
import { Card, Facts, Loaded, Pill, Tabs, Words } from '../../parts/basics.tsx';
import { LiveTerminal } from '../../parts/terminal.tsx';
import { Timeline } from '../../parts/timeline.tsx';
import { href } from '../../route.ts';
import { Changes } from './changes.tsx';
import { Bounds, Controls, Say } from './controls.tsx';
import { Conversation } from './conversation.tsx';
import { Events, Notes, Summary } from './report.tsx';
import { StartWarnings } from './start.tsx';

/** Time, quota, notes and files change with no event, and the last restore point is saved after the end. */
const REFRESH_MS = 3 * SECOND;

export function State({ session: { finished, outcome, state } }: { session: SessionSummary }) {
  if (finished) return <Pill state="done" />;
  if (outcome === 'stop-time' && state === 'stopped') return <Pill state="out of time" tone="warn" />;
  return <Pill state={state} />;
}

/** Ten minutes after its end nothing more happens to a session that is not in its history. */
const refreshOf = ({ endedAt }: SessionSummary, now: number) =>
  endedAt === null || now - endedAt < 10 * MINUTE ? REFRESH_MS : undefined;

function Night({ history: { track }, now }: { history: SessionHistory; now: number }) {
  const [first, last] = [track.stretches[0], track.stretches.at(-1)];
  if (!first || !last) return null;
  const to = Math.max(last.to ?? now, first.from + MINUTE);
  return (
    <Card title="Timeline">
      <Timeline tracks={[track]} from={first.from} to={to} now={now} />
    </Card>
  );
}

/** The tabs that need the report, which takes some calls to git. */
function Reported(props: { session: SessionSummary; tab: string; history?: SessionHistory; now: number }) {
  const { session, tab, history, now } = props;
  const report = useResource<Report>(`report?id=${session.id}`, `${session.version} ${tab}`, refreshOf(session, now));
  return (
    <Loaded from={report}>
      {(value) => {
        if (tab === 'changes')
          return <Changes report={value} refreshMs={session.ended ? undefined : REFRESH_MS} now={now} />;
        if (tab === 'events') return <Events report={value} now={now} />;
        if (tab === 'notes') return <Notes report={value} archive={history?.notes ?? []} now={now} />;
        return <Summary report={value} now={now} />;
      }}
    </Loaded>
  );
}

function Header({ session, overview: { now, home } }: { session: SessionSummary; overview: Overview }) {
  const { id, workspace, account, reason, forecast, task, state, until, stopAt } = session;
  const words = reason ?? forecast?.summary;
  return (
    <section class="card body" aria-label="Session">
      <div class="title">
        <h1>{folderName(workspace)}</h1>
        <State session={session} />
        <Controls session={session} />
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
          Branch: session.branch,
          Started: clock(session.started_at, now),
          'Stops by': stopAt !== null && !session.ended && !session.finished && clock(stopAt, now),
          Permissions: permissionWords(session),
          Check: until && <code>{until}</code>,
          Session: id,
        }}
      />
      {words && (
        <p class={`callout lines reason ${state === 'needs-you' ? 'bad' : 'quiet'}`}>
          <span>
            <Words text={words} />
          </span>
        </p>
      )}
      {!session.ended && <StartWarnings session={session} />}
    </section>
  );
}

export function Session(props: { session: SessionSummary; overview: Overview; tab?: string }) {
  const { session, overview } = props;
  const { id, ended, version } = session;
  const { now } = overview;
  const refreshMs = refreshOf(session, now);
  const history = useResource<SessionHistory>(`session?id=${id}`, version, refreshMs).value;
  const always = ['conversation', 'report', 'changes', 'events', 'notes'];
  const tabs = ended ? always : ['terminal', ...always, 'settings'];
  const tab = tabs.find((name) => name === props.tab) ?? (ended ? 'report' : 'terminal');
  function body() {
    if (tab === 'terminal') return <LiveTerminal id={id} />;
    if (tab === 'conversation') return <Conversation id={id} version={version} refreshMs={refreshMs} now={now} />;
    if (tab === 'settings') return <Bounds session={session} now={now} />;
    return <Reported session={session} tab={tab} history={history} now={now} />;
  }
  return (
    <>
      <Header session={session} overview={overview} />
      <section class="card session-tabs">
        <Tabs label="Session views" names={tabs} current={tab} to={(name) => href('sessions', id, name)} />
        <div class="body">
          {body()}
          {!ended && ['terminal', 'conversation'].includes(tab) && (
            <div class="actions">
              <Say id={id} hint="A message, which the agent gets after its current step" />
            </div>
          )}
        </div>
      </section>
      {history && <Night history={history} now={now} />}
    </>
  );
}
