import '@xterm/xterm/css/xterm.css';
import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/figures.css';
import './styles/session.css';
import './styles/queue.css';
import type { Overview } from '@aiq/api/documents/overview';
import { type ComponentChildren, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { signOut } from './api.ts';
import { useConnection } from './connection.ts';
import { clock } from './format.ts';
import { Action } from './parts/actions.tsx';
import { Pill, Words } from './parts/basics.tsx';
import { href, useRoute } from './route.ts';
import { useTheme } from './theme.ts';
import { Accounts } from './views/accounts.tsx';
import { Home } from './views/home.tsx';
import { needsOf } from './views/needs.tsx';
import { Queue } from './views/queue.tsx';
import { Sessions } from './views/sessions.tsx';
import { foreignZone } from './zone.ts';

const VIEWS = { overview: 'Overview', sessions: 'Sessions', accounts: 'Accounts', queue: 'Queue' };
const DOWN = 'Run `aiq daemon start`, and this page reconnects by itself. If it does not, run `aiq ui`.';

/** The keys 1 to 4 go to the views, except while the user is typing or has control of a terminal. */
function goByKey({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const view = Object.keys(VIEWS)[Number(key) - 1];
  const isTyping =
    (target as Element).closest('input, textarea, select, dialog') ??
    document.querySelector('.console[data-control=true]');
  if (view && !ctrlKey && !metaKey && !altKey && !isTyping) location.hash = href(view);
}

function Dashboard({ overview, live, children }: { overview: Overview; live: boolean; children: ComponentChildren }) {
  const [name = '', id, tab] = useRoute();
  const view = Object.hasOwn(VIEWS, name) ? name : 'overview';
  const needs = needsOf(overview);
  const zone = foreignZone(overview.now);
  useEffect(() => {
    document.title = needs.length > 0 ? `(${needs.length}) aiq` : 'aiq';
  }, [needs.length]);
  useEffect(() => {
    scrollTo(0, 0);
  }, [view, id]);
  return (
    <>
      <header class="top">
        <div>
          <span class="brand">
            <img src="/assets/icon.svg" alt="" width={22} height={22} /> aiq
          </span>
          <nav class="tabs" aria-label="Views">
            {Object.entries(VIEWS).map(([key, label], index) => (
              <a key={key} href={href(key)} title={`Key ${index + 1}`} aria-current={key === view ? 'page' : undefined}>
                {label}
                {key === 'overview' && needs.length > 0 && <span class="badge">{needs.length}</span>}
              </a>
            ))}
          </nav>
          {zone && (
            <small class="zone" title="The daemon's clock, which differs from this browser's">
              Times in {zone}
            </small>
          )}
          <span class="pulse" role="status">
            <Pill state={live ? 'live' : 'offline'} tone={live ? 'good' : 'warn'} />
          </span>
          {children}
        </div>
        {!live && (
          <p class="banner" role="alert">
            <strong>The daemon is not running.</strong> This is how things stood at {clock(overview.now, Date.now())}.{' '}
            <Words text={DOWN} />
          </p>
        )}
      </header>
      <main class="page" data-live={live}>
        {view === 'overview' && <Home overview={overview} needs={needs} />}
        {view === 'sessions' && <Sessions overview={overview} id={id} tab={tab} />}
        {view === 'accounts' && <Accounts overview={overview} id={id} tab={tab} />}
        {view === 'queue' && <Queue overview={overview} id={id} tab={tab} />}
      </main>
    </>
  );
}

const Gate = ({ title, text }: { title: string; text: string }) => (
  <main class="gate">
    <img src="/assets/icon.svg" alt="" width={40} height={40} />
    <h1>{title}</h1>
    <p class="soft">
      <Words text={text} />
    </p>
  </main>
);

function App() {
  const connection = useConnection();
  const [theme, nextTheme] = useTheme();
  if (connection.kind === 'loading')
    return (
      <main class="gate late soft">
        <p>
          <Words text="Connecting… If this lasts, `aiq daemon status` says whether the daemon runs." />
        </p>
      </main>
    );
  if (connection.kind === 'signed-out') {
    const title = connection.spentLink ? 'That link has been used, or has expired' : 'Sign in from your terminal';
    return (
      <Gate
        title={title}
        text="Run `aiq ui` to open the dashboard. Over ssh, `aiq ui --print` gives a link. A restart of the daemon signs out every page that is not open."
      />
    );
  }
  if (!connection.overview) return <Gate title="The daemon is not running" text={DOWN} />;
  return (
    <Dashboard overview={connection.overview} live={connection.kind === 'live'}>
      <button type="button" class="plain" onClick={nextTheme}>
        Theme: {theme}
      </button>
      <Action
        label="Sign out"
        kind="plain"
        confirm="Sign out every browser, and void the links that were printed? `aiq ui` signs in again."
        action={signOut}
      />
    </Dashboard>
  );
}

const root = document.getElementById('app') ?? document.body;
root.replaceChildren();
render(<App />, root);
addEventListener('keydown', goByKey);
