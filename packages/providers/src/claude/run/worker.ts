/** Follows a `claude -p`. Only `stream-json` tells of quota, so a metered one runs with it, whatever was asked for. */

import type { CommandLine } from '@aiq/os/supervise';
import { readRange } from '@aiq/os/tail';
import type { Cli, Home } from '../../cli.ts';
import type { LaunchPlace, WorkerWatch } from '../../everyday.ts';
import { readerOfExit } from '../../failures.ts';
import { parseObject, peekSettings, textAt } from '../../loose-json.ts';
import { statePath } from '../account/login.ts';
import type { Flag } from '../flags.ts';
import { hasFlag, lastValue, skimFlags, withLastFlags } from '../flags.ts';
import { projectAt } from '../project.ts';
import { planOnlySettings, readLayers, winner, withSettings } from '../settings.ts';
import { DIAGNOSTICS, DIAGNOSTICS_SUFFIX } from './diagnostics.ts';
import { plainOutcome } from './plain-worker.ts';
import { createReader } from './reader.ts';

const STREAM = 'stream-json';

/** What the CLI prints as text for a run with no answer. */
function errorText(subtype: string, flags: Flag[]): string {
  if (subtype === 'error_max_turns') return `Error: Reached max turns (${lastValue(flags, '--max-turns')})`;
  if (subtype === 'error_max_budget_usd') return `Error: Exceeded USD budget (${lastValue(flags, '--max-budget-usd')})`;
  if (subtype !== 'error_max_structured_output_retries') return 'Execution error';
  return 'Error: Failed to provide valid structured output after maximum retries';
}

/** Turns the stream back into text, into its result, or for `json` with `verbose` into a list of its events. */
function rewriteAs(format: 'text' | 'json' | 'list', flags: Flag[]): NonNullable<WorkerWatch['rewrite']> {
  const events: string[] = [];
  let output = '';
  let started = false;
  return {
    takes(line) {
      const event = parseObject(line);
      if (typeof event?.type !== 'string') return false;
      started ||= event.type === 'system';
      // A run that could not start says why on stderr alone.
      if (!started) return true;
      if (format === 'list') events.push(line);
      else if (event.type !== 'result') return true;
      else if (format === 'json') output = `${line}\n`;
      // A subagent that outlives a turn leads to another, with a result of its own.
      else if (typeof event.result === 'string') output += (output && '\n') + event.result.replace(/\n?$/, '\n');
      else output = errorText(textAt(event, 'subtype'), flags);
      return true;
    },
    output: () => (events.length > 0 ? `[${events.join(',')}]\n` : output),
  };
}

function isVerbose(home: Home, cwd: string, flags: Flag[]): boolean {
  const set = winner(readLayers(home, projectAt(cwd), flags).layers, 'verbose')?.settings.verbose;
  return hasFlag(flags, '--verbose') || (set ?? peekSettings(statePath(home)).verbose === true);
}

function withoutPaidModels(cli: Cli, command: CommandLine, { cwd, scratch }: LaunchPlace): CommandLine {
  if (!cli.bars?.('fable')) return command;
  const { layers } = readLayers(cli.home, projectAt(cwd), skimFlags(command.args).flags);
  const isReadable = layers.some(({ scope }) => scope === 'flag');
  return isReadable
    ? withSettings(command, layers, planOnlySettings(cli, layers), `${scratch}.settings.json`)
    : command;
}

export function watchWorker(cli: Cli, given: CommandLine, place: LaunchPlace & { metered: boolean }): WorkerWatch {
  const { home } = cli;
  const { cwd, scratch, metered } = place;
  const own = withoutPaidModels(cli, given, place);
  const { flags } = skimFlags(own.args);
  const since = Date.now();
  const file = scratch + DIAGNOSTICS_SUFFIX;
  const command = { ...own, env: { ...own.env, [DIAGNOSTICS]: file } };
  const diagnostics = () => String(readRange(file, 0, Infinity));
  const unanswered = (events: string) => events !== '' && !events.includes('"event":"cli_api_route_observed"');
  const dialogue = lastValue(flags, '--input-format') === STREAM;
  const holds = () => !dialogue && unanswered(diagnostics());

  const format = lastValue(flags, '--output-format') ?? 'text';
  if (format === STREAM) return { command, holds, reader: { ...createReader(), dialogue } };
  // aiq's flags must not make good a command line that the CLI would refuse.
  const lacksValue = !own.args.includes('--') && flags.at(-1)?.values.at(-1) === '--';
  const isValid = !dialogue && !lacksValue && !hasFlag(flags, '--include-partial-messages');
  if (metered && isValid && (format === 'text' || format === 'json')) {
    const args = withLastFlags(own.args, `--output-format=${STREAM}`, '--verbose');
    const rewrite = rewriteAs(format === 'json' && isVerbose(home, cwd, flags) ? 'list' : format, flags);
    return { command: { ...command, args }, holds, reader: createReader(), rewrite };
  }
  const reader = readerOfExit(({ code, stdout = '' }) => {
    const events = code === 1 ? diagnostics() : '';
    return plainOutcome({ home, cwd, since, stdout }, events, unanswered(events));
  });
  return { command, holds, reader };
}
