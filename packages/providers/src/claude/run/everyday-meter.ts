/** Only `--output-format stream-json` tells of quota, so a metered `claude -p` runs with it, whatever was asked for. */
import * as v from 'valibot';
import type { WorkerMeter, WorkerOutcome } from '../../everyday.ts';
import { parseJson } from '../../loose-json.ts';
import { type Flag, lastValue } from '../flags.ts';
import { maybe, parseAs } from '../json.ts';
import { readingIn } from './everyday-outcome.ts';

const FORMAT = '--output-format';
const STREAM = 'stream-json';

const Line = v.object({ type: v.string(), result: maybe(v.string()), errors: maybe(v.array(v.string())) });

/** The format that was asked for, if the stream's last line holds all that it would print. */
function formatToRestore(flags: Flag[]): string | undefined {
  const format = lastValue(flags, FORMAT) ?? 'text';
  const more = format === 'json' ? '--verbose' : '--json-schema';
  return /^(text|json)$/.test(format) && !flags.some(({ name }) => name === more) ? format : undefined;
}

function streaming(args: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.toSpliced(end, 0, `${FORMAT}=${STREAM}`, '--verbose');
}

export function meterOf(args: string[], flags: Flag[]): WorkerMeter {
  const since = Date.now();
  const format = formatToRestore(flags);
  let reading: WorkerOutcome['reading'];
  let goesOn = false;
  let [stray, answer] = ['', ''];
  return {
    ...(format && { args: streaming(args), answer: () => stray + answer }),
    reading: () => (goesOn ? reading : undefined),
    hear(line, stream) {
      if (stream === 'stderr') return;
      const event = parseAs(Line, parseJson(line));
      if (!event) stray += `${line}\n`;
      if (event?.type === 'assistant') goesOn = line.includes('"type":"tool_use"');
      if (event?.type === 'rate_limit_event') reading = readingIn({ stdout: line, since });
      if (event?.type !== 'result') return;
      const text = format === 'json' ? line : (event.result ?? `Error: ${event.errors?.join('; ')}`);
      answer = text.endsWith('\n') ? text : `${text}\n`;
    },
  };
}
