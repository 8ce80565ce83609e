/** Anthropic, as Claude Code meets it on a subscription. Auto mode's safety check is not modelled. */
import { epoch } from '../ledger.ts';
import type { Vendor } from '../vendor.ts';
import { identityOf, RATE_LIMIT_TIER, signIn, TOKEN_PREFIX, writeSettings } from './home.ts';
import { errorResponse, speak } from './messages.ts';
import { limitHeaders, usageBody } from './quota.ts';

function profileOf(name: string) {
  const who = identityOf(name);
  return {
    account: { uuid: who.accountUuid, email: who.emailAddress, has_claude_max: true },
    organization: {
      uuid: who.organizationUuid,
      name: who.organizationName,
      organization_type: 'claude_max',
      rate_limit_tier: RATE_LIMIT_TIER,
      billing_type: 'stripe_subscription',
    },
  };
}

export const claude: Vendor = {
  title: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  bypassFlag: '--dangerously-skip-permissions',
  executable: /\/claude(\.exe|\/versions\/[^/]+)?$/,
  // The CLI asks this host for usage whatever ANTHROPIC_BASE_URL says.
  host: 'api.anthropic.com',

  // Without IS_SANDBOX the CLI refuses bypass mode as root.
  env: () => ({ DISABLE_AUTOUPDATER: '1', IS_SANDBOX: '1' }),
  writeSettings,
  signIn,

  accountOf({ headers }) {
    const token = headers['x-api-key']?.toString() ?? headers.authorization?.replace(/^Bearer /, '');
    if (!token) return undefined;
    return token.startsWith(TOKEN_PREFIX) ? token.slice(TOKEN_PREFIX.length) : null;
  },

  kindOf({ path, body }) {
    if (path !== '/v1/messages') return path === '/api/oauth/usage' ? 'usage' : 'other';
    // Titles and quota probes carry no tools.
    return Array.isArray(body.tools) && body.tools.length > 0 ? 'turn' : 'side';
  },

  isSubagent: ({ body }) => Array.isArray(body.system) && /cc_is_subagent=true/.test(body.system[0]?.text),

  open({ path }, features) {
    if (path.endsWith('/hello')) return { status: 200, json: {} };
    if (!path.startsWith('/api/eval/')) return undefined;
    const flags = Object.entries(features).map(([name, defaultValue]) => [name, { defaultValue }]);
    return { status: 200, json: { features: Object.fromEntries(flags) } };
  },

  other({ path, name, ledger }) {
    // Fast mode is offered where it can be billed.
    if (path === '/api/claude_code_penguin_mode') return { status: 200, json: { enabled: ledger.paid } };
    if (path === '/api/claude_code/settings' && ledger.policy)
      return { status: 200, json: { uuid: name, checksum: `sha256:${name}`, settings: ledger.policy } };
    if (path === '/api/oauth/profile') return { status: 200, json: profileOf(name) };
    return path === '/v1/messages/count_tokens' ? { status: 200, json: { input_tokens: 1000 } } : undefined;
  },

  usage: ({ ledger }) => usageBody(ledger),
  sideSpeech: () => ({ text: '{"title":"Rehearsal"}' }),
  speak,

  limitReached: (call, { window }) => ({
    ...errorResponse(429, { type: 'rate_limit_error', message: 'Usage limit reached' }),
    headers: { ...limitHeaders(call), 'retry-after': String(Math.max(0, window.resetsAt - epoch())) },
  }),

  failure: (_request, status, error) => errorResponse(status, error),
};
