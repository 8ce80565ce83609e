import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { failureOf, nextPacificMidnight } from './failure.ts';
import { commandsIn, editAndCheck } from './policy.ts';
import { literal } from './prompt.ts';
import { gemini } from './provider.ts';
import { createReader } from './reader.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });

let root = '';
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'gemini-'));
});
afterEach(() => rmSync(root, { recursive: true }));

function put(path, value) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), JSON.stringify(value));
}
const select = (dir, selectedType) => put(`${dir}/.gemini/settings.json`, { security: { auth: { selectedType } } });

function cliOf(dir, env = {}) {
  const home = { dir: join(root, dir), shared: join(root, 'user'), implicit: dir === 'user' };
  gemini.linkHome(home);
  return { binary: 'gemini', home, env: gemini.environment(home, env) };
}

test("a home follows the user's settings but gets no login or paid overage", async () => {
  put('user/.gemini/settings.json', {
    security: { auth: { selectedType: 'gemini-api-key' }, disableYoloMode: true },
    mcpServers: { mine: { env: { TOKEN: 'secret' } } },
    billing: { overageStrategy: 'always' },
  });
  const cli = cliOf('a', { GEMINI_API_KEY: 'stray' });
  expect(JSON.parse(readFileSync(join(root, 'a/.gemini/settings.json'), 'utf8'))).toEqual({
    security: { disableYoloMode: true },
    mcpServers: { mine: { env: { TOKEN: 'secret' } } },
    billing: { overageStrategy: 'never' },
    advanced: { ignoreLocalEnv: true },
  });
  expect(cli.env).toMatchObject({ GEMINI_API_KEY: '', GEMINI_FORCE_FILE_STORAGE: 'true' });
  expect(await gemini.probe(cli)).toMatchObject({ login: 'signed-out' });

  put('user/.gemini/settings.json', { mcpServers: { other: {} }, tools: { core: [] }, policyPaths: ['p'] });
  for (const name of ['hooks/guard.sh', 'oauth_creds.json', '.env']) put(`user/.gemini/${name}`, '');
  cliOf('a');
  expect(JSON.parse(readFileSync(join(root, 'a/.gemini/settings.json'), 'utf8'))).toEqual({
    security: {},
    mcpServers: { other: {} },
    tools: { core: [] },
    policyPaths: ['p'],
    billing: { overageStrategy: 'never' },
    advanced: { ignoreLocalEnv: true },
  });
  expect(readdirSync(join(root, 'a/.gemini')).filter((name) => /hooks|creds|env/.test(name))).toEqual(['hooks']);
});

test('a Google login is named, and gets no key', async () => {
  select('a', 'oauth-personal');
  const cli = cliOf('a', { GEMINI_API_KEY: 'k', GOOGLE_GEMINI_BASE_URL: 'u', GOOGLE_CLOUD_PROJECT: 'p', MINE: '' });
  expect(await gemini.probe(cli)).toMatchObject({ login: 'signed-out' });
  put('a/.gemini/google_accounts.json', { active: 'a@example.com' });
  expect(await gemini.probe(cli)).toMatchObject({ login: 'ok', identity: 'a@example.com', untold: true });
  expect(cli.env).toMatchObject({ GEMINI_API_KEY: '', GOOGLE_GEMINI_BASE_URL: '', GOOGLE_CLOUD_PROJECT: 'p' });
  expect(Object.keys(gemini.outside(cli.env))).not.toContain('GEMINI_API_KEY');
  select('work', 'vertex-ai');
  expect((await gemini.billing(cli, [], join(root, 'work'))).detour).toContain('another sign-in method');
});

test('a poll without the key in its environment does not sign the account out', async () => {
  expect(await gemini.probe(cliOf('user', { GEMINI_API_KEY: 'k' }))).toMatchObject({ login: 'ok' });
  expect(await gemini.probe(cliOf('user'))).toMatchObject({ login: 'unknown' });
  select('a', 'gemini-api-key');
  expect(await gemini.probe(cliOf('a'))).toMatchObject({ login: 'unknown' });
});

test.each([
  [173, 'Your quota will reset after 3h2m1s.', { cause: 'limit', resetsAt: 10_921_000 }],
  [173, 'No capacity available', { cause: 'throttle' }],
  [244, 'TerminalQuotaError: You have exhausted your daily quota', { cause: 'server' }],
  [144, 'The request is too large', { cause: 'other' }],
  [145, '', { cause: 'signed-out' }],
  [42, 'Error resuming session', { cause: 'history' }],
])('exit %i with "%s"', (code, said, failure) => {
  expect(failureOf(code, said, null, 0)).toMatchObject(failure);
});

test.each([
  ['2027-01-02T07:59:59.500Z', '2027-01-02T08:00:00.000Z'],
  ['2027-01-02T08:00:00.000Z', '2027-01-03T08:00:00.000Z'],
  ['2027-03-14T09:00:00.000Z', '2027-03-15T07:00:00.000Z'],
  ['2027-11-07T07:30:00.000Z', '2027-11-08T08:00:00.000Z'],
])('a daily quota spent at %s is back at %s', (spent, back) => {
  expect(new Date(nextPacificMidnight(Date.parse(spent))).toISOString()).toBe(back);
});

test('quoted text in a check is never a command of its own', () => {
  expect(commandsIn(`grep "a; rm x; b" f | wc 2>&1`).slice(1)).toEqual(['grep "a; rm x; b" f', 'wc 2>&1', 'wc']);
});

test('the policy for any check is TOML that allows that line and no longer one', () => {
  fc.assert(
    fc.property(textOf(...'a \'"\\\n;&|>()*.$é\x7f'), (tail) => {
      const check = `make ${tail}`.trim();
      const patterns = parse(editAndCheck(check)).rule.flatMap(({ commandRegex }) => commandRegex ?? []);
      const allows = (line) => patterns.some((p) => new RegExp(`^"(?:${p})`).test(JSON.stringify(line)));
      expect([allows(check), allows(`${check} x`)]).toEqual([true, false]);
    }),
    SEEDED,
  );
});

test('no prompt names a file or a slash command', () => {
  fc.assert(
    fc.property(textOf(...'@/\\ a"\n'), (prompt) => {
      expect(literal(prompt)).not.toMatch(/(?<!\\)@\S|^\s*\//);
    }),
    SEEDED,
  );
});

test('output of any shape is no answer without a result', () => {
  const type = fc.constantFrom('init', 'message', 'tool_use', 'tool_result', 'error');
  const event = fc.record({ type, role: fc.constant('assistant'), content: fc.jsonValue(), error: fc.jsonValue() });
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.json(), event.map(JSON.stringify))), (lines) => {
      const reader = createReader(null, null);
      for (const line of lines) reader.line(line, 0);
      expect(reader.end({ code: 0, stderr: '' }, 0).answer).toBeNull();
    }),
    SEEDED,
  );
});
