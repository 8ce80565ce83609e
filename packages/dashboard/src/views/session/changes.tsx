/** What a session did to its files, and the way back. */
import type { FileDiff, Report } from '@aiq/api/report/report';
import { useState } from 'preact/hooks';
import { perform } from '../../api.ts';
import { useResource } from '../../connection.ts';
import { CopyCommand } from '../../parts/actions.tsx';
import { Empty, Loaded, Pill } from '../../parts/basics.tsx';
import { RestorePoints } from '../../parts/restore-points.tsx';
import { Part, totalOf } from './report.tsx';

type Found = NonNullable<Report['changes']>;
type File = Found['files'][number];

/** Shown at first, and added by each press. A build folder that was not ignored can hold thousands. */
const FILES = 200;
/** Of the flagged tests. Each open diff takes calls to git. */
const OPEN_AT_FIRST = 3;
const LINE_CLASSES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'soft' };

function Diff({ id, file, refreshMs }: { id: string; file: File; refreshMs?: number }) {
  const path = `diff?id=${id}&path=${encodeURIComponent(file.path)}`;
  return (
    <Loaded from={useResource<FileDiff>(path, `${file.added} ${file.deleted}`, refreshMs)}>
      {({ hunks, cut }) =>
        hunks ? (
          <pre class="diff">
            {hunks.split('\n').map((line, index) => (
              <span key={index} class={LINE_CLASSES[line[0] ?? '']}>{`${line}\n`}</span>
            ))}
            {cut && <span class="soft">The rest is too long to show. The command below prints all of it.</span>}
          </pre>
        ) : (
          <p class="soft">There are no lines to show. The file is binary or empty, or only its mode changed.</p>
        )
      }
    </Loaded>
  );
}

function FileRow(props: { id: string; file: File; flagged: boolean; open: boolean; refreshMs?: number }) {
  const { path, change, added, deleted } = props.file;
  const [open, setOpen] = useState(props.open);
  return (
    <details class="file" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class="path">{path}</span>
        {props.flagged && <Pill state="test" tone="warn" />}
        <small>{`${change} +${added} −${deleted}`}</small>
      </summary>
      {open && <Diff {...props} />}
    </details>
  );
}

function Files({ id, changes, refreshMs }: { id: string; changes: Found; refreshMs?: number }) {
  const [most, setMost] = useState(FILES);
  const flagged = new Set(changes.flagged_tests);
  const files = changes.files.toSorted((a, b) => Number(flagged.has(b.path)) - Number(flagged.has(a.path)));
  return (
    <Part title="Files" aside={<small>{totalOf(changes)}</small>}>
      {files.length === 0 && <p class="soft">No file has changed.</p>}
      {flagged.size > 0 && (
        <p class="soft">Tests that the agent changed or deleted come first, since that can make a check pass.</p>
      )}
      <div>
        {files.slice(0, most).map((file, index) => (
          <FileRow
            key={file.path}
            {...{ id, file, refreshMs }}
            flagged={flagged.has(file.path)}
            open={index < Math.min(flagged.size, OPEN_AT_FIRST)}
          />
        ))}
      </div>
      {files.length > most && (
        <button type="button" class="plain" onClick={() => setMost(most + FILES)}>
          Show more of the other {files.length - most}
        </button>
      )}
    </Part>
  );
}

export function Changes({ report, refreshMs, now }: { report: Report; refreshMs?: number; now: number }) {
  const { id, changes, git, git_problem, restore_points } = report;
  const commands = { 'The whole diff': git?.diff, 'To merge the worktree': git?.merge };
  return (
    <>
      {git_problem && <Empty text={git_problem} />}
      {changes && <Files id={id} changes={changes} refreshMs={refreshMs} />}
      {changes && changes.commits.length > 0 && (
        <Part title="Commits" aside={git?.branch && <small>on {git.branch}</small>}>
          <pre>{changes.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`).join('\n')}</pre>
        </Part>
      )}
      {Object.entries(commands).map(
        ([title, command]) =>
          command && (
            <Part key={title} title={title}>
              <div class="actions">
                <CopyCommand key={command} command={command} />
              </div>
            </Part>
          ),
      )}
      {restore_points.length > 0 && (
        <Part title="Restore points">
          <RestorePoints points={restore_points} undo={(to) => perform('long.undo', { id, to })} now={now} />
        </Part>
      )}
    </>
  );
}
