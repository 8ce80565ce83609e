import { messageOf } from '@aiq/core/errors';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { DaemonDown } from '../api.ts';
import { connections } from '../connection.ts';
import { dropDraft, restoreDraft, saveDraft } from '../drafts.ts';
import { shared } from '../shared.ts';
import { Problem, Words } from './basics.tsx';

/** Longer than the slowest double click. */
const SETTLING_MS = 800;

/** Just after a press no button acts, since the next task's button or the opposite one may have taken its place. */
const settling = shared(false);
let settled: ReturnType<typeof setTimeout> | undefined;

/** Runs one request at a time, and keeps its error for the user. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ error: unknown; connection: number } | null>(null);
  const connection = connections.use();
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (busy) return;
    settling.set(true);
    clearTimeout(settled);
    settled = setTimeout(() => settling.set(false), SETTLING_MS);
    setBusy(true);
    setFailure(null);
    await action().catch((error) => setFailure({ error, connection: connections.get() }));
    setBusy(false);
  }
  const isOver = failure?.error instanceof DaemonDown && failure.connection !== connection;
  return { busy, error: failure && !isOver ? messageOf(failure.error) : null, run };
}

/** Leaves out the second click of a double click, however slow the system allows that to be. */
const onFirstClick = (act: () => void) => (event: MouseEvent) => event.detail < 2 && act();

interface ActionProps {
  label: string;
  action(): Promise<unknown>;
  kind?: 'primary' | 'danger' | 'plain';
  title?: string;
  /** What the user agrees to first, where there is no way back. */
  confirm?: string;
}

export function Action({ label, action, kind, title, confirm }: ActionProps) {
  const { busy, error, run } = useAction();
  const held = settling.use() || busy;
  const dialog = useRef<HTMLDialogElement>(null);
  const go = () => {
    if (settling.get()) return;
    dialog.current?.close();
    void run(action);
  };
  const ask = () => dialog.current?.showModal();
  return (
    <>
      <button
        type="button"
        class={kind}
        title={title}
        aria-busy={busy}
        aria-disabled={held}
        onClick={onFirstClick(confirm ? ask : go)}
      >
        {label}
      </button>
      {confirm && (
        <dialog ref={dialog} aria-label={label}>
          <p>
            <Words text={confirm} />
          </p>
          <div class="actions">
            <button type="button" onClick={() => dialog.current?.close()}>
              Go back
            </button>
            <button type="button" class="primary danger" aria-disabled={held} onClick={onFirstClick(go)}>
              {label}
            </button>
          </div>
        </dialog>
      )}
      <Problem text={error} />
    </>
  );
}

/** Enter in a field also clicks the form's button, with a count of 0. That is never half of a double click. */
function dropEarlyClick(event: MouseEvent): void {
  if (event.detail > (settling.get() ? 0 : 1)) event.preventDefault();
}

interface FormProps {
  class: string;
  /** Names the form and what it is about, such as `answer ${id}`. What is typed stays under this name until it is sent. */
  draft: string;
  /** Gets the text of a field by its name. The form is cleared only once this has succeeded. */
  submit(field: (name: string) => string): Promise<unknown>;
  /** The fields stay filled, where the outcome comes later. */
  keeps?: boolean;
  label: string;
  children: ComponentChildren;
}

export function Form({ submit, label, draft, keeps, children, ...rest }: FormProps) {
  const { busy, error, run } = useAction();
  const held = settling.use() || busy;
  const element = useRef<HTMLFormElement>(null);
  // After every drawing, since a field may have just appeared.
  useLayoutEffect(() => {
    if (element.current) restoreDraft(draft, element.current);
  });
  async function send(form: HTMLFormElement): Promise<void> {
    const data = new FormData(form);
    await submit((name) => String(data.get(name) ?? ''));
    if (keeps) return;
    dropDraft(draft);
    form.reset();
  }
  return (
    <form
      {...rest}
      key={draft}
      ref={element}
      onInputCapture={(event) => saveDraft(draft, event.currentTarget)}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        void run(() => send(form));
      }}
      onKeyDown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
    >
      {children}
      <button type="submit" class="primary" aria-busy={busy} aria-disabled={held} onClick={dropEarlyClick}>
        {label}
      </button>
      <Problem text={error} />
    </form>
  );
}

type ReplyProps = Pick<FormProps, 'label' | 'draft'> & { hint: string; send(text: string): Promise<unknown> };

export const Reply = ({ hint, send, ...form }: ReplyProps) => (
  <Form class="reply" {...form} submit={(field) => send(field('text'))}>
    <textarea name="text" rows={1} required placeholder={hint} aria-label={hint} />
  </Form>
);

export function CopyCommand({ command }: { command: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(command).then(() => setCopied(true));
  return (
    <>
      <code class="command">{command}</code>
      <Action label={copied ? 'Copied' : 'Copy'} action={copy} />
    </>
  );
}
