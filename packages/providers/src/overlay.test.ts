import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from './claude/fixtures/sandbox.ts';
import { linkEntries, removeOverlay } from './overlay.ts';

const ENTRIES = { dirs: ['projects', 'skills'], files: ['settings.json'] };

test('links go to resolved targets, follow a move into dotfiles, and leave real data alone', () => {
  const { root, home, put } = sandbox();
  const own = put('a/skills/mine.md', 'mine');
  mkdirSync(join(home.dir, 'projects'));
  expect(linkEntries(home, ENTRIES)).toEqual(['skills']);
  put('a/settings.json', 'first write');
  renameSync(join(home.shared, 'settings.json'), join(root, 'dotfile'));
  symlinkSync(join(root, 'dotfile'), join(home.shared, 'settings.json'));
  expect(linkEntries(home, ENTRIES)).toEqual(['skills']);
  expect(readlinkSync(join(home.dir, 'settings.json'))).toBe(join(root, 'dotfile'));
  expect(readlinkSync(join(home.dir, 'projects'))).toBe(join(home.shared, 'projects'));
  expect(() => removeOverlay(home, ['projects'], ENTRIES.dirs)).toThrow('the only copy of skills');
  expect(readFileSync(own, 'utf8')).toBe('mine');
});

test('removal deletes what is private, keeps the named links and never touches the ordinary home', () => {
  const { home, ordinary, put } = sandbox();
  const skill = put('.claude/skills/one.md', '');
  linkEntries(home, ENTRIES);
  put('a/private/login', '');
  symlinkSync(home.shared, join(home.dir, 'private/link'));
  removeOverlay(home, ['projects']);
  expect(readdirSync(home.dir)).toEqual(['projects']);
  removeOverlay(home, []);
  removeOverlay(ordinary, []);
  expect([existsSync(home.dir), existsSync(skill)]).toEqual([false, true]);
});
