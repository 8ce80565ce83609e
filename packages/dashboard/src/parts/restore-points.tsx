import type { Undone } from '@aiq/api/operations';
import { undoneWords } from '@aiq/api/undone';
import { useState } from 'preact/hooks';
import { clock } from '../format.ts';
import { Action } from './actions.tsx';

interface Props {
  points: { n: number; at: string; label: string }[];
  undo(to: number): Promise<Undone>;
  now: number;
}

/** Of a session or a task, each with the way back to it. */
export function RestorePoints({ points, undo, now }: Props) {
  const [undone, setUndone] = useState<Undone | null>(null);
  return (
    <>
      <ul>
        {points.map(({ n, at, label }) => (
          <li key={n} class="actions point">
            <span>
              {n}. {label} <small>{clock(at, now)}</small>
            </span>
            <Action
              label="Undo to here"
              confirm={`Put the files, the index and the branch back as they were at restore point ${n} (${label})? The present is saved first.`}
              action={async () => setUndone(await undo(n))}
            />
          </li>
        ))}
      </ul>
      {undone && (
        <p class="callout good lines" role="status">
          {[...undoneWords(undone), `What was there is saved as restore point ${undone.saved}.`].join('\n')}
        </p>
      )}
    </>
  );
}
