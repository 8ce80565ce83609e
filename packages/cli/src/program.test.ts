import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { buildProgram } from './program.ts';

function* walk(command: Command, path: string): Generator<[string, Command]> {
  yield [path, command];
  for (const inner of command.commands) yield* walk(inner, `${path} ${inner.name()}`);
}

test.each([...walk(buildProgram([]), 'aiq')])('the help of `%s` has an example of it', (path, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help.split(/^Examples?:$/m)[1]).toContain(path);
});
