import { utimesSync } from 'node:fs';
import { UserError } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from '../fixtures/sandbox.ts';
import { intentFlags } from '../intent.ts';
import { projectFolder } from '../project.ts';
import { parseArgs } from './args.ts';

const id = (digit) => `${digit.repeat(8)}-0000-4000-8000-000000000000`;
const parse = (...args) => parseArgs(args, '/', { dir: '/nowhere', shared: '/nowhere', implicit: false });

test('lifts the prompt, the conversation and the intent, and keeps the rest', () => {
  expect(
    parse(
      '--add-dir',
      'a',
      'b',
      '--model=opus[1m]',
      'Fix it',
      '--effort',
      'max',
      `-r${id('1')}`,
      '--permission-mode',
      'auto',
      '--disallowed-tools',
      'Bash(rm *)',
      '--append-system-prompt',
      '-p',
      '--new-flag',
      'value',
    ),
  ).toEqual({
    intent: { tier: 1, effort: 5, permission: 'guarded', spelling: { model: 'opus[1m]', effort: 'max', mode: 'auto' } },
    prompt: 'Fix it',
    conversation: id('1'),
    rest: [
      '--add-dir',
      'a',
      'b',
      '--disallowedTools',
      'Bash(rm *)',
      '--append-system-prompt',
      '-p',
      '--new-flag',
      'value',
    ],
    restrictions: ['--disallowedTools'],
  });
  expect(parse('--tools', '', '--', '--bare')).toMatchObject({ prompt: '--bare', rest: ['--tools', ''] });
  expect(parse('--settings', '{"permissions":{"deny":["Bash"]}}').restrictions).toEqual(['--settings']);
});

test.each([
  ['-p'],
  ['-cp'],
  ['--bare'],
  ['--safe-mode'],
  ['--bg'],
  ['-w', 'x'],
  ['--resume'],
  ['--resume', 'a name'],
  ['--continue'],
  ['--model'],
  ['--effort', 'huge'],
  ['--permission-mode', 'all'],
  ['--session-id', 'x'],
  ['two', 'prompts'],
  ['--settings', '{'],
  ['--settings', 'missing.json'],
  ['--new-flag', 'a value or a prompt'],
])('refuses %s %s', (...args) => {
  expect(() => parse(...args)).toThrow(expect.objectContaining({ token: 'bad-flags' }));
});

test("--continue means the user's newest conversation in this folder", () => {
  const { put, cwd, ordinary } = sandbox();
  const records = [
    { type: 'user', entrypoint: 'cli', cwd },
    { type: 'user', entrypoint: 'cli', cwd },
    { type: 'user', entrypoint: 'sdk-cli', cwd },
    { type: 'user', entrypoint: 'cli', cwd: '/elsewhere' },
    { type: 'mode' },
  ];
  for (const [n, record] of records.entries()) {
    utimesSync(put(`.claude/projects/${projectFolder(cwd)}/${id(`${n}`)}.jsonl`, record), n, n);
  }
  expect(parseArgs(['-c'], cwd, ordinary).conversation).toBe(id('1'));
});

test('what is kept parses to itself, with no prompt or intent in it', () => {
  const word = fc.constantFrom(
    '--add-dir',
    '--model',
    '--verbose',
    '--name',
    '-d',
    '--tools=x',
    '--new',
    '--',
    'a',
    'b c',
    '',
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 7 }), (args) => {
      let rest: string[];
      try {
        ({ rest } = parse(...args));
      } catch (error) {
        return void expect(error).toBeInstanceOf(UserError);
      }
      expect(parse(...rest)).toEqual(expect.objectContaining({ rest, prompt: null, intent: {} }));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("an intent is spelled in its own words, or else no wider than another provider's", () => {
  const flags = (intent) =>
    intentFlags({ ...NO_INTENT, ...intent }, { overrides: { 3: 'small' }, offered: null }).join(' ');
  expect(flags({})).toBe('');
  expect(flags({ tier: 3, permission: 'bypass' })).toBe('--model small --dangerously-skip-permissions');
  const levels = { tier: 1, effort: 4, permission: 'guarded' };
  const spelling = { model: 'opus[1m]', mode: 'auto' };
  expect(flags({ ...levels, spelling: { ...spelling, provider: 'claude' } })).toBe(
    '--model opus[1m] --effort xhigh --permission-mode auto',
  );
  expect(flags({ ...levels, spelling: { ...spelling, provider: 'codex' } })).toBe(
    '--model opus --effort xhigh --permission-mode acceptEdits',
  );
});
