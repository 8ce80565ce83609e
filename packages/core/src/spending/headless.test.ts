import { expect, test } from 'vitest';
import { account, NOW } from '../fixtures/accounts.ts';
import { DEFAULT_POLICY } from '../policy.ts';
import { plainNeed } from '../standing.ts';
import { followRun, judgeRun, newRunMeter } from './headless.ts';

const RESPONSE = { type: 'request', agent: null };
const CALL = { type: 'tool-start', id: '', agent: null, edits: true };
const SUBAGENTS = [...'abcdefgh'].map((agent) => ({ type: 'subagent-start', agent }));

test.each([
  ['goes on with room for its next request and one in flight', 96, [RESPONSE, CALL], 'go'],
  ['is stopped without that room', 97, [RESPONSE, CALL], 'stop'],
  ['is left to exit once it has answered', 99, [RESPONSE], 'go'],
  ['is stopped if it goes on unannounced', 99, [RESPONSE, RESPONSE], 'stop'],
  ['needs that room for each subagent', 82, [RESPONSE, ...SUBAGENTS], 'stop'],
  [
    'is stopped by a paid response, whatever the windows hold',
    5,
    [{ type: 'reading', windows: [], billed: true }],
    'stop',
  ],
])('a run on an account that can bill %s', (_, used, signals, kind) => {
  const meter = newRunMeter(NOW);
  for (const signal of signals) followRun(meter, signal, NOW);
  const run = { account: account('north1', used, { canBill: true }), load: plainNeed(['north']), silent: false };
  expect(judgeRun(meter, run, DEFAULT_POLICY, NOW).kind).toBe(kind);
});
