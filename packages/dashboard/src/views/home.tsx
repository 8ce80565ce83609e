import type { Overview } from '@aiq/api/documents/overview';
import { count } from '@aiq/core/text';
import { HOUR, MINUTE } from '@aiq/core/time';
import { useState } from 'preact/hooks';
import { Card, Choice, Empty } from '../parts/basics.tsx';
import { Timeline, tracksSince } from '../parts/timeline.tsx';
import { AccountRows, AddAccountLink } from './accounts.tsx';
import { type Need, Needs } from './needs.tsx';
import { AddLink, TaskRows } from './queue.tsx';
import { SessionRows } from './sessions.tsx';

const RANGES = { '1 h': HOUR, '6 h': 6 * HOUR, '12 h': 12 * HOUR, '24 h': 24 * HOUR };
/** A night that has just begun is drawn this long, and not as a sliver of twelve hours. */
const SHORTEST_MS = 2 * MINUTE;

function Night({ overview: { night, now } }: { overview: Overview }) {
  const [range, setRange] = useState(RANGES['12 h']);
  const tracks = tracksSince(night, now - range);
  const start = Math.min(now - SHORTEST_MS, ...tracks.flatMap(({ stretches }) => stretches.map(({ from }) => from)));
  return (
    <Card title="Timeline" aside={<Choice label="Range" options={RANGES} value={range} onChange={setRange} />}>
      {tracks.length > 0 ? (
        <Timeline tracks={tracks} from={Math.max(start, now - range)} to={now} now={now} named />
      ) : (
        <Empty text="No agent worked in this time. Sessions and tasks show here, on a lane for each account, and a batch on a lane of its own." />
      )}
    </Card>
  );
}

function headline(needs: number, accounts: number): string {
  if (needs > 0) return `${count(needs, 'thing')} ${needs === 1 ? 'needs' : 'need'} you`;
  return accounts > 0 ? 'Nothing needs you' : 'Add an account to begin';
}

export function Home({ overview, needs }: { overview: Overview; needs: Need[] }) {
  const { now, accounts, night, queuePaused } = overview;
  const inNight = new Set(tracksSince(night, now - RANGES['12 h']).map(({ id }) => id));
  const sessions = overview.sessions.filter(({ ended, id }) => !ended || inNight.has(id));
  const tasks = overview.tasks.filter(({ ended_at, id }) => !ended_at || inNight.has(id));
  const inState = (...states: string[]) => [...sessions, ...tasks].filter(({ state }) => states.includes(state)).length;
  const totals = {
    working: inState('starting', 'working', 'draining', 'moving', 'running'),
    waiting: inState('waiting', 'queued'),
    done: inState('done') + sessions.filter(({ ended, finished }) => ended && finished).length,
  };
  const summary = [
    ...Object.entries(totals).flatMap(([name, total]) => (total > 0 ? `${total} ${name}` : [])),
    `${accounts.filter(({ verdict }) => verdict === 'ready').length} of ${count(accounts.length, 'account')} ready`,
  ];
  return (
    <div class="stack">
      <div class="headline">
        <h1>{headline(needs.length, accounts.length)}</h1>
        {accounts.length > 0 && <p class="soft">{summary.join(' · ')}</p>}
      </div>
      {needs.length > 0 && <Needs needs={needs} />}
      {night.some(({ stretches }) => stretches.length > 0) && <Night overview={overview} />}
      <div class="columns">
        <Card title="Accounts" aside={accounts.length > 0 ? <small>quota used, best first</small> : <AddAccountLink />}>
          <AccountRows accounts={accounts} now={now} />
        </Card>
        <div class="stack">
          <Card title="Sessions">
            <SessionRows sessions={sessions} now={now} />
          </Card>
          <Card title={queuePaused ? 'Queue, paused' : 'Queue'} aside={<AddLink />}>
            <TaskRows tasks={tasks} />
          </Card>
        </div>
      </div>
    </div>
  );
}
