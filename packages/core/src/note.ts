import { clip } from './text.ts';

export type NoteStatus = 'continue' | 'complete' | 'blocked';

/** A note as it stands on disk. */
export interface NoteFacts {
  status: NoteStatus;
  writtenAt: number;
  /** What a blocked agent wants to know. */
  question?: string;
}

/** A heading, front matter or a line of introduction may come before the status. */
const STATUS_LINES = 12;
const STATUS_LINE = /^\W*(?:(?:task|job|overall|final|current) )?status\b[\s*_`"']*(?:[:=|–—-]|$)(.*)/i;
const FINISHED = /^(?:(?:all|fully|task(?: is)?) )?(?:complete|completed|done|finished)\b(.*)/;
/** Any other kind of status, such as a build's, speaks for the job only where it says this. */
const BLOCKED_LINE = /^\W*\w+ status\b\W+blocked\b/i;
/** After these, "done" speaks of a part. */
const HEDGE =
  /^\s*(?:with|\?|:|\d)|\||\b(?:except|but|however|partial|partly|so far|for now|still(?! (?:pass|green|work))|not yet|continu|todo|next|to go|(?:step|phase|part) \d|(?<!(?:no|nothing|none)\b.{0,20})(?:pending|remain|left\b))/;

const countsAPart = (text: string): boolean =>
  [...text.matchAll(/(\d+)\s*(?:\/|of|out of)\s*(\d+)/g)].some(([, done, all]) => Number(done) < Number(all));

/** A status as models word it. Whatever is not clearly one of the other two means `continue`. */
export function statusIn(words: string): NoteStatus {
  const text = words
    .toLowerCase()
    .replace(/[*_`"]/g, '')
    .replace(/^\P{L}+/u, '');
  if (/^blocked\b(?!\s*\|)/.test(text)) return 'blocked';
  const rest = FINISHED.exec(text)?.[1];
  return rest !== undefined && !HEDGE.test(rest) && !countsAPart(rest) ? 'complete' : 'continue';
}

/** Under a heading, "Completed the first file" is a sentence and no status. */
const underHeading = (line: string): NoteStatus =>
  statusIn(line) === 'complete' && /^\W*\w+\W*? [\p{L}\d]/u.test(line) && !/^\W*\w+\W*[.!(–—-]/.test(line)
    ? 'continue'
    : statusIn(line);

/** Null if the text gives none. */
function statedStatus(text: string): NoteStatus | null {
  const lines = text
    .slice(0, 4096)
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(0, STATUS_LINES);
  for (const [index, line] of lines.entries()) {
    if (BLOCKED_LINE.test(line)) return 'blocked';
    const value = STATUS_LINE.exec(line.replaceAll('_', ' '))?.[1];
    if (value === undefined) continue;
    if (/\p{L}/u.test(value)) return statusIn(line.startsWith('|') ? value.replace(/\|\s*$/, '') : value);
    return underHeading((lines[index + 1] ?? '').replace(/^\W*status\W+/i, ''));
  }
  return null;
}

export const noteStatus = (text: string): NoteStatus => statedStatus(text) ?? 'continue';

/** What a note says, for one that was not written to a file. */
export function factsIn(text: string, writtenAt: number): NoteFacts | null {
  const status = statedStatus(text);
  return status && { status, writtenAt, ...(status === 'blocked' && { question: questionIn(text) }) };
}

/** The lines of a note that ask something, or else its start. */
export function questionIn(text: string): string {
  const lines = text.split(/[\r\n]+/).map((line) => line.replace(/^\W*status\W+blocked\W*/i, '').trim());
  const prose = lines.filter((line) => /\p{L}/u.test(line) && !line.startsWith('#'));
  const asking = prose.filter((line) => line.includes('?'));
  return clip((asking.length > 0 ? asking : prose).slice(0, 3).join('\n'), 600);
}

export const notesDir = (workspace: string): string => `${workspace.replace(/\/$/, '')}/.aiq`;

/** A note belongs to one launch. */
export const notePath = (workspace: string, token: string): string => `${notesDir(workspace)}/note-${token}.md`;

/** Subagents report in a file of their own, so that none of them can speak for the whole task. */
export const subagentNotePath = (workspace: string, token: string): string => notePath(workspace, `${token}-subagents`);
