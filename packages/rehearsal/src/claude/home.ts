import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '../files.ts';

export const TOKEN_PREFIX = 'sk-ant-oat01-fake-';
export const RATE_LIMIT_TIER = 'default_claude_max_20x';
/** Token refresh is not modelled, so a token outlives any run. */
const TOKEN_LIFE_MS = 365 * 24 * 3600 * 1000;

/** Each account is its own person in its own organization, as separate subscriptions are. */
export function identityOf(name: string) {
  const uuid = (salt: string) =>
    createHash('sha256')
      .update(salt + name)
      .digest('hex')
      .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  return {
    accountUuid: uuid('account'),
    organizationUuid: uuid('org'),
    emailAddress: `${name}@example.com`,
    organizationName: `Org ${name}`,
  };
}

export function signIn(home: string, name: string, trusted: readonly string[], plan = 'max'): void {
  writeJson(join(home, '.credentials.json'), {
    claudeAiOauth: {
      accessToken: TOKEN_PREFIX + name,
      refreshToken: `refresh-${name}`,
      expiresAt: Date.now() + TOKEN_LIFE_MS,
      scopes: ['user:inference', 'user:profile'],
      subscriptionType: plan,
      rateLimitTier: plan === 'max' ? RATE_LIMIT_TIER : 'default_claude_ai',
    },
  });
  // The ordinary login keeps its state beside its home, and every other home inside.
  writeJson(home.endsWith('/.claude') ? `${home}.json` : join(home, '.claude.json'), {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    oauthAccount: { ...identityOf(name), billingType: 'stripe_subscription' },
    projects: Object.fromEntries(trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
  });
}

export function writeSettings(userHome: string): void {
  const path = join(userHome, '.claude/settings.json');
  if (!existsSync(path)) writeJson(path, { skipDangerousModePermissionPrompt: true });
}
