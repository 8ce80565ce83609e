/**
 * The daemon follows a transcript as it grows. Then the account is limited, the vendor refuses the history, and the
 * successor starts from a note that is rebuilt from the transcript.
 */
import { appendFileSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fakeLaunches, fakeSessions, tellFakes } from '../support/fake-claude.ts';
import { type Benchmark, inTurns, part } from './benchmark.ts';
import { inWorld } from './in-world.ts';
import { bytesRead, daemonPid, megabytes } from './proc.ts';

const LAST_WORDS = 'The invoices table is next.';
/** Lets the daemon finish what it puts off during a start. */
const SETTLE_MS = 2500;

const record = (type: string, content: object) =>
  `${JSON.stringify({ type, timestamp: new Date(), message: { model: 'claude', content: [content] } })}\n`;

/** A hundred tool calls with 10 KB of output each. */
const megabyte = () =>
  [
    record('assistant', { type: 'tool_use', name: 'Bash', input: { command: 'npm test' } }),
    record('user', { type: 'tool_result', content: 'one more line of it\n'.repeat(470) }),
  ]
    .join('')
    .repeat(100);

const night = (size: number) =>
  inWorld(async (w) => {
    w.env.FAKE_FORGETS = '1';
    const launches = await fakeSessions(w, 1);
    const file = `${w.workspace}.conversation-${launches[0]?.pid}.jsonl`;
    const pid = await daemonPid(w);
    await sleep(SETTLE_MS);
    for (let written = 0; written < size; written++) {
      const text = megabyte() + record('assistant', { type: 'text', text: LAST_WORDS });
      const caughtUp = bytesRead(pid) + text.length;
      appendFileSync(file, text);
      await w.until('reading of the transcript', () => bytesRead(pid) >= caughtUp, 30, 1);
    }
    const limitedAt = Date.now();
    tellFakes(launches, 'limit');
    const [successor] = await fakeLaunches(w, 'b', 1);
    const promptFile = successor && /\/\S+prompt-\S+\.md/.exec(readFileSync(successor.file, 'utf8'))?.[0];
    if (!promptFile || !w.briefing({ blocks: [readFileSync(promptFile, 'utf8')] }).includes(LAST_WORDS))
      throw new Error('the note lacks the end of the transcript');
    return { time: successor.at - limitedAt, memory: megabytes(pid, 'VmHWM') };
  });

export const transcript: Benchmark = async (report, runs = 3) => {
  const samples = await inTurns(runs, { figure: () => night(500), floor: () => night(2) });
  const name = '500 MB transcript against 2 MB';
  report({ name: `${name}: limit to successor`, target: { times: 1.2 }, ...part(samples, 'time') });
  report({ name: `${name}: peak memory`, unit: ' MB', target: { times: 1.2 }, ...part(samples, 'memory') });
};
