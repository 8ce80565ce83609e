/** Follows `--output-format stream-json` through one turn. */

import type { RunOutput, RunReader } from '../headless.ts';
import { dig, parseObject, textAt } from '../loose-json.ts';
import { failureOf } from './failure.ts';

/** An unknown `--conversation` only draws a warning, so the id that the CLI reports is the one that counts. */
function conversationIn(event: unknown): RunOutput {
  const id = textAt(event, 'conversation_id');
  return id ? { signals: [{ type: 'conversation', id, transcript: '' }] } : {};
}

/** A turn that was cut short can still have the status of success, with part of its text. */
function answerIn(result: unknown): string {
  if (dig(result, 'status') !== 'SUCCESS') return '';
  if (['print_timeout', 'interrupted', 'error'].includes(textAt(result, 'finished_reason'))) return '';
  const structured = dig(result, 'structured_output');
  return structured ? JSON.stringify(structured) : textAt(result, 'response').trim();
}

export function createReader(): RunReader {
  let result: unknown;
  return {
    line(text) {
      const event = parseObject(text);
      if (!event) return text ? { log: text } : {};
      if (event.event === 'init') return conversationIn(event);
      if (event.event === 'result') {
        result = event.result;
        const denied = dig(result, 'denied_actions');
        const refusals = Array.isArray(denied) ? denied.map((action) => `Denied: ${JSON.stringify(action)}`) : [];
        const log = [...refusals, textAt(result, 'response'), textAt(result, 'error')].filter(Boolean).join('\n');
        return { ...conversationIn(result), ...(log && { log }) };
      }
      const tool = textAt(event, 'step_update.tool_info.name');
      return tool && dig(event, 'step_update.state') === 'DONE' ? { log: `> ${tool}` } : {};
    },

    end({ code, stderr }, at) {
      const answer = code === 0 && answerIn(result);
      if (answer) return { answer };
      return { answer: null, signals: [failureOf(code, `${textAt(result, 'error')}\n${stderr}`, at)] };
    },
  };
}
