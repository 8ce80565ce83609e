import fc from 'fast-check';
import { expect, test } from 'vitest';
import { registriesIn, registryHosts } from './hosts.ts';

const FILES: [text: string, hosts: string[]][] = [
  [
    'registry=https://a.test/\n@own:registry = https://me:pw@B.test:8443/npm\n; registry=https://old.test\nproxy=http://p.test\n',
    ['a.test', 'b.test'],
  ],
  [
    '[global]\nindex-url = https://a.test/simple\nextra-index-url =\n    https://b.test/simple\n    https://c.test/simple\n',
    ['a.test', 'b.test', 'c.test'],
  ],
  [
    '[source.m]\nregistry = "sparse+https://a.test/" # https://docs.test\n[registries]\nown = { index = "https://b.test/git" }\n',
    ['a.test', 'b.test'],
  ],
  ['registry=http://localhost:4873\nindex-url=http://127.0.0.1:3141\n', []],
];

test.for(FILES)('finds the registries in %j, however the file was saved', ([text, hosts]) => {
  for (const saved of [text, text.trimEnd(), `\uFEFF${text.replaceAll('\n', '\r\n')}`])
    expect(registriesIn(saved)).toEqual(hosts);
});

test('reads variables too', () => {
  const hosts = registryHosts({
    HOME: '/nowhere',
    NPM_CONFIG_REGISTRY: 'https://a.test',
    PIP_INDEX_URL: 'https://b.test',
    HTTP_PROXY: 'http://p.test',
  });
  expect(hosts.filter((host) => host.endsWith('.test'))).toEqual(['a.test', 'b.test']);
});

test('no text gives a pattern or anything else that is not one host', () => {
  const piece = fc.oneof(fc.constantFrom('registry=', 'https://', '*', '.', 'a.test', '\n', '/', '@'), fc.string());
  fc.assert(
    fc.property(fc.array(piece), (pieces) =>
      registriesIn(`registry=https://${pieces.join('')}`).every((host) => /^[\w.-]+$/.test(host)),
    ),
    { seed: 1 },
  );
});
