import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from './fixtures/arbitraries.ts';
import { notePath, noteStatus, subagentNotePath } from './note.ts';

test.each([
  ['status: complete', 'complete'],
  ['\ufeff\n\n# Status: Complete.\r\nAll done', 'complete'],
  ['**Status:** `blocked`', 'blocked'],
  ['status: continue\nstatus: complete', 'continue'],
  ['status: complete except for the tests', 'continue'],
  ['status: incomplete', 'continue'],
  ['Next I will write\rstatus: complete', 'continue'],
  ['status:\ncomplete', 'continue'],
  ['', 'continue'],
])('%j means %s', (text, status) => {
  expect(noteStatus(text)).toBe(status);
});

test('nothing after the first line changes the status', () => {
  const rest = fc.array(fc.oneof(fc.string(), fc.constant('status: complete'))).map((lines) => lines.join('\n'));
  const holds = (status: string, end: string, text: string) => noteStatus(`status: ${status}${end}${text}`) === status;
  const anyStatus = fc.constantFrom('continue', 'complete', 'blocked');
  fc.assert(fc.property(anyStatus, fc.constantFrom('\n', '\r\n', '\r', '\u2028'), rest, holds), SEEDED);
});

test('each launch has its own note, which its subagents do not share', () => {
  expect([notePath('/w/', 's-1'), notePath('/', 's-2'), subagentNotePath('/w', 's-1')]).toEqual([
    '/w/.aiq/note-s-1.md',
    '/.aiq/note-s-2.md',
    '/w/.aiq/note-s-1-subagents.md',
  ]);
});
