import type { BatchPage } from '@aiq/api/documents/batch-page';
import type { Overview, TaskSummary } from '@aiq/api/documents/overview';
import type { TaskStory } from '@aiq/api/documents/task-detail';
import type { ItemState } from '@aiq/core/batch/protocol';
import { count } from '@aiq/core/text';
import { MINUTE, SECOND } from '@aiq/core/time';
import { useState } from 'preact/hooks';
import { type Resource, useResource } from '../connection.ts';
import { clock, duration } from '../format.ts';
import { CopyCommand } from '../parts/actions.tsx';
import { Card, Empty, Facts, Loaded, Tabs } from '../parts/basics.tsx';
import { ITEM_STATES, ItemGrid } from '../parts/items.tsx';
import { Log } from '../parts/log.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { href } from '../route.ts';
import { Item, Items, type Search } from './batch-items.tsx';
import { TaskHead } from './task-head.tsx';

const TABS = ['items', 'timeline', 'log', 'goal'];
/** The forecast, and the milestones of an item, change while the counts stand still. */
const REFRESH_MS = 2 * SECOND;
/** In pixels, for all the slots together. */
const SLOTS_HEIGHT = 240;

function Pace({ page, task, now }: { page: BatchPage; task: TaskSummary; now: number }) {
  const { items_per_hour: rate, forecast_end: end, worked_seconds, jobs, used_pct } = page;
  const spent = Object.entries(used_pct).filter(([, pct]) => pct > 0);
  const total = spent.reduce((sum, [, pct]) => sum + pct, 0);
  const unknown = task.state === 'running' && rate === null && 'known after the first item';
  return (
    <Facts
      of={{
        Rate: rate !== null && `${count(rate < 10 ? rate : Math.round(rate), 'item')} an hour`,
        'Forecast end': end ? `about ${clock(end, now)}, in ${duration(Date.parse(end) - now)}` : unknown,
        Worked: `${duration(worked_seconds * SECOND)}, ${jobs} at a time`,
        'Quota used': total > 0 && (
          <span title={spent.map(([account, pct]) => `${Math.round(pct)}% on ${account}`).join('\n')}>
            {total < 200
              ? `${Math.round(total)}% of a 5-hour window`
              : `${Math.round(total / 10) / 10} times a 5-hour window`}
            , on {count(spent.length, 'account')}
          </span>
        ),
      }}
    />
  );
}

function Slots({ page: { track }, now }: { page: BatchPage; now: number }) {
  if (track.stretches.length === 0) return <Empty text="No item has run yet." />;
  const from = Math.min(...track.stretches.map((stretch) => stretch.from));
  const to = Math.max(from + MINUTE, ...track.stretches.map((stretch) => stretch.to ?? now));
  return <Timeline tracks={[track]} from={from} to={to} now={now} slotsHeight={SLOTS_HEIGHT} />;
}

interface Props {
  task: TaskSummary;
  story: Resource<TaskStory>;
  progress: Record<ItemState, number>;
  overview: Overview;
  /** The name of a tab, or the number of an item. */
  tab?: string;
}

export function Batch({ task, story, progress, overview, tab: wanted }: Props) {
  const { id, state } = task;
  const { now } = overview;
  const version = JSON.stringify([state, progress]);
  const everyMs = state === 'running' || state === 'queued' ? REFRESH_MS : undefined;
  const page = useResource<BatchPage>(`batch?id=${id}`, version, everyMs);
  const [search, setSearch] = useState<Search>({ state: progress.parked > 0 ? 'parked' : '', text: '', page: 0 });
  const item = /^\d+$/.test(wanted ?? '') ? Number(wanted) : undefined;
  const tab = TABS.find((name) => name === wanted) ?? 'items';
  const { keep, setup, merge, log, flagged = 0 } = page.value ?? {};

  function filter(name: string, words: string) {
    const choose = () => {
      setSearch({ ...search, state: search.state === name ? '' : name, page: 0 });
      location.hash = href('queue', id);
    };
    return (
      <button key={name} type="button" aria-pressed={search.state === name} onClick={choose}>
        {name !== 'flagged' && <i class={`swatch item-${name}`} />} {words}
      </button>
    );
  }
  const filters = (
    <div class="filters">
      {ITEM_STATES.map(
        (name) => (progress[name] > 0 || search.state === name) && filter(name, `${progress[name]} ${name}`),
      )}
      {flagged > 0 && filter('flagged', `${flagged} to look at`)}
    </div>
  );

  function body() {
    if (item) return <Item key={item} id={id} n={item} version={version} everyMs={everyMs} now={now} />;
    if (tab === 'items')
      return <Items id={id} version={version} everyMs={everyMs} search={search} setSearch={setSearch} />;
    if (tab === 'timeline') return <Loaded from={page}>{(value) => <Slots page={value} now={now} />}</Loaded>;
    if (tab === 'goal') return <Loaded from={story}>{({ goal }) => <pre>{goal}</pre>}</Loaded>;
    return <Log id={id} version={version} growing={everyMs !== undefined} command={`aiq queue logs ${id}`} />;
  }
  const facts = { Keep: keep && <code>{keep}</code>, Setup: setup && <code>{setup}</code>, Branch: task.branch };
  return (
    <>
      <TaskHead task={task} story={story.value} overview={overview} facts={facts} />
      <Card title="Progress" aside={filters}>
        <div class="body">
          <Loaded from={page}>
            {(value) => (
              <>
                <ItemGrid grid={value.grid} chosen={item} choose={(n) => location.assign(href('queue', id, `${n}`))} />
                <Pace page={value} task={task} now={now} />
              </>
            )}
          </Loaded>
          {!everyMs && progress.landed > 0 && log && merge && (
            <div class="commands">
              <span class="soft">Read</span> <CopyCommand command={log} />
              <span class="soft">Merge</span> <CopyCommand command={merge} />
            </div>
          )}
        </div>
      </Card>
      <section class="card">
        <Tabs label="Batch views" names={TABS} current={tab} to={(name) => href('queue', id, name)} />
        <div class="body">{body()}</div>
      </section>
    </>
  );
}
