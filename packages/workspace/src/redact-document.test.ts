import { expect, test } from 'vitest';
import { redactDocument } from './redact-document.ts';

const TOKEN = `ghp_${'A1b2C3'.repeat(6)}`;

test('redacts each text wherever it is, and leaves names, other values and the original alone', async () => {
  const workspace = '/src/sk-learn-experiments-of-2026';
  const rows = Array.from({ length: 50 }, (_, n) => ({ n, text: `row ${n}`, none: null }));
  const document = { workspace, rows, deep: [{ goal: `Use\n${TOKEN}`, until: TOKEN }] };
  const clean = { workspace, rows, deep: [{ goal: 'Use\n[redacted]', until: '[redacted]' }] };
  expect(await redactDocument(document)).toEqual(clean);
  // The second time every text is known.
  expect(await redactDocument(document)).toEqual(clean);
  expect(document.deep[0].until).toBe(TOKEN);
});
