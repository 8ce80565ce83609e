/** The list of a batch's items, and one item by itself. */
import type { ItemList, ItemPage } from '@aiq/api/documents/batch-page';
import { count } from '@aiq/core/text';
import { useEffect, useRef } from 'preact/hooks';
import { perform } from '../api.ts';
import { useResource } from '../connection.ts';
import { Action, CopyCommand } from '../parts/actions.tsx';
import { Empty, Loaded, Pill, Row } from '../parts/basics.tsx';
import { ITEM_TONES } from '../parts/items.tsx';
import { Log } from '../parts/log.tsx';
import { href } from '../route.ts';
import { Milestones } from './milestones.tsx';
import { Answer } from './task-controls.tsx';

export interface Search {
  state: string;
  text: string;
  page: number;
}

interface Props {
  /** The batch. */
  id: string;
  version: string;
  everyMs: number | undefined;
}

export function Items({
  id,
  version,
  everyMs,
  search,
  setSearch,
}: Props & { search: Search; setSearch(search: Search): void }) {
  const query = new URLSearchParams({ id, ...search, page: `${search.page}` });
  const fetched = useResource<ItemList>(`items?${query}`, version, everyMs);
  // The last list stays while the next is on its way, so that the page does not jump at each letter.
  const shown = useRef(fetched);
  if (fetched.value || fetched.error) shown.current = fetched;
  const { found = 0, page = 0, pages = 1 } = shown.current.value ?? {};
  const turn = (label: string, to: number) => (
    <button type="button" disabled={to < 0 || to >= pages} onClick={() => setSearch({ ...search, page: to })}>
      {label}
    </button>
  );
  return (
    <>
      <div class="actions item-search">
        <input
          type="search"
          aria-label="Find an item"
          placeholder="Find an item or a reason"
          value={search.text}
          onInput={({ currentTarget }) => setSearch({ ...search, text: currentTarget.value, page: 0 })}
        />
        <small>
          {search.state === 'flagged'
            ? `${count(found, 'item')} to look at`
            : count(found, `${search.state} item`.trim())}
          {pages > 1 && `, page ${page + 1} of ${pages}`}
        </small>
        {pages > 1 && turn('Previous', page - 1)}
        {pages > 1 && turn('Next', page + 1)}
      </div>
      <Loaded from={shown.current}>
        {({ items }) => (
          <div class="item-rows">
            {items.length === 0 && <Empty text="No item fits." />}
            {items.map(({ n, item, state, commit, reason }) => (
              <Row key={n} class="item-row" to={href('queue', id, `${n}`)}>
                <small>{n}</small>
                <span class="clip">{item}</span>
                <small class="commit">{state === 'landed' && commit?.slice(0, 8)}</small>
                <Pill state={state} tone={ITEM_TONES[state]} />
                {reason && <small class="clip item-reason">{reason}</small>}
              </Row>
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}

export function Item({ id, n, version, everyMs, now }: Props & { n: number; now: number }) {
  const page = useResource<ItemPage>(`item?id=${id}&n=${n}`, version, everyMs);
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    top.current?.scrollIntoView({ block: 'nearest' });
  }, [page.value === undefined]);
  function show({ item, state, reason, wait, show, task, history, commands }: ItemPage) {
    return (
      <section class="stack item" aria-label="Item">
        <div class="title" ref={top}>
          <h2>Item {n}</h2>
          <Pill state={state} tone={ITEM_TONES[state]} />
          <div class="actions">
            <a class="button" href={href('queue', id)}>
              Back to the items
            </a>
          </div>
        </div>
        <pre>{item}</pre>
        {(reason ?? wait) && (
          <div class={`callout ${state === 'parked' ? 'bad' : reason ? 'warn' : 'quiet'}`}>
            <p class="lines">{reason ?? wait}</p>
            {state === 'parked' && (
              <div class="actions">
                <Answer id={id} item={n} hint="Your answer for this item" />
                <Action label="Retry this item" action={() => perform('queue.retry', { id, item: n })} />
              </div>
            )}
          </div>
        )}
        {show && (
          <div class="commands">
            <span class="soft">{state === 'parked' ? 'Its work' : 'Its commit'}</span> <CopyCommand command={show} />
          </div>
        )}
        <Milestones history={history} commands={commands} now={now} />
        {history.length > 0 && (
          <Log id={task} version={state} growing={state === 'running'} command={`aiq queue logs ${id} --item ${n}`} />
        )}
      </section>
    );
  }
  return <Loaded from={page}>{show}</Loaded>;
}
