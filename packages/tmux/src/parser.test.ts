import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createParser } from './parser.ts';

const seeded = { seed: 7, numRuns: 300 };
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const bytesLine = fc.uint8Array({ maxLength: 60 }).map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));
const textLine = fc.constantFrom('%end 1 1 1', '%error 9 9 0', '%exit', '%begin 2 2 1', '', 'é😀').map(Buffer.from);
const reply = fc.record({ ok: fc.boolean(), ours: fc.boolean(), body: fc.array(fc.oneof(bytesLine, textLine)) });

function parseInChunks(input, sizes, cap) {
  const parse = createParser(cap);
  const messages = [];
  for (let at = 0, turn = 0; at < input.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    messages.push(...parse(input.subarray(at, end)));
    at = end;
  }
  return messages;
}

test('replies survive any chunking, invalid UTF-8 and bodies that look like framing; those past the cap fail', () => {
  fc.assert(
    fc.property(fc.array(reply), cuts, fc.integer({ min: 40, max: 200 }), (replies, sizes, cap) => {
      const lines = replies.flatMap(({ ok, ours, body }, n) => [
        `%begin 1700000000 ${n} ${+ours}`,
        ...body,
        `%${ok ? 'end' : 'error'} 1700000000 ${n} ${+ours}`,
        'stray output of run-shell',
        `%window-add @${n}`,
      ]);
      const input = Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from('\n')]));
      expect(parseInChunks(input, sizes, cap)).toEqual(
        replies.flatMap(({ ok, ours, body }, n) => [
          body.reduce((sum, line) => sum + line.length + 1, 0) > cap
            ? { kind: 'reply', ok: false, ours, lines: [`reply above ${cap} bytes`] }
            : { kind: 'reply', ok, ours, lines: body.map(String) },
          { kind: 'notification', name: 'window-add', rest: `@${n}` },
        ]),
      );
    }),
    seeded,
  );
});

test('a notification at the cap is kept, one past it is dropped, and a torn one waits', () => {
  const input = Buffer.from(`%a ${'x'.repeat(97)}\n%b ${'x'.repeat(98)}\n%exit\n%torn`);
  fc.assert(
    fc.property(cuts, (sizes) => {
      expect(parseInChunks(input, sizes, 100).map((message) => message.name)).toEqual(['a', 'exit']);
    }),
    seeded,
  );
});
