import { NO_INTENT } from '@aiq/core/intent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { profileOf } from './profiles.ts';

const PIPED = { stdin: true, stdout: true };

test.each([
  ['claude', 'auth login', 'plain', undefined],
  ['claude', 'mcp add x -- server -p 1', 'plain', undefined],
  ['claude', '-p -h', 'plain', undefined],
  ['claude', '-cp --model haiku doctor', 'worker', 3],
  ['claude', '--append-system-prompt -p', 'interactive', null],
  ['claude', '-- -p', 'interactive', null],
  ['claude', 'ultrareview', 'interactive', null],
  ['codex', '-c a=b login', 'plain', undefined],
  ['codex', 'exec --help', 'plain', undefined],
  ['codex', '-p login e -c model="gpt-6-luna" hi', 'worker', 3],
  ['codex', '-m gpt-6.2-sol -- exec', 'interactive', 1],
  ['codex', 'app-server', 'interactive', null],
])('%s %s is %s', (provider, line, kind, tier) => {
  const invocation = profileOf(provider).everyday.classify(line.split(' '), PIPED);
  expect([invocation.kind, 'tier' in invocation ? invocation.tier : undefined]).toEqual([kind, tier]);
});

test.each(['claude', 'codex'])("%s's native arguments are never refused or changed, and their model wins", (name) => {
  const { everyday, ordinaryHome } = profileOf(name);
  const cli = { binary: '/no/such/cli', home: ordinaryHome({ HOME: '/nowhere' }), env: {} };
  const rest = { prompt: null, worker: false, models: { overrides: {}, offered: null } };
  const word = fc.oneof(fc.string(), fc.constantFrom('-p', '--', '--model', '-c', '--new', 'two words', 'exec'));
  fc.assert(
    fc.property(fc.array(word), (words) => {
      everyday.classify(words, PIPED);
      expect(everyday.command(cli, { ...rest, args: words, intent: NO_INTENT }).args).toEqual(words);
      const args = ['--model', 'own', ...words.filter((text) => text !== '--model')];
      expect(everyday.command(cli, { ...rest, args, intent: { ...NO_INTENT, tier: 0 } }).args).toEqual(args);
    }),
    { seed: 1 },
  );
});

test.each([
  ['claude', '-p hi --add-dir a b --add-dir=c -- --add-dir d'],
  ['codex', '-Ca exec --cd=b --add-dir c -- -C d'],
  ['gemini', '--include-directories a,b --include-directories=c'],
])('the folders that %s is given are found', (provider, line) => {
  expect(profileOf(provider).everyday.folders(line.split(' '))).toEqual(['a', 'b', 'c']);
});
