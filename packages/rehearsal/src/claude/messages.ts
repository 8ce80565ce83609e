/** Responses of Anthropic's Messages API. */
import { randomUUID } from 'node:crypto';
import type { Call, HttpResponse, Speech } from '../vendor.ts';
import { limitHeaders } from './quota.ts';

const ERRORS: Record<number, { type: string; message: string }> = {
  400: { type: 'invalid_request_error', message: 'Invalid request' },
  401: { type: 'authentication_error', message: 'Invalid authentication credentials' },
  404: { type: 'not_found_error', message: 'Not found' },
  429: { type: 'rate_limit_error', message: 'Rate limited' },
  529: { type: 'overloaded_error', message: 'Overloaded' },
};

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export const errorResponse = (status: number, error?: Record<string, unknown>): HttpResponse => ({
  status,
  json: { type: 'error', error: error ?? ERRORS[status] ?? { type: 'api_error', message: 'Internal server error' } },
});

function blockOf(speech: Speech): Record<string, unknown> {
  const use = (name: string, input: unknown) => ({ type: 'tool_use', id: newId('toolu'), name, input });
  if ('item' in speech) return speech.item;
  if ('text' in speech) return { type: 'text', text: speech.text };
  if ('shell' in speech) return use('Bash', { command: speech.shell });
  if ('tool' in speech) return use(speech.tool.name, speech.tool.input);
  return use('Agent', { description: 'Side job', prompt: speech.subagent, subagent_type: 'general-purpose' });
}

export function speak(call: Call, speech: Speech): HttpResponse {
  const block = blockOf(speech);
  const usesTool = block.type === 'tool_use';
  const stop = { stop_reason: usesTool ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = {
    input_tokens: speech.inputTokens ?? 1000,
    output_tokens: 20,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
  };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: call.body.model, usage };
  const headers = { 'request-id': newId('req'), ...limitHeaders(call) };
  if (!call.body.stream) return { status: 200, headers, json: { ...message, ...stop, content: [block] } };
  const [empty, delta] = usesTool
    ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
    : [{ text: '' }, { type: 'text_delta', text: block.text }];
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null, stop_sequence: null } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: stop, usage },
    { type: 'message_stop' },
  ];
  return { status: 200, headers, events };
}
