import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSettings } from './headless.ts';
import { createReader } from './reader.ts';

const limits = (info: object) => JSON.stringify({ type: 'rate_limit_event', rate_limit_info: info });
const failed = (fields: object) => JSON.stringify({ type: 'result', subtype: 'success', is_error: true, ...fields });

function endOf(...lines: string[]) {
  const reader = createReader();
  for (const line of lines) reader.line(line, 1);
  return reader.end({ code: 1, stderr: '' }, 2);
}

test('a check is allowed command by command, and its own `*` is no wildcard', () => {
  expect(checkSettings('a "x; *" 2>&1 | b "(;)"').permissions.allow).toEqual(['Bash(b "\\(;\\)")']);
});

test('an answer in words still counts after the CLI has asked for a structured one in vain', () => {
  const says = (text: string) => JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text }] } });
  const end = JSON.stringify({ type: 'result', result: 'As I said.' });
  expect(endOf(says('Early.'), says('The result.'), says('As I said.'), end).answer).toBe('The result.\nAs I said.');
});

test("paid usage past a model's own cap reads as a full window", () => {
  const unifiedWindows = { five_hour: { utilization: 0.07, resetsAt: 5 } };
  const line = limits({ rateLimitType: 'seven_day_opus', isUsingOverage: true, resetsAt: 9, unifiedWindows });
  expect(createReader().line(line, 1).signals).toMatchObject([
    { canBill: true, windows: [{ usedPct: 7 }, { scope: 1, usedPct: 100, resetsAt: 9000 }] },
  ]);
});

test('a limit carries its reset, and other failures are told from it', () => {
  const rejected = limits({ status: 'rejected', rateLimitType: 'five_hour', resetsAt: 9 });
  expect(endOf(rejected, failed({ api_error_status: 429 }))).toMatchObject({
    answer: null,
    signals: [{ cause: 'limit', scope: 'all', resetsAt: 9000 }],
  });
  const causes = [401, 429, 529, 400].map((status) => endOf(failed({ api_error_status: status })).signals);
  expect(causes).toMatchObject(['signed-out', 'throttle', 'server', 'other'].map((cause) => [{ cause }]));
});

test('output of any shape gives no answer and no error', () => {
  const type = fc.constantFrom('system', 'assistant', 'user', 'rate_limit_event');
  const record = fc.record({ type, message: fc.jsonValue(), rate_limit_info: fc.jsonValue() });
  const line = fc.oneof(
    fc.string(),
    fc.json(),
    record.map((value) => JSON.stringify(value)),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => endOf(...lines).answer === null),
    { seed: 1 },
  );
});
