import { appendFileSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readEdge, readLines } from './tail.ts';

const dir = mkdtempSync(`${tmpdir()}/tail-`);
const path = `${dir}/lines`;
afterAll(() => rmSync(dir, { recursive: true }));

const MB = 1024 * 1024;
const short = fc.uint8Array({ maxLength: 30 }).map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));
const long = fc.integer({ min: 200_000, max: 600_000 }).map((size) => Buffer.alloc(size, 'é😀x'));
const join = (lines, torn) => Buffer.concat([...lines.flatMap((line) => [line, Buffer.from('\n')]), torn]);

function placed(lines) {
  let end = 0;
  return lines.map((line) => {
    const start = end;
    end += line.length + 1;
    return { text: String(line), start, end };
  });
}

function read(offset) {
  const lines = [];
  return { offset: readLines(path, offset, (line) => lines.push(line)), lines };
}

test('each complete line comes once, however the writes are cut', () => {
  const line = fc.oneof({ arbitrary: short, weight: 5 }, { arbitrary: long, weight: 1 });
  const cuts = fc.array(fc.nat(1000));
  fc.assert(
    fc.property(fc.array(line), line, cuts, (lines, torn, thousandths) => {
      const content = join(lines, torn);
      writeFileSync(path, '');
      const seen = [];
      let offset = read(0).offset;
      let written = 0;
      for (const cut of [...thousandths.toSorted((a, b) => a - b), 1000]) {
        const next = Math.floor((content.length * cut) / 1000);
        appendFileSync(path, content.subarray(written, next));
        written = next;
        offset = readLines(path, offset, (text, end) => seen.push({ text, end }));
      }
      expect(seen).toEqual(placed(lines).map(({ text, end }) => ({ text, end })));
      expect(offset).toBe(content.length - torn.length);
    }),
    { seed: 7, numRuns: 80 },
  );
});

test('an edge holds exactly the lines that lie wholly within it', () => {
  fc.assert(
    fc.property(fc.array(short), short, fc.nat(120), (lines, torn, bytes) => {
      const content = join(lines, torn);
      writeFileSync(path, content);
      const within = (keep) => placed(lines).flatMap((line) => (keep(line) ? [line.text] : []));
      expect(readEdge(path, 'head', bytes)).toEqual(within(({ end }) => end <= bytes));
      expect(readEdge(path, 'tail', bytes)).toEqual(within(({ start }) => start >= content.length - bytes));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('a line at the cap is read and one past it is skipped', () => {
  writeFileSync(path, `${'a'.repeat(16 * MB)}\n${'b'.repeat(16 * MB + 1)}\nend\n`);
  expect(read(0).lines.map((line) => line.length)).toEqual([16 * MB, 3]);
});

test('missing, shortened and replaced files', () => {
  expect(readLines(`${dir}/absent`, 5, expect.unreachable)).toBe(5);
  expect(readEdge(dir, 'tail', 5)).toEqual([]);
  writeFileSync(path, 'a\n');
  expect(read(50)).toEqual({ offset: 2, lines: [] });
  writeFileSync(path, 'x'.repeat(MB));
  expect(read(0)).toEqual({ offset: 0, lines: [] });
  writeFileSync(`${path}.new`, `a\n${'x'.repeat(MB)}`);
  renameSync(`${path}.new`, path);
  expect(read(0)).toEqual({ offset: 2, lines: ['a'] });
});

test.skipIf(!existsSync('/proc/self/io'))('a growing torn line is not read over and over', () => {
  const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);
  writeFileSync(path, '');
  read(0);
  const before = bytesRead();
  for (let piece = 0; piece < 64; piece++) {
    appendFileSync(path, 'x'.repeat(MB / 8));
    read(0);
  }
  appendFileSync(path, '\n');
  expect(read(0).lines[0].length).toBe(8 * MB);
  expect(bytesRead() - before).toBeLessThan(24 * MB);
});
