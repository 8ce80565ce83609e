import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from './fixtures/arbitraries.ts';
import { notePath, noteStatus, questionIn, subagentNotePath } from './note.ts';

test.each([
  ['status: complete', 'complete'],
  ['\ufeff\n\n# Status: Complete.\r\nAll done', 'complete'],
  ['**Status:** `blocked`', 'blocked'],
  ['status: continue\nstatus: complete', 'continue'],
  ['status: complete except for the tests', 'continue'],
  ['status: incomplete', 'continue'],
  ['status: blocked - need the user to confirm', 'blocked'],
  ['Status: completed', 'complete'],
  ['STATUS = DONE', 'complete'],
  ['status: complete ✅', 'complete'],
  ['status: ✅ Complete — nothing left to do', 'complete'],
  ['# Handoff note\n\n- **Status**: complete (all 46 files)', 'complete'],
  ['## Status\n\nBlocked on a password', 'blocked'],
  ['---\ntask: migrate\nstatus: "complete"\n---\n', 'complete'],
  ['status: done with step 1', 'continue'],
  ['status: complete for now, 3 files remain', 'continue'],
  ['status: done 12/46', 'continue'],
  ['status: not complete', 'continue'],
  ['status: unblocked', 'continue'],
  ['status: continue | complete | blocked', 'continue'],
  ['status: complete | continue', 'continue'],
  ['Next I will write status: complete', 'continue'],
  ['The HTTP status: done\n', 'continue'],
  ['', 'continue'],
  ['## Status\n**Done:** a.js\n**Remaining:** 45 files', 'continue'],
  ['## Current status\nCompleted the first importer. Shall I go on?', 'continue'],
  ['## Status\n**Complete** — all ported', 'complete'],
  ['## Status\nDone', 'complete'],
  ['status: done (1/46)', 'continue'],
  ['status: done (46/46)', 'complete'],
  ['status: done - 1 of 46 files', 'continue'],
  ['status: completed 1 file, 45 to go', 'continue'],
  ['Migration status: blocked - which db?', 'blocked'],
  ['Build status: done\nstatus: continue', 'continue'],
  ['| Status | blocked |', 'blocked'],
  ['status: complete (all tests still pass)', 'complete'],
  ['status: complete — nothing pending', 'complete'],
])('%j means %s', (text, status) => {
  expect(noteStatus(text)).toBe(status);
});

test('nothing after the first line changes the status', () => {
  const rest = fc.array(fc.oneof(fc.string(), fc.constant('status: complete'))).map((lines) => lines.join('\n'));
  const holds = (status: string, end: string, text: string) => noteStatus(`status: ${status}${end}${text}`) === status;
  const anyStatus = fc.constantFrom('continue', 'complete', 'blocked');
  fc.assert(fc.property(anyStatus, fc.constantFrom('\n', '\r\n', '\r', '\u2028'), rest, holds), SEEDED);
});

test("a blocked agent's question is found wherever it stands", () => {
  expect(questionIn('status: blocked\n# Done\nMost of it.\n\n# Open\nWhich database?')).toBe('Which database?');
  expect(questionIn('status: blocked - I need the password\n')).toBe('I need the password');
});

test('each launch has its own note, which its subagents do not share', () => {
  expect([notePath('/w/', 's-1'), notePath('/', 's-2'), subagentNotePath('/w', 's-1')]).toEqual([
    '/w/.aiq/note-s-1.md',
    '/.aiq/note-s-2.md',
    '/w/.aiq/note-s-1-subagents.md',
  ]);
});
