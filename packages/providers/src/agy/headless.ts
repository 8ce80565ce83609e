import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Cli } from '../cli.ts';
import type { Headless } from '../headless.ts';
import { runAgy } from './command.ts';
import { BYPASS, modelArgs } from './flags.ts';
import { versionProblem } from './probe.ts';
import { createReader } from './reader.ts';

/** Only some builds take settings for one launch. On the others the agent edits, and the queue runs the check. */
async function editAndCheck(cli: Cli, check: string | null): Promise<string[]> {
  const args = ['--mode', 'accept-edits', '--sandbox'];
  if (!check || !/--settings\b/.test((await runAgy(cli, ['--help'])).all)) return args;
  return [...args, '--settings', JSON.stringify({ permissions: { allow: [`command(${check})`] } })];
}

export const headless: Headless = {
  async prepare({ cli, dir, intent, models, check, prompt, schema, conversation }) {
    const schemaFile = join(dir, 'schema.json');
    const [problem, permission] = await Promise.all([
      versionProblem(cli),
      intent.permission === 'bypass' ? [BYPASS] : editAndCheck(cli, check),
      writeFile(schemaFile, JSON.stringify(schema)),
    ]);
    if (problem) throw new UserError(`Cannot run Antigravity: ${problem}.`);
    return {
      // No `-p`: it takes the prompt as its value, which would show in the process table.
      argv: [
        cli.binary,
        ...['--input-format', 'stream-json', '--output-format', 'stream-json', '--json-schema', schemaFile],
        '--disable-slash-commands',
        ...permission,
        ...modelArgs(intent, models),
        ...(conversation ? ['--conversation', conversation] : []),
      ],
      env: cli.env,
      stdin: `${JSON.stringify({ event: 'user', message: { content: prompt } })}\n`,
      reader: createReader(),
    };
  },
};
