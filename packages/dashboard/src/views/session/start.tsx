/** `aiq long` as a form. */
import type { Overview, SessionSummary } from '@aiq/api/documents/overview';
import type { OpenedSession } from '@aiq/api/operations';
import { FIRST_CHECK_WORDS } from '@aiq/core/job/check';
import { clip } from '@aiq/core/text';
import { split } from 'shlex';
import { perform } from '../../api.ts';
import { sentence } from '../../format.ts';
import { Form } from '../../parts/actions.tsx';
import { Card, Words } from '../../parts/basics.tsx';
import { AgentFields, agentOptions, FolderField, Select, Tickbox } from '../../parts/fields.tsx';
import { FromFile } from '../../parts/from-file.tsx';
import { href } from '../../route.ts';
import { shared } from '../../shared.ts';
import { STOP_TIME_HINT, stopTimeOf } from './controls.tsx';

/** Readable in the page at full size. A terminal that attaches later sets its own. */
const PANE = { columns: 120, rows: 36 };

const AUTO_BYPASS = 'No checks, unless you choose a provider (auto.bypass)';

/** The last start from this page, until the user has read what it found. */
const lastStart = shared<OpenedSession | null>(null);

async function start(field: (name: string) => string): Promise<void> {
  const text = (name: string) => field(name).trim() || null;
  const resume = text('conversation') ?? (field('resume') === '' ? null : '');
  const opened = await perform('long.start', {
    cwd: field('dir').trim(),
    task: text('task'),
    provider: text('provider') ?? (resume === null ? 'auto' : null),
    resume,
    account: text('account'),
    providers: text('providers')
      ?.split(/[\s,]+/)
      .filter(Boolean),
    ...agentOptions(field),
    until: text('until'),
    stopAt: text('stop') === null ? null : await stopTimeOf(field('stop')),
    worktree: field('worktree') !== '',
    args: split(field('args')),
    size: PANE,
  });
  lastStart.set(opened);
  location.hash = href('sessions', opened.id);
}

function warningsOf(
  { how, hazards, successors, uncommitted }: OpenedSession,
  { until, firstCheck }: SessionSummary,
): string[] {
  if (how === 'found')
    return ['This folder has a session already, so no other was started. Its options are as they were.'];
  return [
    ...(until && how !== 'resumed' && firstCheck && firstCheck !== 'fails'
      ? [`The check ${FIRST_CHECK_WORDS[firstCheck]}. Change it under Settings.`]
      : []),
    ...(uncommitted.length > 0
      ? [`The worktree lacks your uncommitted work: ${clip(uncommitted.join(', '), 300)}.`]
      : []),
    ...(successors.length === 0 ? ['It has no other account to move to, so at a limit it waits for the reset.'] : []),
    ...hazards.map(({ problem, fix }) => `${sentence(problem)} Fix: ${fix}`),
  ];
}

/** What could end the night early, for a session that was just started here. */
export function StartWarnings({ session }: { session: SessionSummary }) {
  const opened = lastStart.use();
  const warnings = opened?.id === session.id ? warningsOf(opened, session) : [];
  if (warnings.length === 0) return null;
  return (
    <div class="callout warn warnings">
      <ul>
        {warnings.map((warning) => (
          <li key={warning}>
            <Words text={warning} />
          </li>
        ))}
      </ul>
      <button type="button" class="plain" onClick={() => lastStart.set(null)}>
        Dismiss
      </button>
    </div>
  );
}

export function StartSession({ overview }: { overview: Overview }) {
  const { sessionProviders: providers, accounts } = overview;
  const usable = accounts.filter(({ provider, enabled }) => enabled && providers.includes(provider));
  return (
    <div class="form-page">
      <Card title="Start a session">
        <div class="body">
          <Form class="fields" draft="new session" label="Start" submit={start}>
            <label class="whole">
              Task
              <textarea
                name="task"
                placeholder="What should the agent do? With no task it waits for your first prompt."
              />
            </label>
            <FromFile into="task" />
            <FolderField overview={overview} />
            <label class="half">
              Done when this command passes
              <input name="until" placeholder="Optional, such as npm test" spellcheck={false} />
            </label>
            <Select
              label="Provider"
              name="provider"
              none="Whichever has most room"
              options={providers.map((name) => [name, name])}
            />
            <label>
              Stop by
              <input name="stop" placeholder={`Optional: ${STOP_TIME_HINT}`} />
            </label>
            <Select label="First account" name="account" none="The best" options={usable.map(({ id }) => [id, id])} />
            <label class="half">
              May move to
              <input
                name="providers"
                placeholder={`As in the config, or such as ${providers.join(',')}`}
                spellcheck={false}
              />
            </label>
            <label class="half">
              Arguments for the vendor's CLI
              <input name="args" placeholder="Optional, such as --add-dir ../shared" spellcheck={false} />
            </label>
            <AgentFields usual={overview.autoBypass ? AUTO_BYPASS : undefined} />
            <Tickbox name="worktree">Work in a git worktree on a new branch, and leave the checkout alone</Tickbox>
            <Tickbox name="resume">Go on with the unfinished job there, or else with the latest conversation</Tickbox>
            <label class="half">
              Or with this conversation
              <input name="conversation" placeholder="Optional: its id, or the start of that" spellcheck={false} />
            </label>
          </Form>
        </div>
      </Card>
    </div>
  );
}
