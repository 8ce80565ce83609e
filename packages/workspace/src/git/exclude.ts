import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Repository } from './repository.ts';
import { gitPath } from './repository.ts';

/** Has git ignore a file of aiq's by a rule outside the working tree, which no `git clean` removes. */
export async function exclude(repository: Repository, rule: string): Promise<void> {
  const file = await gitPath(repository, 'info/exclude');
  const rules = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (rules.split(/\r?\n/).includes(rule)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${/[^\n]$/.test(rules) ? '\n' : ''}${rule}\n`);
}
