export type NoteStatus = 'continue' | 'complete' | 'blocked';

/** A note as it stands on disk. */
export interface NoteFacts {
  status: NoteStatus;
  writtenAt: number;
}

/** The status on a note's first line, also where the agent dressed it in Markdown. Any other note means `continue`. */
export function noteStatus(text: string): NoteStatus {
  const firstLine = /.*/.exec(text.trimStart())?.[0] ?? '';
  const status = /^[\s#*_`]*status[*_` ]*:[*_` \t]*(complete|blocked)[*_`. \t]*$/i.exec(firstLine);
  return (status?.[1]?.toLowerCase() as NoteStatus | undefined) ?? 'continue';
}

export const notesDir = (workspace: string): string => `${workspace.replace(/\/$/, '')}/.aiq`;

/** A note belongs to one launch. */
export const notePath = (workspace: string, token: string): string => `${notesDir(workspace)}/note-${token}.md`;

/** Subagents report in a file of their own, so that none of them can speak for the whole task. */
export const subagentNotePath = (workspace: string, token: string): string => notePath(workspace, `${token}-subagents`);
