import { mkdirSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from './fixtures/sandbox.ts';
import { lastingNode, lastingPath, lastingSearchPath } from './lasting-paths.ts';

test("Homebrew's Node is named by its formula's link, where there is one", () => {
  const { home, write } = sandbox();
  const node = write('Cellar/node@22/22.1.0_1/bin/node', '');
  expect(lastingNode(node)).toBe(node);
  mkdirSync(`${home}/opt`);
  symlinkSync('../Cellar/node@22/22.1.0_1', `${home}/opt/node@22`);
  expect(lastingNode(node)).toBe(`${home}/opt/node@22/bin/node`);
  expect(lastingNode('/usr/bin/node')).toBe('/usr/bin/node');
});

test("fnm's links are followed one step, so that an alias stays an alias", () => {
  const { home } = sandbox();
  mkdirSync(`${home}/fnm_multishells`);
  const [link, older, gone] = ['fnm_multishells/12_34', 'fnm_multishell_12_34', 'fnm_multishells/5_6'].map(
    (name) => `${home}/${name}`,
  );
  const alias = `${home}/Application Support/fnm/aliases/default`;
  for (const path of [link, older]) symlinkSync(alias, path);
  expect([link, older, gone].map((path) => lastingPath(`${path}/bin/codex`))).toEqual(
    [alias, alias, gone].map((path) => `${path}/bin/codex`),
  );
  expect(lastingSearchPath(`/a::${link}/bin:/b`)).toBe(`/a::${link}/bin:${alias}/bin:/b`);

  const entries = fc.array(fc.constantFrom('', '.', '/usr/bin', `${link}/bin`, `${gone}/bin`), { minLength: 1 });
  const losesNothingAndSettles = (dirs: string[]) => {
    const lasting = lastingSearchPath(dirs.join(':'));
    expect(lasting.split(':').filter((dir) => dir !== `${alias}/bin`)).toEqual(dirs);
    expect(lastingSearchPath(lasting)).toBe(lasting);
  };
  fc.assert(fc.property(entries, losesNothingAndSettles), { seed: 1 });
});
