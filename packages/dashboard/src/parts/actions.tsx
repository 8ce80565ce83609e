import { messageOf } from '@aiq/core/errors';
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Problem, Words } from './basics.tsx';

/** Runs one request at a time, and keeps its error for the user. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (busy) return;
    setBusy(true);
    setError(null);
    await action().catch((failure) => setError(messageOf(failure)));
    setBusy(false);
  }
  return { busy, error, run };
}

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
  const dialog = useRef<HTMLDialogElement>(null);
  const go = () => {
    dialog.current?.close();
    void run(action);
  };
  const ask = () => dialog.current?.showModal();
  return (
    <>
      <button type="button" class={kind} title={title} aria-busy={busy} onClick={confirm ? ask : go}>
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
            <button type="button" class="primary danger" onClick={go}>
              {label}
            </button>
          </div>
        </dialog>
      )}
      <Problem text={error} />
    </>
  );
}

interface FormProps {
  class: string;
  /** Gets the text of a field by its name. The form is cleared only once this has succeeded. */
  submit(field: (name: string) => string): Promise<unknown>;
  label: string;
  children: ComponentChildren;
}

export function Form({ submit, label, children, ...rest }: FormProps) {
  const { busy, error, run } = useAction();
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const data = new FormData(form);
        void run(() => submit((name) => String(data.get(name) ?? '')).then(() => form.reset()));
      }}
      onKeyDown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
    >
      {children}
      <button type="submit" class="primary" aria-busy={busy}>
        {label}
      </button>
      <Problem text={error} />
    </form>
  );
}

export const Reply = ({ hint, label, send }: { hint: string; label: string; send(text: string): Promise<unknown> }) => (
  <Form class="reply" label={label} submit={(field) => send(field('text'))}>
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
