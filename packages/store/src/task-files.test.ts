import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makePrivateDir, pathsFor } from './paths.ts';
import { logFile, readTaskLog, taskDir } from './task-files.ts';

test('a log is read in pieces that tear no character', () => {
  const paths = pathsFor({ AIQ_DATA_DIR: mkdtempSync(join(tmpdir(), 'aiq-log-')) });
  onTestFinished(() => rmSync(paths.data, { recursive: true }));
  const text = `x${'😀'.repeat(150_000)}`;
  makePrivateDir(taskDir(paths, 'a1'));
  writeFileSync(logFile(paths, 'a1'), text);

  const pieces = [readTaskLog(paths, 'a1')];
  for (const { more, offset } of pieces) if (more) pieces.push(readTaskLog(paths, 'a1', offset));
  expect([pieces.length, pieces.map((piece) => piece.text).join('') === text]).toEqual([3, true]);
  expect(readTaskLog(paths, 'a1', -6).text).toBe('😀');
  expect(readTaskLog(paths, '../tasks/a1').text).toBe('');
});
