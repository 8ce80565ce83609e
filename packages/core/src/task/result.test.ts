import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanResult, LONGEST_FIELD, parseResult } from './result.ts';

const RESULT = { status: 'continue', summary: 'A step.', tests: '', next_step: '', question: '' } as const;
const words = fc.string({ unit: fc.constantFrom(...'{}"\\:, \naé😀'), maxLength: 30 }).map((text) => `x${text}x`);

test('a result is found whatever it holds and whatever prose is around it', () => {
  const fits = fc.property(words, words, words, fc.constantFrom(0, 2), (before, summary, after, indent) => {
    const result = { ...RESULT, summary };
    const answer = `${before}\n\`\`\`json\n${JSON.stringify(result, null, indent)}\n\`\`\`\n${after}`;
    expect(parseResult(answer)).toEqual({ result });
  });
  fc.assert(fits, { seed: 1, numRuns: 500 });
});

test('the last result counts, and not an object inside it', () => {
  const last = { ...RESULT, status: 'complete', extra: { status: 'blocked', summary: 'Inner.' } };
  const answer = `${JSON.stringify(RESULT)}\n${JSON.stringify(last)}\n{"tokens": 3}`;
  expect(parseResult(answer)).toEqual({ result: { ...RESULT, status: 'complete' } });
});

test.each([
  ['All done!', /no JSON object/],
  ['{"status": "complete", "summary": "torn', /no JSON object/],
  ['{"status": "ok", "summary": "x"}', /none of continue, complete, blocked/],
  ['{"status": "complete"}', /no "summary"/],
  ['{"status": "complete", "summary": "x", "tests": 3}', /"tests" of its result is not a string/],
  ['{"a":'.repeat(20_000), /no JSON object/],
])('a malformed answer is named for what it is (%#)', (answer, problem) => {
  expect(parseResult(answer)).toEqual({ problem: expect.stringMatching(problem) });
});

test('a field is cleaned before it is cut', async () => {
  const summary = `${'x'.repeat(LONGEST_FIELD - 4)}secret and more`;
  const cleaned = await cleanResult({ ...RESULT, summary }, async (text) => text.replace('secret', '[gone]'));
  expect(cleaned.summary).toHaveLength(LONGEST_FIELD);
  expect(cleaned.summary).not.toContain('sec');
});
