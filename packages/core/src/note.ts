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
const STATUS_LINE = /^\W*(?:(?:task|job|overall|final|current) )?status\b[\s*_`"']*(?:[:=–—-]|$)(.*)/i;
const FINISHED = /^(?:(?:all|fully|task(?: is)?) )?(?:complete|completed|done|finished)\b(.*)/;
/** After these, "done" speaks of a part. */
const HEDGE =
  /^\s*(?:with|\?|\d+\s*(?:\/|of))|\||\b(?:except|but|however|partial|partly|so far|for now|still|not yet|continu|todo|next|pending|(?:step|phase|part) \d|(?<!(?:no|nothing|none)\b.{0,20})(?:remain|left\b))/;

/** A status as models word it. Whatever is not clearly one of the other two means `continue`. */
export function statusIn(words: string): NoteStatus {
  const text = words
    .toLowerCase()
    .replace(/[*_`"]/g, '')
    .replace(/^\P{L}+/u, '');
  if (/^blocked\b(?!\s*\|)/.test(text)) return 'blocked';
  const rest = FINISHED.exec(text)?.[1];
  return rest !== undefined && !HEDGE.test(rest) ? 'complete' : 'continue';
}

export function noteStatus(text: string): NoteStatus {
  const lines = text
    .slice(0, 4096)
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(0, STATUS_LINES);
  for (const [index, line] of lines.entries()) {
    const value = STATUS_LINE.exec(line.replaceAll('_', ' '))?.[1];
    // Under a heading, the status is on the next line.
    if (value !== undefined)
      return statusIn(/\p{L}/u.test(value) ? value : (lines[index + 1] ?? '').replace(/^\W*status\W+/i, ''));
  }
  return 'continue';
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
