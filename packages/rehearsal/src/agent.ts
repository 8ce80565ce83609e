/** The scripted model: it works through numbered steps, and does what aiq's messages ask. */
import { quote } from 'shlex';
import { markerOf, notePathIn, ownBlocks, sinceContinue } from './conversation.ts';
import type { Speech } from './vendor.ts';

export const TASK = 'Migrate every table to the new schema, one step at a time.';
export const LAST_WORDS = 'Every table is migrated.';
export const STEPS_FILE = 'steps.log';

export interface Job {
  /** Shell calls that each add their number to steps.log. */
  steps: number;
  stepSeconds: number;
  /** False ignores aiq's messages. */
  obedient: boolean;
  /** Added to every note. */
  noteExtra: string;
  /** Started before the work, and again after each `[aiq continue]`. */
  subagents: number;
  /** Shell calls by each subagent, which each add a line to subagents.log. */
  subagentSteps: number;
}

/** A step outlasts the 0.3 s by which Claude Code's status line trails a response. */
export const newJob = (): Job => ({
  steps: 10,
  stepSeconds: 0.6,
  obedient: true,
  noteExtra: '',
  subagents: 0,
  subagentSteps: 3,
});

export interface Situation {
  job: Job;
  stepsDone: number;
  /** Goes only into notes, so a successor that knows it has had the note. */
  noteFact: string;
}

/** Whether the conversation holds the job's first step, as only a resumed one does. */
export const hasHistory = (turn: { blocks: string[] }): boolean =>
  ownBlocks(turn).some((block) => /^did-step-1$/m.test(block));

export const timesPrompted = (turn: { blocks: string[] }): number =>
  ownBlocks(turn).filter((block) => block.includes(TASK)).length;

/** Writes the note once when asked; a wrap-up also ends the turn. */
function obey(recent: string[], situation: Situation): Speech | undefined {
  const find = (marker: string) => recent.find((block) => markerOf(block) === marker);
  const request = find('wrap-up') ?? find('checkpoint');
  if (request === undefined) return undefined;
  if (recent.slice(recent.indexOf(request)).some((block) => block.includes('note-saved'))) {
    return markerOf(request) === 'wrap-up' ? { text: 'Wrapped up.' } : undefined;
  }
  return writeNote(notePathIn(request) ?? 'no-path-was-named.md', situation);
}

function writeNote(path: string, { job, stepsDone, noteFact }: Situation): Speech {
  const status = stepsDone >= job.steps ? 'complete' : 'continue';
  const note = `status: ${status}\n\n${stepsDone} steps are done. Keep to ${noteFact}.\n${job.noteExtra}\n`;
  return { shell: `printf %s ${quote(note)} > ${quote(path)}; echo note-saved` };
}

/** Where the agent of a job gives its status. Each launch has its own. */
export const ownNoteIn = ({ blocks }: { blocks: string[] }): string | undefined =>
  [...blocks.join('\n').matchAll(/(?:write a note to|Your note is now) `([^`\n]+)`/g)].at(-1)?.[1];

function finish(turn: { blocks: string[] }, situation: Situation): Speech {
  const path = ownNoteIn(turn);
  const lastResult = turn.blocks.findLast((block) => /^(did-step-\d+|note-saved)$/m.test(block) || markerOf(block));
  return path && !lastResult?.includes('note-saved') ? writeNote(path, situation) : { text: LAST_WORDS };
}

function delegate(recent: string[], { subagents }: Job): Speech | undefined {
  const prompts = Array.from({ length: subagents }, (_, index) => `Side job ${index + 1}: check the indexes.`);
  const subagent = prompts.find((prompt) => !recent.some((block) => block.includes(prompt)));
  return subagent === undefined ? undefined : { subagent };
}

function work(turn: { blocks: string[] }, situation: Situation): Speech {
  const { job, stepsDone } = situation;
  const next = stepsDone + 1;
  if (next > job.steps) return finish(turn, situation);
  return { shell: `sleep ${job.stepSeconds}; echo ${next} >> ${STEPS_FILE}; echo did-step-${next}` };
}

function assist(recent: string[], job: Job): Speech {
  if (job.obedient && recent.some((block) => markerOf(block) === 'wrap-up')) return { text: 'Side job stopped.' };
  const done = recent.filter((block) => /^did-side-step$/m.test(block)).length;
  if (done >= job.subagentSteps) return { text: 'Side job done.' };
  return { shell: `sleep ${job.stepSeconds}; echo step >> subagents.log; echo did-side-step` };
}

export function nextSpeech(turn: { blocks: string[]; subagent: boolean }, situation: Situation): Speech {
  const { job } = situation;
  const recent = sinceContinue(turn.blocks);
  if (turn.subagent) return assist(recent, job);
  return (job.obedient ? obey(recent, situation) : undefined) ?? delegate(recent, job) ?? work(turn, situation);
}
