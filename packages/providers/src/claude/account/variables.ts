/** The variables that decide who is billed. */

import type { Env } from '@aiq/os/env';

export const isOn = (value: unknown): boolean => !/^(|0|false|no|off)$/i.test(String(value ?? ''));

/** Fast mode draws on credits and not on the windows, and `/fast` saves it in the settings that all accounts share. */
export const NO_FAST_MODE = 'CLAUDE_CODE_DISABLE_FAST_MODE';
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

export function serviceVariable(env: Env): string | undefined {
  const set = Object.keys(env).filter((name) => isOn(env[name]) && redirectsBilling(name, env[name] ?? ''));
  const platform = set.find((name) => /^(CLAUDE_CODE_USE_|ANTHROPIC_UNIX_SOCKET)/.test(name));
  // Without its own key, a gateway would be sent the subscription's token.
  const hasGateway = !/^(https:\/\/api\.anthropic\.com\/?)?$/.test(env.ANTHROPIC_BASE_URL ?? '');
  return (
    platform ?? (hasGateway && set.some((name) => name.startsWith('ANTHROPIC_')) ? 'ANTHROPIC_BASE_URL' : undefined)
  );
}
