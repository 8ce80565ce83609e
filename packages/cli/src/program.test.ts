import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { buildProgram } from './program.ts';

function* walk(command: Command, path: string): Generator<[string, Command]> {
  yield [path, command];
  for (const inner of command.commands) yield* walk(inner, `${path} ${inner.name()}`);
}

test.each([...walk(buildProgram([]), 'aiq')])(
  'the help of `%s` fits a terminal and has an example',
  (path, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
    const [reference = '', examples] = help.split(/^Examples?:$/m);
    expect(reference.split('\n').filter((line) => line.length > 80)).toEqual([]);
    expect(examples).toContain(path);
  },
);
