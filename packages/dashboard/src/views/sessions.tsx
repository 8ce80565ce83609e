import type { Overview, SessionSummary } from '@aiq/api/documents/overview';
import { useResource } from '../connection.ts';
import { learnFolders } from '../folders.ts';
import { clock, folderName } from '../format.ts';
import { Card, Empty, Loaded, Row, Words } from '../parts/basics.tsx';
import { useOlder } from '../parts/older.tsx';
import { href } from '../route.ts';
import { Session, State } from './session/session.tsx';
import { StartSession } from './session/start.tsx';

export const StartLink = () => (
  <a class="button" href={href('sessions', 'new')}>
    Start session
  </a>
);

export function SessionRows({ sessions, now }: { sessions: SessionSummary[]; now: number }) {
  if (sessions.length === 0)
    return (
      <Empty text="No session is running. Start one here, or in your project." command='aiq long auto --task "…"' />
    );
  return (
    <>
      {sessions.map((session) => (
        <Row key={session.id} to={href('sessions', session.id)}>
          <div class="spread">
            <span class="clip">
              <strong>{folderName(session.workspace)}</strong>{' '}
              <small>{session.endedAt === null ? session.account : `ended ${clock(session.endedAt, now)}`}</small>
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

function Ended({ latest, now }: { latest: SessionSummary[]; now: number }) {
  const { all: sessions, more } = useOlder(latest, 'ended');
  return (
    <Card title="Ended">
      <SessionRows sessions={sessions.sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0))} now={now} />
      {more}
    </Card>
  );
}

/** A session that ended too long ago to be in the overview. */
function Older({ id, overview, tab }: { id: string; overview: Overview; tab?: string }) {
  const found = useResource<SessionSummary>(`summary?id=${encodeURIComponent(id)}`, overview.now);
  if (found.value) learnFolders([found.value]);
  return <Loaded from={found}>{(session) => <Session session={session} overview={overview} tab={tab} />}</Loaded>;
}

export function Sessions({ overview, id, tab }: { overview: Overview; id?: string; tab?: string }) {
  const { sessions, now } = overview;
  if (id === undefined) {
    const ended = sessions.filter((session) => session.ended);
    return (
      <div class="stack">
        <Card title="Sessions" aside={<StartLink />}>
          <SessionRows sessions={sessions.filter((session) => !session.ended)} now={now} />
        </Card>
        {ended.length > 0 && <Ended latest={ended} now={now} />}
      </div>
    );
  }
  if (id === 'new') return <StartSession overview={overview} />;
  const session = sessions.find((candidate) => candidate.id === id);
  return (
    <div class="stack" key={id}>
      {session ? (
        <Session session={session} overview={overview} tab={tab} />
      ) : (
        <Older id={id} overview={overview} tab={tab} />
      )}
    </div>
  );
}
