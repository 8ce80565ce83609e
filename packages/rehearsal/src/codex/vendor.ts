/** The ChatGPT backend, as the Codex CLI meets it on a subscription. */
import { attempt } from '../files.ts';
import type { HttpRequest, Vendor } from '../vendor.ts';
import { idsOf, nameIn, REFRESH_PREFIX, signIn, tokensFor, writeSettings } from './home.ts';
import { limitHeaders, usageBody } from './quota.ts';
import { speak } from './responses.ts';

const REFRESH_PATH = '/oauth/token';

const metadataOf = ({ headers }: HttpRequest): { request_kind?: string; thread_source?: string } =>
  attempt(() => JSON.parse(String(headers['x-codex-turn-metadata'])), {});

/**
 * The CLI sends no model request until it finds its workspace here, with an https origin.
 * It never dials that origin while openai_base_url lies outside /backend-api.
 */
function workspacesOf(name: string, host: string | undefined) {
  const id = idsOf(name).account_id;
  const routing = { workspace_backend_origin: `https://${host}`, account_routing_override: 'NO_CONSTRAINT' };
  return { accounts: [{ id, plan_type: 'plus', structure: 'personal', ...routing }], default_account_id: id };
}

function errorOf(path: string, status: number) {
  if (status === 429) return { type: 'requests', code: 'rate_limit_exceeded', message: 'Rate limited' };
  if (status !== 401) return { type: 'server_error', message: `Failed with status ${status}` };
  const code = path === REFRESH_PATH ? 'refresh_token_invalidated' : 'token_invalidated';
  return { code, message: 'This token is no longer valid.' };
}

export const codex: Vendor = {
  title: 'Codex',
  install: 'npm install -g @openai/codex',
  bypassFlag: '--yolo',
  executable: /\/codex$/,

  // Token refresh ignores config.toml.
  env: (url) => ({ CODEX_REFRESH_TOKEN_URL_OVERRIDE: url + REFRESH_PATH }),
  writeSettings,
  signIn,

  accountOf({ path, headers, body }) {
    if (path === REFRESH_PATH) {
      const token = String(body.refresh_token);
      return token.startsWith(REFRESH_PREFIX) ? token.slice(REFRESH_PREFIX.length) : null;
    }
    return headers.authorization ? nameIn(headers.authorization) : undefined;
  },

  kindOf(request) {
    if (request.path.endsWith('/wham/usage')) return 'usage';
    if (!request.path.endsWith('/responses') || request.headers.upgrade) return 'other';
    const { request_kind = 'turn', thread_source = 'user' } = metadataOf(request);
    return request_kind === 'turn' && ['user', 'subagent'].includes(thread_source) ? 'turn' : 'side';
  },

  isSubagent: (request) => metadataOf(request).thread_source === 'subagent',

  // 426 makes the CLI drop from WebSocket to server-sent events at once, with no retry.
  open: ({ headers }) => (headers.upgrade ? { status: 426, json: {} } : undefined),

  other({ path, name, headers }) {
    if (path === REFRESH_PATH) return { status: 200, json: tokensFor(name) };
    if (path.endsWith('/wham/accounts/check')) return { status: 200, json: workspacesOf(name, headers.host) };
    // With an empty list the CLI keeps its bundled catalogue.
    return path.endsWith('/models') ? { status: 200, json: { models: [] } } : undefined;
  },

  usage: usageBody,

  sideSpeech: ({ body }) =>
    Array.isArray(body.input) && body.input.at(-1)?.type === 'compaction_trigger'
      ? { item: { type: 'compaction', encrypted_content: 'compacted' } }
      : { text: '{"title":"Rehearsal"}' },

  speak,

  limitReached(call, { window }) {
    const message = 'The usage limit has been reached';
    const error = { type: 'usage_limit_reached', message, plan_type: 'plus', resets_at: window.resetsAt };
    return { status: 429, headers: limitHeaders(call), json: { error } };
  },

  failure: ({ path }, status, error) => ({ status, json: { error: error ?? errorOf(path, status) } }),
};
