import { UserError } from '@aiq/core/errors';
import { changeIntent, NO_INTENT, PERMISSIONS } from '@aiq/core/intent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configFlag } from '../inline-toml.ts';
import { intentFlags } from '../intent-flags.ts';
import { parseOverride } from '../overrides.ts';
import { parseArgs } from './parse-args.ts';

const ID = '01a2d4a0-7c20-7700-b80c-69c801ac7acb';
const parse = (line) => parseArgs(line.split(' '), '/');
const UNKNOWN = { overrides: {}, offered: null };
const flags = (intent, models = UNKNOWN, known = {}) => intentFlags({ ...NO_INTENT, ...intent }, models, known);

test('lifts out what changes from launch to launch', () => {
  const line = `-c model=x resume -mgpt-6-sol ${ID} -c model_reasoning_effort="high" --yolo --search -C . --new=1 -- -go`;
  expect(parse(line)).toMatchObject({
    conversation: ID,
    prompt: '-go',
    intent: { tier: 1, effort: 3, permission: 'bypass', spelling: { model: 'gpt-6-sol', effort: 'high' } },
    rest: ['--search', '--new=1'],
    restrictions: [],
  });
  expect(parse('go -i a b --add-dir c')).toMatchObject({
    prompt: 'go',
    rest: ['--image=a', '--image=b', '--add-dir=c'],
  });
  expect(parse('-- exec').prompt).toBe('exec');
});

test('lists the flags that restrict', () => {
  const line =
    '-p safe --disable apps -c web_search=disabled -c mcp_servers.db={enabled=false} -c tui.animations=false';
  expect(parse(line).restrictions).toEqual(['--profile safe', '--disable apps', '-c web_search', '-c mcp_servers.db']);
});

test.each([
  ['-s read-only', 'read-only'],
  ['-s read-only -a on-request', 'ask'],
  ['-s workspace-write -a never', 'guarded'],
  ['--approve-for-me', 'guarded'],
  ['-s danger-full-access', 'guarded'],
  ['-c sandbox_mode=danger-full-access -c approval_policy=never', 'bypass'],
  ['-s read-only -c sandbox_mode=danger-full-access -a never', 'read-only'],
  ['-c default_permissions=mine -a never', 'read-only'],
  ['-a never', undefined],
])('%s is %s', (line, permission) => expect(parse(line).intent.permission).toBe(permission));

test.each(
  `exec go|resume|resume --last|fork ${ID}|--remote x|--cloud|--oss|--worktree|-C /usr|-m|-m --yolo|-s wide|-c x|a b|--yolo=no|--disable hooks|-c features.hooks=false`.split(
    '|',
  ),
)('refuses %s', (line) => expect(() => parse(line)).toThrow(expect.objectContaining({ token: 'bad-flags' })));

test('no permission comes back wider, and a spelling comes back the same', () => {
  const back = PERMISSIONS.map((permission) => parseArgs(flags({ permission }), '/').intent);
  expect(back.map(({ permission }) => permission)).toEqual(['read-only', 'ask', 'ask', 'guarded', 'sandbox', 'bypass']);
  for (const [index, change] of back.entries()) {
    expect(flags(changeIntent(NO_INTENT, 'codex', change))).toEqual(flags({ permission: PERMISSIONS[index] }));
  }
});

test('a tier is the newest of its family, and an effort one that the model has', () => {
  const offered = ['gpt-6.9-sol', 'gpt-6.10-sol', 'gpt-7-sol-mini', 'gpt-7-luna'];
  expect(flags({ tier: 1 }, { overrides: {}, offered })).toEqual(['--model=gpt-6.10-sol']);
  const old = { overrides: { 1: 'gpt-5.5' }, offered };
  expect(flags({ tier: 1, effort: 5 }, old)).toEqual(['--model=gpt-5.5', '-c', 'model_reasoning_effort="xhigh"']);
  const catalogue = { 'gpt-5.5': { efforts: ['low', 'high', 'ultra'], upgrade: 'gpt-6-sol' } };
  expect(flags({ tier: 1, effort: 5 }, old, { catalogue })).toEqual(
    expect.arrayContaining(['model_reasoning_effort="high"', 'notice.model_migrations={"gpt-5.5"="gpt-6-sol"}']),
  );
  expect(flags({ spelling: { provider: 'claude', model: 'opus', mode: 'plan' } })).toEqual([]);
});

test('any text survives a -c flag', () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom('"', '\\', '\n', '\x7f', '.'), fc.string({ unit: 'binary' })),
  });
  const survives = (key, item) => {
    const value = { [`/${key}`]: [{ item, on: true }] };
    expect(parseOverride(configFlag('a.b', value)[1])).toEqual({ key: 'a.b', value });
  };
  fc.assert(fc.property(text, text, survives), { seed: 1, numRuns: 300 });
});

test('any arguments are refused, or leave a rest that holds no prompt and no intent', () => {
  const known = `-c -m -s -a -i -p -- --yolo --search --add-dir resume ${ID} read-only never model=x a.b=1 -cmodel=y`;
  const word = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...known.split(' ')) }, fc.string());
  const settles = (args) => {
    let rest = [];
    try {
      rest = parseArgs(args, '/').rest;
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
    }
    const { intent, prompt, conversation } = parseArgs(rest, '/');
    expect({ intent, prompt, conversation }).toEqual({ intent: {}, prompt: null, conversation: null });
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 6 }), settles), { seed: 1, numRuns: 3000 });
});
