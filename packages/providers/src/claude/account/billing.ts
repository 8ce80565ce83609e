import type { Layer } from '../settings.ts';

export const isOn = (value: unknown): boolean => !/^(|0|false|no|off)$/i.test(String(value ?? ''));

/** Why these settings would bill something other than the account's subscription. */
export function billingFault(layers: Layer[]): string | undefined {
  for (const { source, settings } of layers) {
    const variable = Object.entries(settings.env ?? {}).find(
      ([k, value]) => isOn(value) && redirectsBilling(k, `${value}`),
    );
    const key = settings.apiKeyHelper ? 'apiKeyHelper' : variable && `env.${variable[0]}`;
    if (key) return `${key} in ${source} would be billed instead of the subscription. Remove it.`;
  }
  return undefined;
}

/** Each of these makes the CLI bill something other than the home's own login. */
const BILLING = new Set([
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_FEDERATION_RULE_ID',
  'ANTHROPIC_IDENTITY_TOKEN',
  'ANTHROPIC_IDENTITY_TOKEN_FILE',
  'ANTHROPIC_PROFILE',
  'ANTHROPIC_UNIX_SOCKET',
  'CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR',
  'CLAUDE_CODE_OAUTH_REFRESH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR',
  'CLAUDE_CODE_USE_ANTHROPIC_AWS',
  'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_FOUNDRY',
  'CLAUDE_CODE_USE_GATEWAY',
  'CLAUDE_CODE_USE_MANTLE',
  'CLAUDE_CODE_USE_VERTEX',
]);

export const redirectsBilling = (name: string, value: string): boolean =>
  BILLING.has(name) || (name === 'ANTHROPIC_CUSTOM_HEADERS' && /^\s*(x-api-key|authorization)\s*:/im.test(value));
