/** A hook call and the status line, as a working session's settings spell them, with the daemon listening. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fakeSessions } from '../support/fake-claude.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';
import { timeCommand } from './time-command.ts';

const SIZES = { '600 bytes': 600, '200 KB': 200_000 };
/** Lets the daemon finish with one call before the next, as a model's thinking does. */
const PAUSE_MS = 10;

const payloadOf = (bytes: number) =>
  Buffer.from(`${'{"session_id":"bench","tool_name":"Read","tool_input":"'.padEnd(bytes - 2, 'x')}"}`);

const readingAfter = (responses: number) =>
  Buffer.from(
    JSON.stringify({
      session_id: 'bench',
      cost: { total_api_duration_ms: responses },
      rate_limits: { five_hour: { used_percentage: 10 } },
    }),
  );

export const hooks: Benchmark = (report, runs = 61) =>
  inWorld(async (w) => {
    await fakeSessions(w, 1);
    const [token = ''] = readdirSync(join(w.data, 'launches'));
    const settings = JSON.parse(readFileSync(join(w.data, 'launches', token, 'settings.json'), 'utf8'));
    const { command, args } = settings.hooks.PostToolBatch[0].hooks[0];
    const calls = { 'Hook call': [command, ...args], 'Status line': ['/bin/sh', '-c', settings.statusLine.command] };
    w.env.AIQ_LAUNCH = token;
    let responses = 0;
    const time = (argv: string[], input?: Buffer) => async () => {
      // Requests that no reading follows would soon be held back.
      timeCommand(w, calls['Status line'], readingAfter(++responses));
      await sleep(PAUSE_MS);
      return timeCommand(w, argv, input);
    };
    for (const [call, argv] of Object.entries(calls)) {
      for (const [size, bytes] of Object.entries(SIZES)) {
        const samples = await inTurns(runs, {
          figure: time(argv, payloadOf(bytes)),
          floor: time(['/bin/sh', '-c', ':']),
        });
        report({ name: `${call}, ${size}`, target: { above: 2 }, ...samples });
      }
    }
  });
