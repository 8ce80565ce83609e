import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyStdin } from './stdin-copy.ts';
import { excerpt, gate, sieve } from './worker-output.ts';

test('the gate holds only claimed lines and loses no byte, however the output is cut', () => {
  const lines = fc.array(fc.constantFrom('held é\n', 'answer é\n'));
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 20 }), (output, size) => {
      const bytes = Buffer.from(output.join(''));
      const door = gate((line) => line === 'held é');
      const passed = [];
      for (let at = 0; at < bytes.length; at += size) passed.push(door.pass(bytes.subarray(at, at + size)) ?? []);
      const opens = output.includes('answer é\n');
      expect(Buffer.concat(passed.flat())).toEqual(opens ? bytes : Buffer.alloc(0));
      expect(door.held()).toEqual(opens ? null : bytes);
    }),
    { seed: 1 },
  );
});

test('an excerpt keeps both ends of a long stream', () => {
  const kept = excerpt();
  for (const chunk of ['first', ...Array(1000).fill('x'.repeat(10_000)), 'last']) kept.add(Buffer.from(chunk));
  expect(kept.text()).toMatch(/^firstx+\nx+last$/);
  expect(kept.text().length).toBeLessThan(600_000);
});

test('a second try gets the input that came before, between and after, up to the limit', async () => {
  const source = new PassThrough();
  const copy = copyStdin(source, 14);
  const unfeed = copy.feed(new PassThrough());
  source.write('before ');
  await tick();
  unfeed();
  source.write('between');
  const second = new PassThrough();
  copy.feed(second);
  await tick();
  expect(copy.isWhole()).toBe(true);
  source.end(' after');
  expect(await text(second)).toBe('before between after');
  expect(copy.isWhole()).toBe(false);
});

test('however output is cut into chunks, a sieve passes on every byte but the lines that are taken', () => {
  const line = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('{take}', '{keep}', '{', '', ' {take}'));
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 20 }), (lines, size) => {
    const { pass, rest } = sieve((text) => text === '{take}');
    const bytes = Buffer.from(lines.join('\n'));
    const chunks = Array.from({ length: bytes.length / size + 1 }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    const kept = lines.filter((text, n) => text !== '{take}' || n === lines.length - 1);
    expect(String(Buffer.concat([...chunks.map(pass), rest()]))).toBe(kept.join('\n'));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
