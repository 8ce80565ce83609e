import { refusal } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { agyProfile } from './agy/profile.ts';
import { claudeProfile } from './claude/account/profile.ts';
import { codexProfile } from './codex/account/profile.ts';
import { geminiProfile } from './gemini/profile.ts';
import type { HomeProfile } from './home-profile.ts';
import type { Profile } from './provider.ts';

/** The providers whose CLIs can carry a long session. */
export const LONG_PROFILES: Profile[] = [claudeProfile, codexProfile];

/** The light part of every provider. `registry.ts` has the whole of each. */
export const PROFILES: HomeProfile[] = [...LONG_PROFILES, geminiProfile, agyProfile];

/** The provider that a user means by `name`, in any letter case. */
export function profileOf(name: string): HomeProfile {
  const profile = PROFILES.find((candidate) => candidate.name === name.trim().toLowerCase());
  if (profile) return profile;
  throw refusal(
    'bad-flags',
    `There is no provider "${name}". Use one of ${PROFILES.map((known) => known.name).join(', ')}.`,
  );
}

/** `env` as it would be outside any vendor's CLI. */
export const outsideAll = (env: Env): Env => PROFILES.reduce((rest, profile) => profile.outside(rest), env);
