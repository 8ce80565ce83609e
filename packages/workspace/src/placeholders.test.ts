import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { sweepPlaceholders } from './placeholders.ts';

test("a sweep removes what a sandbox left, and nothing of the user's", () => {
  const cwd = mkdtempSync(`${tmpdir()}/placeholders-`);
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const sh = (line: string) => execSync(line, { cwd, encoding: 'utf8' });
  sh(`mkdir -p .git .claude/.cc-writes .codex .vscode; echo x | tee .git/HEAD .claude/own.md; touch .profile
    umask 222; touch .bashrc .git/config.lock .claude/settings.json mine`);
  sweepPlaceholders(cwd);
  expect(sh('find . -mindepth 1 | LC_ALL=C sort').trim().split('\n')).toEqual(
    ['.claude', '.claude/own.md', '.git', '.git/HEAD', '.profile', '.vscode', 'mine'].map((name) => `./${name}`),
  );
});
