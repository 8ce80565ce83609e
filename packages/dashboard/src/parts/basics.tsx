import type { ComponentChildren } from 'preact';
import type { Resource } from '../connection.ts';

type Parent = { children?: ComponentChildren };

/** One of aiq's sentences, with its `commands` set as code. */
export function Words({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export type Tone = 'good' | 'busy' | 'warn' | 'bad' | 'quiet';

const TONES: Record<string, Tone> = {
  starting: 'busy',
  working: 'busy',
  running: 'busy',
  draining: 'warn',
  moving: 'warn',
  waiting: 'warn',
  'needs-approval': 'bad',
  'needs-you': 'bad',
  blocked: 'bad',
  done: 'good',
  complete: 'good',
};

export const Pill = ({ state, tone = TONES[state] ?? 'quiet' }: { state: string; tone?: Tone }) => (
  <span class={`pill ${tone}`}>{state.replace('-', ' ')}</span>
);

export const Card = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }) => (
  <section class="card" aria-label={title}>
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);

/** Says that there is nothing, and what to do next. */
export const Empty = ({ text, command, children }: Parent & { text: string; command?: string }) => (
  <div class="empty">
    <p>
      <Words text={text} />
    </p>
    {command && <code class="command">{command}</code>}
    {children}
  </div>
);

export const Problem = ({ text }: { text?: string | null }) =>
  text ? (
    <p class="problem" role="alert">
      <Words text={text} />
    </p>
  ) : null;

export function Loaded<T>({ from, children }: { from: Resource<T>; children: (value: T) => ComponentChildren }) {
  if (from.value !== undefined) return <>{children(from.value)}</>;
  return from.error ? <Problem text={from.error} /> : <p class="empty late">Loading…</p>;
}

/** Names with their values. Those with no value are left out. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }) => (
  <dl class="facts">
    {Object.entries(of).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export function Choice<T>(props: { label: string; options: Record<string, T>; value: T; onChange(value: T): void }) {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {Object.entries(props.options).map(([name, value]) => (
        <button key={name} type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** A list beside the item that is chosen from it. A narrow window shows one of them at a time. */
export const Split = (props: Parent & { list: ComponentChildren; chosen: boolean; back: string }) => (
  <div class="split" data-chosen={props.chosen}>
    <div class="stack split-list">{props.list}</div>
    <div class="stack split-item">
      <a class="back" href={props.back}>
        ← Back to the list
      </a>
      {props.children}
    </div>
  </div>
);

export const Row = (props: Parent & { to: string; current?: boolean; class?: string }) => (
  <a class={`row ${props.class ?? ''}`} href={props.to} aria-current={props.current ? 'true' : undefined}>
    {props.children}
  </a>
);

export function Tabs(props: { label: string; names: string[]; current: string; to(name: string): string }) {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.names.map((name) => (
        <a key={name} href={props.to(name)} aria-current={name === props.current ? 'page' : undefined}>
          {name.replace(/^./, (first) => first.toUpperCase())}
        </a>
      ))}
    </nav>
  );
}

export const Event = ({ time, tone, children }: Parent & { time: string; tone: Tone }) => (
  <li class={tone}>
    <time>{time}</time>
    <i />
    <div>{children}</div>
  </li>
);
