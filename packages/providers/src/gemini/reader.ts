/** Follows `--output-format stream-json`. */
import type { Tier } from '@aiq/core/intent';
import type { RunOutput, RunReader } from '../headless.ts';
import { parseObject, textAt } from '../loose-json.ts';
import { failureOf } from './failure.ts';

const logOf = (...lines: string[]): RunOutput => {
  const log = lines.filter(Boolean).join('\n');
  return log ? { log } : {};
};

/** `resumed` keeps its id, which the CLI changes in its reports after a fallback to another model. */
export function createReader(tier: Tier | null, resumed: string | null): RunReader {
  /** What the agent has said since its last tool call. The result has no text of its own. */
  let speech = '';
  let succeeded = false;
  let error = '';
  let unreported = '';

  /** Only once the model has answered: the CLI cannot resume a conversation whose only turn failed. */
  function conversation(): RunOutput {
    const id = unreported;
    unreported = '';
    return id ? { signals: [{ type: 'conversation', id, transcript: '' }] } : {};
  }

  return {
    line(text) {
      const event = parseObject(text);
      const field = (path: string) => textAt(event, path);
      switch (event?.type) {
        case 'init':
          unreported = resumed ?? field('session_id');
          return {};
        case 'message':
          if (event.role !== 'assistant') return {};
          speech += field('content');
          return conversation();
        case 'tool_use': {
          const said = speech;
          speech = '';
          const subject = field('parameters.command') || field('parameters.file_path');
          return { ...conversation(), ...logOf(said, `> ${field('tool_name')} ${subject}`) };
        }
        case 'tool_result':
          return logOf(field('error.message'));
        case 'error':
          // A hook of the user's sent the agent back to work, so what it said was not its last word.
          if (field('message').startsWith('Agent execution blocked')) speech = '';
          return logOf(field('message'));
        case 'result':
          succeeded = event.status === 'success' && !event.error;
          error = field('error.message');
          return logOf(error);
        default:
          return event ? {} : logOf(text);
      }
    },

    end({ code, stderr }, at) {
      if (code === 0 && succeeded && speech.trim()) return { answer: speech, log: speech };
      return { answer: null, signals: [failureOf(code, error || stderr, tier, at)], ...logOf(speech) };
    },
  };
}
