import type { Failure } from '@aiq/core/signal';
import { isTable } from './inline-toml.ts';

const SERVER_KINDS =
  /^(internal_server_error|server_overloaded|policy_capacity_unavailable|flex_unavailable|http_connection_failed|response_\w+)$/;

/** Why a turn died. The message can quote a response body, so none of it reaches `detail`. */
export function failureOf(message: string, info: unknown): { cause: Failure; detail: string } {
  // The kind is a name, or an object with that name as its one key.
  const [kind = 'other', facts] = isTable(info) ? (Object.entries(info)[0] ?? []) : [String(info ?? 'other')];
  const status = Number((isTable(facts) && facts.http_status_code) || /^unexpected status (\d{3})/.exec(message)?.[1]);
  if (kind === 'usage_limit_exceeded') return { cause: 'limit', detail: 'the usage limit was reached' };
  if (kind === 'unauthorized' || status === 401) return { cause: 'signed-out', detail: 'the login was refused' };
  if (kind === 'rate_limit_exceeded' || status === 429) return { cause: 'throttle', detail: 'too many requests' };
  if (kind === 'context_window_exceeded' || message.includes('context_length_exceeded'))
    return { cause: 'history', detail: 'the conversation has outgrown the context' };
  if (message.includes('invalid_encrypted_content')) {
    return { cause: 'history', detail: "the conversation's encrypted history was refused" };
  }
  if (status) return { cause: status >= 500 || status === 408 ? 'server' : 'other', detail: `HTTP status ${status}` };
  const detail = kind !== 'other' && /^[a-z_]{1,60}$/.test(kind) ? kind.replaceAll('_', ' ') : 'the request failed';
  return { cause: SERVER_KINDS.test(kind) || message.startsWith('stream disconnected') ? 'server' : 'other', detail };
}

/** A limit or a sign-out, for where Codex gives only the message. */
export function refusalIn(message: string): { cause: 'limit' | 'signed-out'; detail: string } | null {
  if (message.includes('hit your usage limit')) return { cause: 'limit', detail: 'the usage limit was reached' };
  return message.includes('token could not be refreshed')
    ? { cause: 'signed-out', detail: 'the login was refused' }
    : null;
}
