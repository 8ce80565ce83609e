import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { loadConfig, settingsOf } from './config.ts';

const dir = mkdtempSync(join(tmpdir(), 'config-'));
afterAll(() => rmSync(dir, { recursive: true }));

function load(content) {
  writeFileSync(join(dir, 'config.toml'), content);
  return loadConfig(join(dir, 'config.toml'));
}

const CLEAN = '[long]\ndrain_pct = 6\nfallback = ["codex"]\n[accounts."claude/Work"]\nreserve_pct = 20\n';

test('a missing file means the defaults', () => {
  const { config, warnings } = loadConfig(join(dir, 'none.toml'));
  expect([config.long.drain_pct, config.selection.extra_usage, config.daemon.listen, warnings]).toEqual([
    4,
    false,
    '127.0.0.1:7379',
    [],
  ]);
});

test.for([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['other letter case in provider names', CLEAN.replace('codex', 'Codex').replace('claude', 'CLAUDE')],
])('a file with %s reads like a clean one', ([, content]) => {
  expect(load(content)).toEqual(load(CLEAN));
  expect(load(content).config.accounts).toEqual({ 'claude/Work': { reserve_pct: 20 } });
});

test.for([
  [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /not UTF-8/],
  ['[long]\n\ndrain_pct = 4%', /line 3/],
  ['[long]\ndrain_pct = 101', /long\.drain_pct must be a number from 0 to 45, not 101/],
  ['long = 3', /long must be a table/],
  ['[selection]\nextra_usage = "no"', /selection\.extra_usage must be true or false/],
  ['[daemon]\nlisten = "0.0.0.0:7379"', /daemon\.listen must be a loopback address/],
  ['[workspaces."~/src"]\nacounts = []', /workspaces\."~\/src"\.accounts must be set/],
  ['[workspaces."src"]\naccounts = []', /absolute path/],
  ['[workspaces."~/src/**"]\naccounts = []', /without \*/],
  ['[long]\ndrain_pct =\u00a06', /line 2.*no-break space/],
  ['[long]\nfallback = [“codex”]', /line 2.*curly quote/],
  ['[accounts.work]\nreserve_pct = 1', /"claude\/work"/],
])('an error names the file and its cause: %#', ([content, cause]) => {
  expect(() => load(content)).toThrow(cause);
  expect(() => load(content)).toThrow(/config\.toml/);
});

test('a link that leads nowhere is an error, and a reserve holds in any letter case', () => {
  symlinkSync(join(dir, 'unmounted/config.toml'), join(dir, 'link.toml'));
  expect(() => loadConfig(join(dir, 'link.toml'))).toThrow(/link\.toml.*no such file/);
  expect(['claude/work', 'codex/work'].map((id) => settingsOf(load(CLEAN).config, id).reservePct)).toEqual([20, 0]);
});

test('each unknown key is a warning that names it', () => {
  const { warnings } = load('colour = 1\n[long]\nconstructor = 1\n[accounts."claude/a"]\nreserve = 5\n');
  expect(warnings.map((warning) => warning.split(', ').at(-1))).toEqual([
    'colour.',
    'long.constructor.',
    'accounts."claude/a".reserve.',
  ]);
});

test('a damaged file is read or refused, and never crashes', () => {
  fc.assert(
    fc.property(fc.nat(CLEAN.length), fc.nat(20), fc.string({ unit: 'binary' }), (at, cut, junk) => {
      try {
        expect(load(CLEAN.slice(0, at) + junk + CLEAN.slice(at + cut)).config.long.drain_pct).toBeTypeOf('number');
      } catch (error) {
        expect(error.token).toBe('bad-config');
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
