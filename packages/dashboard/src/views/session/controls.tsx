/** What the user can do to a session. */
import type { SessionSummary } from '@aiq/api/documents/overview';
import { perform, request } from '../../api.ts';
import { clock, folderName } from '../../format.ts';
import { Action, Form, Reply } from '../../parts/actions.tsx';

export const STOP_TIME_HINT = '07:00, 7am or +6h';

/** The daemon reads the words, by its own clock and as the command line does. */
export const stopTimeOf = (text: string): Promise<number> => request(`stop-time?text=${encodeURIComponent(text)}`);

export const Say = ({ id, hint }: { id: string; hint: string }) => (
  <Reply draft={`say ${id}`} hint={hint} label="Send" send={(text) => perform('long.say', { id, text })} />
);

export function Controls({ session }: { session: SessionSummary }) {
  const { id, workspace, ended, finished, outcome, paused, halt, launch } = session;
  const isAtWork = !finished && outcome === null && !paused;
  return (
    <div class="actions">
      {!finished && (ended || paused || halt) && (
        <Action label="Resume" action={() => perform('long.resume', { id })} />
      )}
      {isAtWork && launch !== null && (
        <Action label="Drain" title="Wrap up and move now" action={() => perform('long.drain', { id, launch })} />
      )}
      {isAtWork && (
        <Action label="Pause" title="Hold the agent at its next request" action={() => perform('long.pause', { id })} />
      )}
      {!ended && (
        <Action
          label="Stop"
          kind="danger"
          confirm={`Stop the session in ${folderName(workspace)}? Its agent is ended, and its work stays as it is.`}
          action={() => perform('long.stop', { id })}
        />
      )}
    </div>
  );
}

/** The fields start empty, since the check that the page knows may have been redacted. */
export function Bounds({ session: { id, until, stopAt }, now }: { session: SessionSummary; now: number }) {
  return (
    <>
      <section class="part" aria-label="Check">
        <div class="spread">
          <p>
            {until ? (
              <>
                The job is not done until <code>{until}</code> passes.
              </>
            ) : (
              'The job has no check.'
            )}
          </p>
          {until && (
            <Action label="Remove check" kind="plain" action={() => perform('long.set', { id, until: null })} />
          )}
        </div>
        <Form
          class="reply"
          draft={`check ${id}`}
          label="Set check"
          submit={(field) => perform('long.set', { id, until: field('until') })}
        >
          <input
            name="until"
            required
            aria-label="New check"
            placeholder="A command, such as npm test"
            spellcheck={false}
          />
        </Form>
      </section>
      <section class="part" aria-label="Stop time">
        <div class="spread">
          <p>{stopAt === null ? 'The session has no stop time.' : `It wraps up and stops by ${clock(stopAt, now)}.`}</p>
          {stopAt !== null && (
            <Action label="Remove stop time" kind="plain" action={() => perform('long.set', { id, stopAt: null })} />
          )}
        </div>
        <Form
          class="reply"
          draft={`stop time ${id}`}
          label="Set stop time"
          submit={async (field) => perform('long.set', { id, stopAt: await stopTimeOf(field('stop')) })}
        >
          <input name="stop" required aria-label="New stop time" placeholder={STOP_TIME_HINT} />
        </Form>
      </section>
    </>
  );
}
