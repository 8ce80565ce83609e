import { LARGEST_TASK } from '@aiq/api/protocol';
import { useAction } from './actions.tsx';
import { Problem } from './basics.tsx';

async function load({ files, form }: HTMLInputElement, into: string): Promise<void> {
  const [file, field] = [files?.[0], form?.elements.namedItem(into)];
  if (!file || !(field instanceof HTMLTextAreaElement)) return;
  if (file.size > LARGEST_TASK) throw new Error(`${file.name} is larger than 1 MB.`);
  const text = await file.text();
  if (/[\0\uFFFD]/.test(text)) throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  field.value = text;
  // The form keeps its draft on this event.
  field.dispatchEvent(new Event('input', { bubbles: true }));
}

/** Fills the form's text field of the name `into` from a file on the browser's machine. */
export function FromFile({ into }: { into: string }) {
  const { error, run } = useAction();
  return (
    <label class="whole">
      Or load it from a file
      <input type="file" onChange={({ currentTarget }) => run(() => load(currentTarget, into))} />
      <Problem text={error} />
    </label>
  );
}
