/** What a conversation that starts fresh is told of the work so far. */

import { type Continuation, isFromAiq } from '@aiq/core/messages';
import { notePath, subagentNotePath } from '@aiq/core/note';
import type { Conversation } from '@aiq/core/session/launch';
import { clip } from '@aiq/core/text';
import { readEdge } from '@aiq/os/tail';
import { parseJson } from '@aiq/providers/loose-json';
import type { Utterance } from '@aiq/providers/provider';
import { longSupportOf } from '@aiq/providers/registry';
import type { Db } from '@aiq/store/database';
import {
  addUserMessage,
  forgetUserMessages,
  latestNote,
  restorePointsOf,
  startPointOf,
  userMessages,
} from '@aiq/store/history';
import { treeSummary } from '@aiq/workspace/git/changes';
import { readNote } from '@aiq/workspace/notes';
import { redact } from '@aiq/workspace/redact';
import type { Live } from './live.ts';

const LAST_TURNS = 30;
const LONGEST_UTTERANCE = 1000;

/** Only the ends of a transcript are read, so that its length does not matter. */
function utterancesAt(
  { provider, transcript }: Pick<Conversation, 'provider' | 'transcript'>,
  edge: 'head' | 'tail',
): Utterance[] {
  const { utterances } = longSupportOf(provider);
  const said = readEdge(transcript, edge).flatMap((line) => utterances(parseJson(line)));
  return said.filter(({ by, text }) => by !== 'user' || !isFromAiq(text));
}

/** A conversation's own prompts are its task, should a successor have to start fresh. */
export function rememberOnly(db: Db, id: string, conversation: Conversation): void {
  forgetUserMessages(db, id);
  const prompts = (edge: 'head' | 'tail') =>
    utterancesAt(conversation, edge).flatMap(({ by, text }) => (by === 'user' ? [text] : []));
  const [head, tail] = [prompts('head'), prompts('tail')];
  for (const text of new Set([...head, ...tail])) addUserMessage(db, id, text);
}

async function lastTurns(conversation: Conversation): Promise<string> {
  const lines = utterancesAt(conversation, 'tail')
    .slice(-LAST_TURNS)
    .map(
      async ({ by, text }) =>
        `- ${by}: ${clip(await redact(clip(text, 8 * LONGEST_UTTERANCE)), LONGEST_UTTERANCE).replaceAll('\n', '\n  ')}`,
    );
  return (await Promise.all(lines)).join('\n');
}

/** The agent's own note, supplemented or replaced from the transcript and git where it is stale or missing. */
async function noteText(db: Db, { id, state, env }: Live): Promise<string> {
  const { workspace } = state;
  const { handoff, conversation } = state.continuity;
  const since = Math.max(state.continuity.clearedAt ?? 0, startPointOf(restorePointsOf(db, id))?.at ?? 0);
  const written = handoff && readNote(notePath(workspace, handoff.token));
  const own = written && written.writtenAt >= since ? written.text : undefined;
  const subagents = handoff && readNote(subagentNotePath(workspace, handoff.token), 8192)?.text;
  const sections = [own, subagents && `## From subagents\n${subagents}`];
  if (!own || handoff?.note !== 'current') {
    const [turns, tree] = await Promise.all([
      conversation && lastTurns(conversation),
      treeSummary(workspace, env).catch(() => null),
    ]);
    const archived = own ? undefined : latestNote(db, id);
    const earlier = archived && archived.at >= since ? archived.text : undefined;
    sections.push(
      own ? '## Added by aiq\nThe agent worked on after this note.' : '## Rebuilt by aiq\nThe last agent left no note.',
      earlier && `## An older note, which later work has overtaken\n${earlier}`,
      turns && `## The last turns\n${turns}`,
      tree && `## The working tree\n${tree}`,
    );
  }
  return redact(sections.filter(Boolean).join('\n\n'));
}

export async function handoffOf(
  db: Db,
  live: Live,
  unanswered: string[],
): Promise<NonNullable<Continuation['handoff']>> {
  // A prompt can be heard from both its hook and its transcript.
  const messages = userMessages(db, live.id).filter(
    (text, index, all) => text !== all[index - 1] && !unanswered.includes(text),
  );
  const task = (live.state.continuity.clearedAt === null ? live.spec.task : null) ?? messages.shift() ?? null;
  return { task, laterMessages: messages, note: await noteText(db, live) };
}
