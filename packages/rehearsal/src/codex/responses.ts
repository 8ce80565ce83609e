/** Responses of OpenAI's Responses API. */
import { randomUUID } from 'node:crypto';
import type { Call, HttpResponse, Speech } from '../vendor.ts';
import { limitHeaders } from './quota.ts';

/** The longest that the CLI lets a command stay in the foreground. */
const MAX_YIELD_MS = 30_000;

function itemOf({ body }: Call, speech: Speech, id: string): Record<string, unknown> {
  const call_id = `call_${id}`;
  const use = (name: string, input: unknown, namespace?: string) => ({
    type: 'function_call',
    call_id,
    name,
    namespace,
    arguments: JSON.stringify(input),
  });
  if ('item' in speech) return speech.item;
  if ('tool' in speech) return use(speech.tool.name, speech.tool.input, speech.tool.namespace);
  if ('subagent' in speech) {
    return use('spawn_agent', { task_name: `side_${id.slice(0, 8)}`, message: speech.subagent }, 'collaboration');
  }
  if ('text' in speech) {
    const content = [{ type: 'output_text', text: speech.text }];
    return { type: 'message', id: `msg_${id}`, role: 'assistant', phase: 'final_answer', content };
  }
  const command = { cmd: speech.shell, login: false, yield_time_ms: speech.yieldMs ?? MAX_YIELD_MS };
  // Older models call the shell tool directly; current ones reach it through a JavaScript tool.
  if (Array.isArray(body.tools) && body.tools.some((tool) => tool.name === 'exec_command')) {
    return use('exec_command', command);
  }
  const input = `text((await tools.exec_command(${JSON.stringify(command)})).output)`;
  return { type: 'custom_tool_call', call_id, name: 'exec', input };
}

export function speak(call: Call, speech: Speech): HttpResponse {
  const id = randomUUID().replaceAll('-', '');
  const { inputTokens = 1000 } = speech;
  const usage = { input_tokens: inputTokens, output_tokens: 50, total_tokens: inputTokens + 50 };
  const events = [
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', output_index: 0, item: itemOf(call, speech, id) },
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ];
  return { status: 200, headers: limitHeaders(call), events };
}
