import { CommanderError } from 'commander';
import { reportFailure } from './failure.ts';
import { isWrongNode, rerunWithLastNode } from './other-node.ts';
import { buildProgram } from './program.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

buildProgram(process.argv.slice(2))
  .parseAsync()
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode;
    else process.exit(isWrongNode(error) ? rerunWithLastNode() : reportFailure(error));
  });
