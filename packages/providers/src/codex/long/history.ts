import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath } from '@aiq/os/files';
import { holderOf } from '@aiq/os/open-files';
import { readEdge } from '@aiq/os/tail';
import * as v from 'valibot';
import { callWords } from '../../calls.ts';
import type { Home } from '../../cli.ts';
import type { PastConversation, Utterance } from '../../provider.ts';
import { toolAndInput } from '../run/calls.ts';

const Said = v.object({
  payload: v.variant('type', [
    v.object({
      type: v.literal('item_completed'),
      item: v.object({
        type: v.picklist(['UserMessage', 'AgentMessage']),
        content: v.array(v.object({ text: v.optional(v.string()) })),
      }),
    }),
    // A conversation that an earlier Codex began keeps this form when it is resumed.
    v.object({ type: v.picklist(['user_message', 'agent_message']), message: v.string() }),
    // Only a goal that was just set: later updates repeat the objective.
    v.object({
      type: v.literal('thread_goal_updated'),
      goal: v.object({ objective: v.string(), tokensUsed: v.literal(0) }),
    }),
    v.object({ type: v.literal('custom_tool_call'), name: v.string(), input: v.string() }),
    v.object({ type: v.literal('function_call'), name: v.string(), arguments: v.string() }),
  ]),
});

function utteranceOf({ payload }: v.InferOutput<typeof Said>): Utterance {
  switch (payload.type) {
    case 'item_completed': {
      const text = payload.item.content.flatMap((part) => part.text ?? []).join('\n');
      return { by: payload.item.type === 'UserMessage' ? 'user' : 'agent', text };
    }
    case 'thread_goal_updated':
      return { by: 'user', text: payload.goal.objective };
    case 'custom_tool_call':
    case 'function_call':
      return { by: 'tool-call', text: callWords(...toolAndInput(payload)) };
    default:
      return { by: payload.type === 'user_message' ? 'user' : 'agent', text: payload.message };
  }
}

export function utterances(record: unknown): Utterance[] {
  const said = v.safeParse(Said, record);
  return said.success ? [utteranceOf(said.output)].filter(({ text }) => text) : [];
}

/** The first line of a rollout that a person began, in a terminal or an editor: no subagent's and no `codex exec`. */
const Header = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    type: v.literal('session_meta'),
    payload: v.object({
      id: v.string(),
      cwd: v.string(),
      source: v.picklist(['cli', 'vscode']),
      thread_source: v.nullish(v.literal('user')),
    }),
  }),
);

/** A header holds the model's instructions, some tens of kilobytes. */
const MAX_HEADER_BYTES = 256 * 1024;

export async function conversations(home: Home, cwd: string): Promise<PastConversation[]> {
  const root = join(home.shared, 'sessions');
  if (!existsSync(root)) return [];
  const folders = [cwd, await realpath(cwd)];
  const found: PastConversation[] = [];
  for (const name of await readdir(root, { recursive: true })) {
    if (!name.endsWith('.jsonl')) continue;
    const transcript = join(root, name);
    // There may be thousands, and the daemon has sessions to look after meanwhile.
    await new Promise(setImmediate);
    const header = v.safeParse(Header, readEdge(transcript, 'head', MAX_HEADER_BYTES)[0]);
    if (!header.success || !folders.includes(header.output.payload.cwd)) continue;
    found.push({ id: header.output.payload.id, transcript, modifiedAt: (await stat(transcript)).mtimeMs });
  }
  return found.sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Codex keeps a lock file open for as long as it has the conversation. */
export async function openedBy(homes: Home[], conversation: string): Promise<number | null> {
  const locks = homes.map(({ dir }) => realPath(join(dir, 'thread-writer-locks', `${conversation}.lock`)));
  return holderOf([...new Set(locks)].filter((path) => existsSync(path)));
}
