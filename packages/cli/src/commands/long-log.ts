import { setTimeout as sleep } from 'node:timers/promises';
import type { Line } from '@aiq/api/report/conversation';
import { conversationReader } from '@aiq/api/report/conversation';
import { clip } from '@aiq/core/text';
import { clockWords } from '@aiq/core/time';
import { resolveSession, sessionById } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { open } from '../context.ts';
import { colour, plain, print } from '../output.ts';
import { hang, screenWidth, wrap } from '../views/layout.ts';

const FOLLOW_MS = 300;
const SPEAKERS: Record<Line['by'], [name: string, paint: (text: string) => string]> = {
  user: ['you', colour.green],
  agent: ['agent', colour.bold],
  aiq: ['aiq', colour.cyan],
  'tool-call': ['', colour.dim],
};

function linesOf({ at, by, text }: Line): string[] {
  const [name, paint] = SPEAKERS[by];
  const time = clockWords(at, Date.now());
  const lead = time.length + 9;
  const room = screenWidth() - lead;
  const body =
    by === 'tool-call'
      ? [paint(clip(`> ${plain(text).replace(/\s+/g, ' ')}`, Math.max(20, Math.min(room, 200))))]
      : plain(text.replaceAll('\r\n', '\n').trim())
          .split('\n')
          .flatMap((line) => (line.length > room ? wrap(line, room) : [line]));
  return hang(`${colour.dim(time)}  ${paint(name.padEnd(7))}`, body, lead);
}

export async function log(target: string, { follow }: { follow?: boolean }): Promise<void> {
  const { db } = open();
  const { id } = resolveSession(db, target, workspaceOf(process.cwd())).state;
  for (const read = conversationReader(db, id); ; await sleep(FOLLOW_MS)) {
    // Read first, so that the last words of a session that has just ended are not missed.
    const session = sessionById(db, id)?.state;
    for (const line of await read()) print(...linesOf(line));
    if (!follow || !session || session.endedAt !== null || session.verdict.halt?.kind === 'done') return;
  }
}
